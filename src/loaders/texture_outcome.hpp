#pragma once

#include "assets/model_data.hpp"

namespace spinney {

/// What came of making a texture that a file asks for.
struct TextureOutcome {
  std::optional<Texture> texture;
  std::vector<std::string> warnings;
};

/// Fills the model's `textures`, and points its surfaces, which had indices into `outcomes`, at
/// them.
void adopt_textures(std::span<const TextureOutcome> outcomes, ModelData& model);

}  // namespace spinney
