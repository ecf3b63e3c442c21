#include "core/limits.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/data_uri.hpp"
#include "formats/common/texture_outcome.hpp"
#include "formats/gltf/reader.hpp"
#include "image/codecs.hpp"

namespace spinney::gltf {
namespace {

TextureOutcome read_texture(const File& file, const TextureRequest& request) {
  const Json& image = file.root()["images"].items()[request.image];
  TextureOutcome outcome;
  bool is_found = false;
  try {
    const SharedBytes content = read_image(file, image, outcome.warnings);
    is_found = true;
    outcome.annotation = {image.name(), image["extras"].users_text({})};
    const auto decode = [&] {
      return Texture(
          fit_to_texture(decode_picture(content.bytes, limits::decoded_side), request.space,
                         file.limits().picture_side, image.place(), outcome.warnings),
          request.space);
    };
    const std::string_view uri = image["bufferView"] ? "" : image["uri"].text();
    outcome.texture =
        uri.empty() || is_data_uri(uri) ? decode() : with_place(fmt::format("\"{}\"", uri), decode);
  } catch (const Error& error) {
    if (is_found && request.is_from_extension) rethrow_at(image.place(), error);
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
  return file.read_uri(image["uri"], SideFileUse::decoded, warnings);
}

std::vector<TextureOutcome> read_textures(const File& file,
                                          std::span<const TextureRequest> requests) {
  std::vector<TextureOutcome> outcomes(requests.size());
  TexelBudget budget(file.limits());
  parallel_step(requests.size(), 0.9, [&](std::size_t i) {
    outcomes[i] = read_texture(file, requests[i]);
    budget.spend(outcomes[i].texture);
  });
  return outcomes;
}

}  // namespace spinney::gltf
