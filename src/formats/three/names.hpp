#pragma once

#include <array>
#include <string_view>

#include "assets/material_maps.hpp"

// three.js's words and numbers for ours, for reading and for writing.

namespace spinney::three {

/// By `MapSlot`. A metalness map goes with the roughness map, and Phong has a name of its own.
/// three.js has no diffuse transmission, and passes over the last two.
inline constexpr std::array<std::string_view, map_slot_count> map_keys = {
    "map",
    "roughnessMap",
    "normalMap",
    "aoMap",
    "emissiveMap",
    "specularIntensityMap",
    "specularColorMap",
    "clearcoatMap",
    "clearcoatRoughnessMap",
    "clearcoatNormalMap",
    "sheenColorMap",
    "sheenRoughnessMap",
    "transmissionMap",
    "thicknessMap",
    "iridescenceMap",
    "iridescenceThicknessMap",
    "anisotropyMap",
    "diffuseTransmissionMap",
    "diffuseTransmissionColorMap"};

/// By `LightType`, and by `Property`.
inline constexpr auto light_types =
    std::to_array<std::string_view>({"DirectionalLight", "PointLight", "SpotLight", "AmbientLight",
                                     "HemisphereLight", "RectAreaLight"});
inline constexpr auto track_names =
    std::to_array<std::string_view>({"position", "quaternion", "scale", "morphTargetInfluences"});

// Each is the first of three, in the order of `Wrap` or `MipFilter`.
inline constexpr int repeat_wrapping = 1000;
inline constexpr int nearest_filter = 1003;
inline constexpr int linear_filter = 1006;

inline constexpr int discrete_interpolation = 2300;
inline constexpr int linear_interpolation = 2301;

/// Its Phong highlight is normalised, and peaks at this many times the specular colour.
[[nodiscard]] constexpr float highlight_gain(float shininess) { return (shininess / 2 + 1) / 4; }

/// It stores the index of refraction as a reflectivity, which nears this as the index grows.
inline constexpr double mirror_reflectivity = 2.5;

}  // namespace spinney::three
