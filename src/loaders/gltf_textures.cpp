#include "core/parallel.hpp"
#include "loaders/gltf_parts.hpp"
#include "spinney/image/image_files.hpp"

namespace spinney::gltf {
namespace {

struct Outcome {
  std::optional<Texture> texture;
  Warnings warnings;
};

Image decode(const File& file, const Json& image, Warnings& warnings) {
  if (image["bufferView"]) {
    return decode_image(file.view_bytes(file.follow(image["bufferView"], "bufferViews")));
  }
  if (!image["uri"]) fail("it has neither a \"uri\" nor a \"bufferView\"");
  const SharedBytes content = file.read_uri(image["uri"], warnings);
  const std::string_view uri = image["uri"].text();
  if (is_data_uri(uri)) return decode_image(content.bytes);
  return with_place(fmt::format("\"{}\"", uri), [&] { return decode_image(content.bytes); });
}

Outcome read_texture(const File& file, const TextureRequest& request) {
  const Json& image = file.root()["images"].items()[request.image];
  Outcome outcome;
  try {
    outcome.texture = Texture(decode(file, image, outcome.warnings), request.space);
  } catch (const Error& error) {
    outcome.warnings.push_back(
        image.message("{}; the model is drawn without this texture", error.what()));
  }
  return outcome;
}

}  // namespace

void read_textures(const File& file, const std::vector<TextureRequest>& requests,
                   ModelData& model) {
  std::vector<Outcome> outcomes(requests.size());
  parallel_for(requests.size(),
               [&](std::size_t i) { outcomes[i] = read_texture(file, requests[i]); });

  std::vector<ModelData::OptionalIndex> numbers;
  for (const Outcome& outcome : outcomes) {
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

}  // namespace spinney::gltf
