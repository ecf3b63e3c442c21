#pragma once

#include <array>
#include <optional>

#include "assets/model_data.hpp"
#include "formats/common/json.hpp"
#include "spinney/assets/fog.hpp"
#include "spinney/assets/light.hpp"
#include "spinney/assets/material.hpp"

// What glTF or Scene JSON has no place for, Spinney keeps under "spinney" in an object's `extras`
// or `userData`. The keys are the names of our own fields. docs/export.md lists them.

namespace spinney {

/// In the order of the enumerations.
inline constexpr auto shading_names = std::to_array<std::string_view>(
    {"metallic_roughness", "unlit", "specular_glossiness", "shadow_catcher", "blinn_phong"});
inline constexpr auto light_type_names = std::to_array<std::string_view>(
    {"directional", "point", "spot", "ambient", "hemisphere", "rectangle"});

inline constexpr auto falloff_names = std::to_array<std::string_view>({"gltf", "three_js"});

/// Ours among the extras, which may hold anything.
[[nodiscard]] const Json& own_extras(const Json& extras);

/// Keeps the user's own extras, and a name for what has no other place for one.
void annotate(ModelData& model, Annotated kind, std::size_t index, const Json& extras,
              std::string name = {});

/// Empty unless it is a number above 0.
[[nodiscard]] std::optional<double> to_aspect_ratio(double ratio);

/// These change only the fields that are there.
void read_material_extras(const Json& extras, Material& material);
void read_light_extras(const Json& extras, Light& light);

/// Linear red, green and blue, or three.js's sRGB in one number.
[[nodiscard]] Color read_color(const Json& json, const Color& fallback);
/// As three.js has it.
[[nodiscard]] std::optional<Fog> read_fog(const Json& json);
[[nodiscard]] int read_order(const Json& json);

}  // namespace spinney
