#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "effects/effect_data.hpp"
#include "formats/common/uris.hpp"
#include "formats/effekseer/values.hpp"

// The steps of reading an Effekseer project. `node` is one emitter's element, and `version` the
// editor's. What a step does not know, it reads as doing nothing, and `unplayed_in` names it.

namespace spinney::efk {

/// The side files that an emitter names. Empty where it has none.
struct Dependencies {
  std::string texture;
  std::string model;
};

[[nodiscard]] particles::Schedule read_schedule(Element node);
[[nodiscard]] particles::Inheritance read_bond(Element bond, particles::Inheritance otherwise);
[[nodiscard]] particles::Motion read_motion(Element node, double version);

enum class Shape : std::uint8_t { none = 0, sprite = 2, ribbon, ring, model, track };

[[nodiscard]] Shape shape_of(Element node);
/// Whether it has a shape, and one that is to be seen.
[[nodiscard]] bool is_rendered(Element node);
[[nodiscard]] bool is_distortion(Element node);
[[nodiscard]] particles::Appearance read_appearance(Element node, double version,
                                                    Dependencies& needs);

/// What it uses that is not played, each as the start of a warning.
[[nodiscard]] std::vector<std::string_view> unplayed_in(Element node, double version);

/// `needs` are in step with the emitters. What cannot be read becomes a warning.
void read_side_files(std::span<const Dependencies> needs, const UriReader& uris,
                     const LoadLimits& limits, EffectData& effect);

}  // namespace spinney::efk
