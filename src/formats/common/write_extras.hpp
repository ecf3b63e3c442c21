#pragma once

#include <optional>

#include "formats/common/export.hpp"
#include "formats/common/json_text.hpp"
#include "spinney/assets/fog.hpp"
#include "spinney/assets/light.hpp"
#include "spinney/assets/material.hpp"

// Writes what formats/common/read_extras.hpp reads.

namespace spinney {

[[nodiscard]] inline JsonObject as_extras(const JsonText& own) { return {{"spinney", own}}; }

/// One value with the members of both: ours, which is an object or nothing, and an `Annotation`'s.
[[nodiscard]] JsonText with_users_extras(JsonObject ours, std::string_view users, Export& output);

/// Nothing for glTF's, which goes without saying in our files.
[[nodiscard]] JsonText falloff_of(const Light& light);

/// With each channel at most 1.
[[nodiscard]] Color clamped(const Color& color);

/// A colour and a strength with the same product, of which the colour is at most 1.
[[nodiscard]] std::pair<Color, float> within_range(const Color& color, float strength);

/// Those of a material's colours that neither format can hold, since they are past 1.
[[nodiscard]] JsonObject bright_colors_of(const Material& material);

/// Of its sphere or its disc.
void add_size(const Light& light, JsonObject& extras, Export& output);

[[nodiscard]] JsonText shadow_maps_of(const Light& light);

/// In three.js's form, with the colour as given.
[[nodiscard]] JsonText fog_of(const Fog& fog, const JsonText& color);

}  // namespace spinney
