#include "spinney/scene/split_mesh.hpp"

#include <optional>

#include "assets/extract.hpp"
#include "scene/scene_data.hpp"

namespace spinney {

std::vector<MeshId> split_by_material(Scene& scene, Assets& assets, MeshId mesh) {
  if (!scene.is_multi_material(mesh)) return {mesh};
  const Geometry& whole = SceneData::of(scene).geometry_of(mesh.index(), assets);
  const std::span<const MaterialId> list = scene.materials(mesh);
  std::vector<std::vector<GeometryGroup>> groups(list.size());
  for (const GeometryGroup& group : whole.groups()) {
    if (group.material < list.size()) groups[group.material].push_back(group);
  }
  std::vector<Mesh> parts;
  for (std::size_t entry = 0; entry < list.size(); ++entry) {
    const Geometry part = extract_groups(whole, groups[entry]);
    if (!part.indices().empty()) {
      parts.push_back({assets.geometries.add(part), list[entry], scene.mesh(mesh).node});
    }
  }

  std::optional<Instances> instances;
  if (const Instances* own = scene.instances(mesh)) instances = *own;
  scene.remove_mesh(mesh);
  std::vector<MeshId> ids;
  ids.reserve(parts.size());
  for (const Mesh& part : parts) {
    ids.push_back(instances ? scene.add_mesh(part, *instances) : scene.add_mesh(part));
  }
  return ids;
}

}  // namespace spinney
