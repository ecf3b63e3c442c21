#pragma once

#include <limits>
#include <optional>

#include "spinney/core/image.hpp"
#include "spinney/render/viewpoint.hpp"

namespace spinney {

/// A camera fitted to a picture. View space has x to the right, y up and the eye looking down -z. A
/// point there lands at principal + focal × (x, -y) / w, where w is -z, or 1 if the view is
/// orthographic. The picture's top left corner is (0, 0), so pixel centres are at halves.
struct View {
  DVec3 eye{0};
  glm::dmat3 view_from_world{1};  ///< A rotation; the eye is subtracted first.
  bool is_orthographic = false;
  glm::dvec2 focal{1};
  glm::dvec2 principal{0};
  /// Distances along the view axis.
  double near = 0;
  double far = std::numeric_limits<double>::infinity();
  /// Set in a view that is resampled for a lens: its pixels to one of the picture's, by which lines
  /// and points are wider. Fog then goes by the distance from the eye, so that views meet without a
  /// crease.
  std::optional<float> oversampling{};

  bool operator==(const View&) const = default;

  [[nodiscard]] float stroke_scale() const { return oversampling.value_or(1); }

  /// How far ahead a point lies that is given relative to the eye.
  [[nodiscard]] double depth_of(const DVec3& from_eye) const {
    return -(view_from_world * from_eye).z;
  }
};

/// A lens that distorts is taken as the pinhole that fits its centre. For planes that the camera
/// leaves open: `scene_reach` is the farthest that anything is from the eye, and no triangle is
/// larger than `largest_object`.
[[nodiscard]] View make_view(const Viewpoint& viewpoint, Size size, double scene_reach,
                             double largest_object = std::numeric_limits<double>::infinity());

}  // namespace spinney
