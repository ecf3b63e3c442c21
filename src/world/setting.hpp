#pragma once

#include "spinney/world/world.hpp"

// What the parts of a `Setting` mean together.

namespace spinney::world {

inline constexpr double latest_hour = 1e6;

[[nodiscard]] inline bool is_gradient(const Sky& sky) {
  return sky.is_gradient || sky.zenith != Sky().zenith || sky.horizon != Sky().horizon;
}

[[nodiscard]] inline bool has_atmosphere(const Setting& setting) {
  return setting.sky && !is_gradient(*setting.sky);
}

// (day.cpp)
/// Throws for a day that is out of range, or lacks its sun or its atmosphere.
void check_day(const Setting& setting);
/// The unit vector toward the sun, or to where the default one would be.
[[nodiscard]] DVec3 toward_sun(const Setting& setting, Duration time);

// (camera_path.cpp)
void check_path(const WorldCamera& camera);

}  // namespace spinney::world
