#pragma once

#include <span>

#include "world/sky/clouds.hpp"
#include "world/sky/daylight.hpp"

namespace spinney::world {

/// Fills a panorama of `sky_size` with RGB9E5. Returns a small one without the sun, the moon and
/// the stars, to light the scene with.
[[nodiscard]] Raster<Vec3> paint_sky(const Daylight& now, const CloudLayer& clouds, bool shows_sun,
                                     std::span<std::uint32_t> panorama);

/// Adds the discs of the sun and the moon, and the stars, behind the clouds (sky_bodies.cpp).
void paint_bodies(const Daylight& now, const CloudLayer& clouds, std::span<std::uint32_t> panorama);

}  // namespace spinney::world
