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
  /// A glowing panel, centred on its node, that shines down -z from one side. In nits. It ignores
  /// `range` and `decay`.
  rectangle,
};

/// How a light fades toward the end of its range, and a spot light toward the edge of its cone.
enum class Falloff : std::uint8_t {
  gltf,      ///< By 1 - (distance / range)⁴, and by the square of the way into the cone.
  three_js,  ///< By the square of that, and by a smoothstep.
};

struct ShadowMaps {
  /// Texels along the side of a map, from 16 to 8192: fewer are faster and softer. A directional
  /// light has this many across the view, at the far end of each cascade.
  int size = 1024;
  /// How far from the camera a directional light's first cascade reaches at most; in a small scene
  /// it is less. Each of the others reaches twice as far as the one before.
  Length first_cascade = 2_m;
  /// How far from the camera a directional light's shadows reach. Without it, as far as they fall.
  std::optional<Length> distance{};
  /// What is nearer than this to a light that has a place, such as its own bulb, casts nothing.
  Length near{};
  /// Scales how far a surface is lifted, at first half a texel, so that it does not shadow itself.
  float bias = 1;
};

/// A white matt surface that receives π lux comes out at about 1 before tone mapping. The camera
/// never sees a light itself.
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
  /// Ambient and hemisphere lights ignore it. Meshes have flags of their own, in `MeshRenderer`.
  bool cast_shadow = false;
  ShadowMaps shadow{};
  Falloff falloff = Falloff::gltf;
  /// A point or spot light fades by this power of distance, from 0 to 8. Real light has 2.
  float decay = 2;
  /// The sphere of a point or spot light, and the disc of a directional one, which is under 180°.
  /// They soften traced shadows and leave the intensity as it is. The quality `fast` ignores them.
  Length radius{};
  Angle angular_diameter{};
  /// Of a rectangle, along its node's x and y. The node's scale does not change them.
  Length width = 1_m;
  Length height = 1_m;
};

}  // namespace spinney
