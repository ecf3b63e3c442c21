#pragma once

#include "assets/instance_block.hpp"
#include "geometry/deform.hpp"
#include "scene/scene_data.hpp"

namespace spinney {

/// What drawing, picking and measuring have in common, whatever the kind of mesh: some meshlets of
/// one geometry with one material, at the mesh's node or at each instance of a block.
struct MeshPart {
  DAffine matrix{1};  ///< To world space. It is the node's, unless joints place the part.
  const CookedGeometry* geometry = nullptr;
  MeshletRange meshlets{};  ///< Never empty.
  MaterialId material{};
  const InstanceBlock* block = nullptr;  ///< Never empty either.
  Pose pose{};                           ///< The mesh's own.
  LocalBounds bounds{};                  ///< Of the geometry, in any instance's pose.

  [[nodiscard]] bool has_pose_for_each_instance() const {
    return block != nullptr && !block->weights.empty();
  }
  [[nodiscard]] Pose pose_of(std::uint32_t instance) const {
    return has_pose_for_each_instance() ? Pose{block->weights_of(instance), pose.joints} : pose;
  }
};

enum class HiddenInstances : std::uint8_t { are_skipped, count };

/// Finds the parts of one mesh after another, and keeps the memory for their joints.
class PartFinder {
 public:
  explicit PartFinder(HiddenInstances hidden = HiddenInstances::are_skipped) : hidden_(hidden) {}

  /// A mesh has one part, or with a material list one for each group that draws, or as a batch one
  /// for each geometry. Throws an error that names the mesh for an unknown geometry, for weights
  /// that are not as many as its morph targets, and for a missing joint.
  void for_each_part(const SceneData& scene, const Assets& assets, std::uint32_t mesh,
                     FunctionRef<void(const MeshPart&)> visit);

 private:
  /// All of a geometry that is drawn, which may be nothing.
  MeshPart whole_part(const SceneData& scene, const Assets& assets, std::uint32_t mesh,
                      GeometryId id, const InstanceBlock* block);
  void bind_to_joints(const SceneData& scene, std::uint32_t mesh, const Skeletal& skeletal,
                      MeshPart& part);

  HiddenInstances hidden_;
  std::vector<glm::mat4> joints_;
};

}  // namespace spinney
