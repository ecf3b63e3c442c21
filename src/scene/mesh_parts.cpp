#include "scene/mesh_parts.hpp"

#include "core/fail.hpp"
#include "scene/batch_data.hpp"

namespace spinney {

void PartFinder::bind_to_joints(const SceneData& scene, std::uint32_t mesh,
                                const Skeletal& skeletal, MeshPart& part) {
  if (part.geometry->joint_boxes.size() > skeletal.joints.size()) {
    fail("{}: its geometry gives weight to joint {}, past the last of {}",
         scene.describe_mesh(mesh), part.geometry->joint_boxes.size() - 1, skeletal.joints.size());
  }
  const auto world_from_joint = [&](std::size_t joint) {
    if (!detail::Ids::is_alive(skeletal.joints[joint], scene.entity_generations)) {
      fail("{}: its joint {} has been destroyed", scene.describe_mesh(mesh), joint);
    }
    return scene.hierarchy.world_matrix(skeletal.joints[joint].index());
  };
  // Instances are relative to the node, so there the joints must be too.
  part.matrix = pose_joints(*part.geometry, world_from_joint, skeletal.inverse_binds,
                            part.block != nullptr ? &part.matrix : nullptr, joints_);
  part.pose.joints = joints_;
}

MeshPart PartFinder::whole_part(const SceneData& scene, const Assets& assets, std::uint32_t mesh,
                                GeometryId id, const InstanceBlock* block) {
  const CookedGeometry& geometry = CookedGeometry::of(scene.geometry_of(mesh, id, assets));
  const std::uint32_t node = scene.meshes[mesh].node.index();
  MeshPart part{.matrix = scene.hierarchy.world_matrix(node),
                .geometry = &geometry,
                .meshlets = geometry.meshlets_of(geometry.drawn_primitives),
                .material = scene.meshes[mesh].material,
                .block = block};
  if (const std::vector<float>* weights = scene.morph_weights.find(mesh)) part.pose = {*weights};
  if (const Skeletal* skeletal = scene.skeletals.find(node);
      skeletal != nullptr && geometry.is_skinned() && scene.batch_of(mesh) == nullptr) {
    bind_to_joints(scene, mesh, *skeletal, part);
  }
  Pose widest = part.pose;
  if (part.has_pose_for_each_instance()) widest.weights = block->largest_weights;
  if (!widest.weights.empty() && widest.weights.size() != geometry.morph_targets.size()) {
    fail("{}: it has {} morph weights, but its geometry has {} morph targets",
         scene.describe_mesh(mesh), widest.weights.size(), geometry.morph_targets.size());
  }
  part.bounds = bounds_in_pose(geometry, widest);
  return part;
}

void PartFinder::for_each_part(const SceneData& scene, const Assets& assets, std::uint32_t mesh,
                               FunctionRef<void(const MeshPart&)> visit) {
  const auto visit_unless_empty = [&](const MeshPart& part) {
    if (part.meshlets.count > 0 && (part.block == nullptr || !part.block->tree.empty())) {
      visit(part);
    }
  };
  if (const BatchedMesh* batch = scene.batch_of(mesh)) {
    for (const auto& [kind, block] : BatchData::blocks_of(*batch)) {
      if (kind.is_visible || hidden_ == HiddenInstances::count) {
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
