#pragma once

#include <array>

#include "core/volume.hpp"
#include "render/list/view.hpp"

namespace spinney {

/// What a view can see, relative to some origin. It errs outward.
class Frustum {
 public:
  /// Holds everything.
  Frustum() = default;
  /// `eye` is where the view's is, relative to the origin.
  Frustum(const View& view, Size size, const DVec3& eye);

  /// Lines and points reach `margin` pixels past their vertices.
  [[nodiscard]] bool may_hold(const Volume& volume, double margin = 0) const;

  /// Inside is where dot(plane, (point - eye, 1)) is not negative. The sides come first.
  [[nodiscard]] const std::array<glm::dvec4, 6>& planes() const { return planes_; }

 private:
  DVec3 eye_{0};
  std::array<glm::dvec4, 6> planes_{};
  /// What a side gains when it moves out by one pixel.
  glm::dvec4 per_pixel_{0};
};

}  // namespace spinney
