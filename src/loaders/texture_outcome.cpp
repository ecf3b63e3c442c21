#include "loaders/texture_outcome.hpp"

namespace spinney {

void adopt_textures(std::span<const TextureOutcome> outcomes, ModelData& model) {
  std::vector<ModelData::OptionalIndex> numbers;
  for (const TextureOutcome& outcome : outcomes) {
    model.warnings.insert(model.warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
    numbers.push_back(outcome.texture ? std::optional(model.textures.size()) : std::nullopt);
    if (outcome.texture) model.textures.push_back(*outcome.texture);
  }
  for (ModelData::Surface& surface : model.surfaces) {
    const bool wants_emissive_map = surface.textures[emissive_slot].has_value();
    for (ModelData::OptionalIndex& texture : surface.textures) {
      if (texture) texture = numbers[*texture];
    }
    // The factor beside an emissive map is usually white, which alone would blot out the model.
    if (wants_emissive_map && !surface.textures[emissive_slot]) surface.material.emissive = {};
  }
}

}  // namespace spinney
