#pragma once

#include <span>
#include <vector>

#include "core/function_ref.hpp"
#include "geometry/cooked_geometry.hpp"

namespace spinney {

/// What bends a geometry: first its morph targets, and then its joints.
struct Pose {
  std::span<const float> weights{};     ///< One for each morph target, or none.
  std::span<const glm::mat4> joints{};  ///< One for each of `joint_boxes`, or none.

  [[nodiscard]] bool is_at_rest() const;
};

/// Fills `joints` for a skinned geometry, and returns the matrix from their space to the world's.
/// That is `frame` if one is given. Otherwise it lies at a joint, so that floats do. It mirrors if
/// that joint does, so that a mirrored skeleton is not drawn inside out, and has that joint's
/// scale, which a volume's thickness follows.
[[nodiscard]] DAffine pose_joints(const CookedGeometry& geometry,
                                  FunctionRef<DAffine(std::size_t joint)> world_from_joint,
                                  std::span<const Affine> inverse_binds, const DAffine* frame,
                                  std::vector<glm::mat4>& joints);

/// Bounds a geometry under these joints, and any weights that are no larger in size than these.
[[nodiscard]] LocalBounds bounds_in_pose(const CookedGeometry& geometry, const Pose& pose);

/// Where the pose puts one vertex.
[[nodiscard]] Vec3 posed_position(const CookedGeometry& geometry, const Pose& pose,
                                  std::uint32_t vertex);

/// A geometry in a pose: vertices and meshlet bounds of its own, and the rest shared. To renderers
/// and rays it is a geometry like any other, but that it has no meshlet tree. It keeps its memory
/// from one pose to the next.
class DeformedGeometry {
 public:
  /// `source` must outlive the result's use.
  void deform(const CookedGeometry& source, const Pose& pose);

  [[nodiscard]] const CookedGeometry& cooked() const { return cooked_; }

 private:
  void make_normals();
  void fit_meshlets(const CookedGeometry& source);

  CookedGeometry cooked_;
  std::vector<Vec3> positions_;
  std::vector<Vec3> normals_;
  std::vector<Vec4> tangents_;
  std::vector<Meshlet> meshlets_;
};

/// For a search that meets one posed geometry after another, often the same one again.
class LastPose {
 public:
  /// Good until the next call. It is `source` itself if the pose is at rest.
  [[nodiscard]] const CookedGeometry& of(const CookedGeometry& source, const Pose& pose);
  const CookedGeometry& of(CookedGeometry&& source, const Pose& pose) = delete;

 private:
  const CookedGeometry* source_ = nullptr;
  std::vector<float> weights_;
  std::vector<glm::mat4> joints_;
  DeformedGeometry deformed_;
};

}  // namespace spinney
