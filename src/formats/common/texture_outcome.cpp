#include "formats/common/texture_outcome.hpp"

#include "core/fail.hpp"
#include "image/shrink.hpp"

namespace spinney {

Image fit_to_texture(Image image, ColorSpace space, int longest_side, std::string_view name,
                     std::vector<std::string>& warnings) {
  if (std::max(image.size.width, image.size.height) <= longest_side) return image;
  Image small = shrink_to_fit(image, longest_side, space == ColorSpace::srgb);
  warnings.push_back(fmt::format("{} is scaled down from {}x{} to {}x{} (`limits.picture_side`)",
                                 name, image.size.width, image.size.height, small.size.width,
                                 small.size.height));
  return small;
}

void adopt_textures(std::span<const TextureOutcome> outcomes, ModelData& model) {
  std::vector<ModelData::OptionalIndex> numbers;
  for (const TextureOutcome& outcome : outcomes) {
    model.warnings.insert(model.warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
    numbers.push_back(outcome.texture ? std::optional(model.textures.size()) : std::nullopt);
    if (!outcome.texture) continue;
    model.annotations.set(Annotated::texture, model.textures.size(), outcome.annotation);
    model.textures.push_back(*outcome.texture);
  }
  for (ModelData::Surface& surface : model.surfaces) renumber_textures(numbers, surface);
}

void renumber_textures(std::span<const ModelData::OptionalIndex> numbers,
                       ModelData::Surface& surface) {
  const bool wants_emissive_map = surface.textures[emissive_slot].has_value();
  for (ModelData::OptionalIndex& texture : surface.textures) {
    if (texture) texture = numbers[*texture];
  }
  // The factor beside an emissive map is usually white, which alone would blot out the model.
  if (wants_emissive_map && !surface.textures[emissive_slot]) surface.material.emissive = {};
}

}  // namespace spinney
