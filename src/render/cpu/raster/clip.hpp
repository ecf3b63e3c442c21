#pragma once

#include <array>
#include <cstddef>

#include "render/cpu/screen.hpp"
#include "spinney/core/math.hpp"

namespace spinney::cpu {

/// Each of the five planes adds at most one corner.
inline constexpr std::size_t max_clipped_corners = 8;

struct ClippedPolygon {
  std::array<ScreenVertex, max_clipped_corners> corners;
  std::size_t count = 0;
};

/// The part of a triangle that is beyond the near plane and inside the guard band. Corners that are
/// inside keep their place on the screen, and two triangles cut a shared edge at the same point.
[[nodiscard]] ClippedPolygon clip_triangle(const Projection& projection,
                                           const std::array<Vec3, 3>& in_view,
                                           const std::array<ScreenVertex, 3>& on_screen);

/// Likewise for a line. Empty if none of it is left.
[[nodiscard]] std::optional<std::array<ScreenVertex, 2>> clip_line(
    const Projection& projection, const std::array<Vec3, 2>& in_view,
    const std::array<ScreenVertex, 2>& on_screen);

}  // namespace spinney::cpu
