#pragma once

#include "spinney/core/math.hpp"

namespace spinney::world {

/// The light of one moment, already exposed. The moon is always full, and so opposite the sun.
struct Daylight {
  Vec3 to_sun{0, 1, 0};
  /// What lights the air, in lux above it.
  Vec3 sun{0};
  Vec3 moon{0};
  Vec3 ambient{0};  ///< The clear sky's mean radiance on level ground.
  Vec3 haze{0};     ///< Its usual radiance just above the horizon.
  /// Multiplies a `Sunlight`, to give the sun's light or the moon's. It is 0 as they change places.
  Vec3 light_filter{0};

  [[nodiscard]] bool is_moonlit() const { return to_sun.y < 0; }
  /// The haze after tone mapping, which fog does not go through.
  [[nodiscard]] Vec3 fog_color() const;
};

[[nodiscard]] Daylight daylight_for(const Vec3& to_sun);

/// Holds back the brightest of the sky, as a graduated filter does. A tone map
/// alone would leave a flat patch round a low sun.
[[nodiscard]] inline Vec3 with_shoulder(const Vec3& radiance) {
  constexpr float knee = 0.5f;
  constexpr float headroom = 1.1f;
  const auto held = [](float value) {
    return value <= knee ? value : knee + headroom * (value - knee) / (value - knee + headroom);
  };
  const float peak = glm::max(glm::max(radiance.r, radiance.g), radiance.b);
  if (peak <= knee) return radiance;
  // Partly channel by channel, so that the core of a red glow turns yellow.
  return glm::mix(radiance * (held(peak) / peak),
                  Vec3(held(radiance.r), held(radiance.g), held(radiance.b)), 0.3f);
}

}  // namespace spinney::world
