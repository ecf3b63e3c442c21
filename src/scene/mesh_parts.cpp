#include "scene/mesh_parts.hpp"

#include "core/fail.hpp"
#include "scene/batch_data.hpp"

namespace spinney {
namespace {

/// All of a geometry that is drawn, which may be nothing.
MeshPart whole_part(const SceneData& scene, const Assets& assets, std::uint32_t mesh, GeometryId id,
                    const InstanceBlock* block) {
  const CookedGeometry& geometry = CookedGeometry::of(scene.geometry_of(mesh, id, assets));
  MeshPart part{.geometry = &geometry,
                .meshlets = geometry.meshlets_of(geometry.drawn_primitives),
                .material = scene.meshes[mesh].material,
                .block = block};
  if (const std::vector<float>* weights = scene.morph_weights.find(mesh)) part.pose = {*weights};
  const Pose widest = part.has_pose_for_each_instance() ? Pose{block->largest_weights} : part.pose;
  if (!widest.weights.empty() && widest.weights.size() != geometry.morph_targets.size()) {
    fail("{}: it has {} morph weights, but its geometry has {} morph targets",
         scene.describe_mesh(mesh), widest.weights.size(), geometry.morph_targets.size());
  }
  part.bounds = bounds_in_pose(geometry, widest);
  return part;
}

}  // namespace

void for_each_part(const SceneData& scene, const Assets& assets, std::uint32_t mesh,
                   FunctionRef<void(const MeshPart&)> visit, HiddenInstances hidden) {
  const auto visit_unless_empty = [&](const MeshPart& part) {
    if (part.meshlets.count > 0 && (part.block == nullptr || !part.block->tree.empty())) {
      visit(part);
    }
  };
  if (const BatchedMesh* batch = scene.batch_of(mesh)) {
    for (const auto& [kind, block] : BatchData::blocks_of(*batch)) {
      if (kind.is_visible || hidden == HiddenInstances::count) {
        visit_unless_empty(whole_part(scene, assets, mesh, kind.geometry, &block));
      }
    }
    return;
  }

  const Instances* instances = scene.instances_of(mesh);
  MeshPart part = whole_part(scene, assets, mesh, scene.meshes[mesh].geometry,
                             instances != nullptr ? &InstanceBlock::of(*instances) : nullptr);
  const std::vector<MaterialId>* list = scene.material_lists.find(mesh);
  if (list == nullptr) {
    visit_unless_empty(part);
    return;
  }
  for (const GeometryGroup& group : part.geometry->groups) {
    if (group.material >= list->size()) continue;
    part.meshlets = part.geometry->meshlets_of(part.geometry->primitives_in(group));
    part.material = (*list)[group.material];
    visit_unless_empty(part);
  }
}

}  // namespace spinney
