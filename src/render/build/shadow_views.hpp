#pragma once

#include <vector>

#include "core/volume.hpp"
#include "render/build/placed_lights.hpp"

// Where a light's shadow maps look. A map is a window on a grid of texels that does not depend on
// where the camera is or how it is turned, so shadows hold still; the window is cut down to where a
// shadow can be seen, so that texels are not drawn in vain.

namespace spinney {

struct ShadowView {
  View view{};
  Size size{};
  /// As in `ShadowMap`.
  double from = 0;
  double to = std::numeric_limits<double>::infinity();
};

/// Volumes are relative to the camera's eye.
struct ShadowJob {
  const View& camera;
  Size picture;
  std::span<const Volume> casters;
  std::span<const Volume> receivers;  ///< Only those that the camera sees.
  const PlacedLight& light;
  double map_size;  ///< The light's, or less if memory is short.
};

/// Around each window, so that the filter finds texels on all sides.
inline constexpr int shadow_border = 5;

/// These append to `views`: for a directional light (cascades.cpp), and for a point or spot light
/// (cube_faces.cpp).
void plan_cascades(const ShadowJob& job, std::vector<ShadowView>& views);
void plan_cube_faces(const ShadowJob& job, std::vector<ShadowView>& views);

/// The texels that a rectangle touches, with the border, where texel (0, 0) has its lower left
/// corner at the origin. The rectangle's z is ignored.
struct TexelWindow {
  double left;
  double top;
  glm::dvec2 size;

  TexelWindow(const Box& rectangle, double texel)
      : left(std::floor(rectangle.min.x / texel) - shadow_border),
        top(std::ceil(rectangle.max.y / texel) + shadow_border),
        size(std::ceil(rectangle.max.x / texel) + shadow_border - left,
             top - (std::floor(rectangle.min.y / texel) - shadow_border)) {}

  [[nodiscard]] Size whole_size() const {
    return {static_cast<int>(size.x), static_cast<int>(size.y)};
  }
};

}  // namespace spinney
