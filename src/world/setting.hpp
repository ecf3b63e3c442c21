#pragma once

#include "core/srgb.hpp"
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

/// That of the horizon by day, so that the land fades into the sky as it is drawn.
[[nodiscard]] inline Vec3 usual_fog_color(const Sky& sky) {
  constexpr float tone_map_offset = 0.04f;
  return glm::clamp(to_vector(sky.horizon) - tone_map_offset, 0.0f, 1.0f);
}

// (day.cpp)
/// Throws for a day that is out of range, or lacks its sun or its atmosphere.
void check_day(const Setting& setting);
/// The unit vector toward the sun, or to where the default one would be.
[[nodiscard]] DVec3 toward_sun(const Setting& setting, Duration time);

// (camera_path.cpp)
void check_path(const WorldCamera& camera);

}  // namespace spinney::world
