#include "spinney/scene/split_mesh.hpp"

#include <map>
#include <tuple>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "geometry/extract.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// Copies of materials with their colours multiplied, each made once.
class TintedMaterials {
 public:
  TintedMaterials(Scene& scene, Assets& assets, Entity node)
      : scene_(scene), assets_(assets), node_(node) {}

  MaterialId get(MaterialId id, const Color& tint) {
    if (tint == Color{1, 1, 1}) return id;
    MaterialId& tinted = made_[{id, tint.red, tint.green, tint.blue}];
    if (!tinted) {
      Material material = assets_.materials.get(id);
      const Vec3 color = to_vector(material.base_color) * to_vector(tint);
      material.base_color = {color.r, color.g, color.b};
      tinted = assets_.materials.add(material);
      SceneData::of(scene_).adopt(node_, &OwnAssets::materials, tinted);
    }
    return tinted;
  }

 private:
  Scene& scene_;
  Assets& assets_;
  Entity node_;
  std::map<std::tuple<MaterialId, float, float, float>, MaterialId> made_;
};

/// A node under `parent` that has this matrix, and is drawn as `parent` is.
Entity create_at(Scene& scene, Entity parent, const Affine& matrix) {
  const Decomposition parts = decompose(DAffine(matrix));
  Entity node = scene.create({}, parts.outer, parent);
  if (parts.inner) node = scene.create({}, *parts.inner, node);
  scene.set_layers(node, scene.layers(parent));
  scene.set_render_order(node, scene.render_order(parent));
  return node;
}

}  // namespace

std::vector<MeshId> split_by_material(Scene& scene, Assets& assets, MeshId mesh) {
  if (!scene.is_multi_material(mesh)) return {mesh};
  const Geometry& whole =
      SceneData::of(scene).geometry_of(mesh.index(), scene.mesh(mesh).geometry, assets);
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

  std::vector<MeshId> ids;
  for (const Mesh& part : parts) {
    SceneData::of(scene).adopt(part.node, &OwnAssets::geometries, part.geometry);
    const Instances* instances = scene.instances(mesh);
    ids.push_back(instances != nullptr ? scene.add_mesh(part, *instances) : scene.add_mesh(part));
    scene.set_mesh_renderer(ids.back(), scene.mesh_renderer(mesh));
    scene.set_morph_weights(ids.back(), scene.morph_weights(mesh));
  }
  scene.remove_mesh(mesh);
  return ids;
}

std::vector<MeshId> split_instances(Scene& scene, Assets& assets, MeshId mesh) {
  const SceneData& data = SceneData::of(scene);
  const Instances* instances = scene.instances(mesh);
  if (instances == nullptr) {
    fail("split_instances: {} is not instanced", data.describe_mesh(mesh.index()));
  }
  const Mesh whole = scene.mesh(mesh);
  if (scene.skeletal(whole.node) != nullptr) {
    fail("split_instances: {} is placed by joints, which plain meshes would share",
         data.describe_mesh(mesh.index()));
  }
  const bool wears_list = scene.is_multi_material(mesh);
  std::vector<MaterialId> worn(scene.materials(mesh).begin(), scene.materials(mesh).end());
  if (!wears_list) worn = {whole.material};
  for (const MaterialId id : worn) static_cast<void>(data.material_of(mesh.index(), id, assets));

  TintedMaterials tinted(scene, assets, whole.node);
  std::vector<MeshId> ids;
  for (std::size_t i = 0; i < instances->count(); ++i) {
    std::vector<MaterialId> own = worn;
    for (MaterialId& id : own) id = tinted.get(id, instances->color(i));
    ids.push_back(scene.add_mesh(
        {whole.geometry, own[0], create_at(scene, whole.node, instances->matrix(i))}));
    if (wears_list) scene.set_materials(ids.back(), own);
    scene.set_mesh_renderer(ids.back(), scene.mesh_renderer(mesh));
    scene.set_morph_weights(ids.back(), instances->morph_weights().empty()
                                            ? scene.morph_weights(mesh)
                                            : instances->morph_weights(i));
  }
  scene.remove_mesh(mesh);
  return ids;
}

}  // namespace spinney
