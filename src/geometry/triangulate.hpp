#pragma once

#include <cstdint>
#include <span>

#include "spinney/core/math.hpp"

namespace spinney {

/// Twice the polygon's area, along its normal. `polygon` holds indices into `positions`.
[[nodiscard]] DVec3 area_vector(std::span<const DVec3> positions,
                                std::span<const std::uint32_t> polygon);

/// Cuts a polygon of n corners into n - 2 triangles that are wound as it is, and writes their
/// corners, numbered from 0 along the polygon. It may be concave, and may reach holes along edges
/// that it passes twice. One that crosses itself is covered roughly.
void triangulate(std::span<const DVec3> positions, std::span<const std::uint32_t> polygon,
                 std::span<std::uint32_t> triangles);

}  // namespace spinney
