#pragma once

#include <algorithm>

#include "core/affine.hpp"
#include "spinney/assets/light.hpp"

namespace spinney {

/// For the formats without photometric units. A colour of 1 lights a white surface fully: from any
/// distance if the light is directional, and else from a metre. The cones are whole angles.
[[nodiscard]] inline Light unitless_light(LightType type, const Color& color, Angle inner_cone,
                                          Angle outer_cone) {
  Light light = {.type = type, .color = color, .intensity = pi_f};
  if (type == LightType::spot) {
    light.outer_cone = std::clamp(outer_cone / 2, 0.1_deg, 90_deg);
    light.inner_cone = std::clamp(inner_cone / 2, 0_deg, light.outer_cone);
  }
  // Blender writes a lamp's watts there, which would burn out the picture.
  constexpr float brightest_color = 10;
  const bool is_lamp = type == LightType::point || type == LightType::spot;
  if (is_lamp && std::max({color.red, color.green, color.blue}) > brightest_color) {
    light.intensity = 1 / (4 * pi_f);
  }
  return light;
}

}  // namespace spinney
