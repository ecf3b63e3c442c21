#include "core/parallel.hpp"
#include "loaders/gltf_parts.hpp"
#include "spinney/image/image_files.hpp"

namespace spinney::gltf {
namespace {

struct Outcome {
  std::optional<Texture> texture;
  Warnings warnings;
};

Outcome read_texture(const File& file, const TextureRequest& request) {
  const Json& image = file.root()["images"].items()[request.image];
  Outcome outcome;
  bool is_found = false;
  try {
    const SharedBytes content = read_image(file, image, outcome.warnings);
    is_found = true;
    const auto decode = [&] { return Texture(decode_image(content.bytes), request.space); };
    const std::string_view uri = image["bufferView"] ? "" : image["uri"].text();
    outcome.texture =
        uri.empty() || is_data_uri(uri) ? decode() : with_place(fmt::format("\"{}\"", uri), decode);
  } catch (const Error& error) {
    if (is_found && request.is_from_extension) image.fail("{}", error.what());
    outcome.warnings.push_back(
        image.message("{}; the model is drawn without this texture", error.what()));
  }
  return outcome;
}

}  // namespace

SharedBytes read_image(const File& file, const Json& image, Warnings& warnings) {
  if (image["bufferView"]) {
    return {file.view_bytes(file.follow(image["bufferView"], "bufferViews")), nullptr};
  }
  if (!image["uri"]) fail("it has neither a \"uri\" nor a \"bufferView\"");
  return file.read_uri(image["uri"], warnings);
}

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
