#pragma once

#include "assets/model_data.hpp"

namespace spinney {

/// What came of making a texture that a file asks for.
struct TextureOutcome {
  std::optional<Texture> texture;
  std::vector<std::string> warnings;
  Annotation annotation;
};

/// The picture as it is, or with a warning about `name` scaled down to the limit.
[[nodiscard]] Image fit_to_texture(Image image, ColorSpace space, int longest_side,
                                   std::string_view name, std::vector<std::string>& warnings);

/// As `load_image`, but one that is too large for a texture is scaled down (load_image.cpp).
[[nodiscard]] Image load_texture_picture(const std::filesystem::path& path, ColorSpace space);

/// Fills the model's `textures`, and points its surfaces, which had indices into `outcomes`, at
/// them.
void adopt_textures(std::span<const TextureOutcome> outcomes, ModelData& model);

/// That last step, for one surface. A number is empty where the texture could not be made.
void renumber_textures(std::span<const ModelData::OptionalIndex> numbers,
                       ModelData::Surface& surface);

}  // namespace spinney
