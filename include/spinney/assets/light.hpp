#pragma once

#include <cstdint>
#include <optional>

#include "spinney/core/color.hpp"
#include "spinney/core/units.hpp"

namespace spinney {

enum class LightType : std::uint8_t {
  directional,  ///< Shines down its node's -z. In lux.
  point,        ///< In candela.
  spot,         ///< A point light within a cone round its node's -z.
  ambient,      ///< The same diffuse light on every surface. In lux.
  hemisphere,   ///< Diffuse light: `color` from its node's +y, `ground_color` from -y. In lux.
};

/// A white matt surface that receives π lux comes out at about 1 before tone mapping.
struct Light {
  LightType type = LightType::directional;
  Color color{1, 1, 1};
  float intensity = 1;
  /// Where a point or spot light has faded to nothing. Without it, the light reaches everywhere.
  std::optional<Length> range{};
  /// From a spot light's axis to where it begins to fade, and to where it ends.
  Angle inner_cone = 0_deg;
  Angle outer_cone = 45_deg;
  Color ground_color{};
};

}  // namespace spinney
