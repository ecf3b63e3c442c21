#pragma once

#include <span>
#include <vector>

#include "assets/cooked_geometry.hpp"

namespace spinney {

/// What bends a geometry. The views belong to a scene.
struct Pose {
  std::span<const float> weights;  ///< One for each morph target, or none.

  [[nodiscard]] bool is_at_rest() const;
  [[nodiscard]] bool is_same_as(const Pose& other) const;
};

/// Bounds a geometry under any weights that are no larger in size than these.
[[nodiscard]] LocalBounds bounds_in_pose(const CookedGeometry& geometry, const Pose& pose);

/// A geometry in a pose: vertices and meshlet bounds of its own, and the rest shared. To renderers
/// and rays it is a geometry like any other, but that it has no meshlet tree. It keeps its memory
/// from one pose to the next.
class DeformedGeometry {
 public:
  /// `source` must outlive the result's use.
  void deform(const CookedGeometry& source, const Pose& pose);

  [[nodiscard]] const CookedGeometry& cooked() const { return cooked_; }

 private:
  void fit_meshlets(const CookedGeometry& source);

  CookedGeometry cooked_;
  std::vector<Vec3> positions_;
  std::vector<Vec3> normals_;
  std::vector<Vec4> tangents_;
  std::vector<Meshlet> meshlets_;
};

/// For a search that meets one posed geometry after another, often the same one again. Nothing that
/// it is given may change while it lives.
class LastPose {
 public:
  /// Good until the next call. It is `source` itself if the pose is at rest.
  [[nodiscard]] const CookedGeometry& of(const CookedGeometry& source, const Pose& pose);

 private:
  const CookedGeometry* source_ = nullptr;
  Pose pose_;
  DeformedGeometry deformed_;
};

}  // namespace spinney
