#include "formats/common/export_pictures.hpp"

#include <array>

#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

void convert_to(ColorSpace space, Image& image) {
  std::array<std::uint8_t, 256> levels{};
  for (std::size_t i = 0; i < levels.size(); ++i) {
    const float value = static_cast<float>(i) / 255;
    levels[i] = space == ColorSpace::srgb
                    ? srgb_level(value)
                    : static_cast<std::uint8_t>(std::lround(255 * linear_from_srgb(value)));
  }
  for (Pixel& pixel : image.pixels) {
    pixel = {levels[pixel.red], levels[pixel.green], levels[pixel.blue], pixel.alpha};
  }
}

}  // namespace

std::size_t Pictures::number_of(const Request& request) {
  const auto [entry, is_new] = numbers_.emplace(request, requests_.size());
  if (is_new) requests_.push_back(request);
  return entry->second;
}

std::size_t Pictures::number_of(std::size_t texture) {
  return number_of({texture, model_.textures[texture].color_space()});
}

std::size_t Pictures::number_of(std::size_t texture, MapSlot slot) {
  const bool only_alpha_counts =
      slot == specular_slot || slot == sheen_roughness_slot || slot == diffuse_transmission_slot;
  if (only_alpha_counts) return number_of(texture);
  return number_of({texture, color_space_of(slot)});
}

std::vector<std::string> Pictures::encode() const {
  std::vector<std::string> files(requests_.size());
  parallel_for(files.size(), [&](std::size_t i) {
    const auto [texture, space] = requests_[i];
    Image image = model_.textures[texture].to_image();
    if (space != model_.textures[texture].color_space()) convert_to(space, image);
    files[i] = as_text(encode_png(image));
  });
  return files;
}

std::string to_data_uri(std::string_view png) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string uri = "data:image/png;base64,";
  for (std::size_t first = 0; first < png.size(); first += 3) {
    const std::string_view three = png.substr(first, 3);
    std::uint32_t bits = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      bits = bits << 8 | (i < three.size() ? static_cast<std::uint8_t>(three[i]) : 0u);
    }
    for (std::size_t i = 0; i < 4; ++i) {
      uri += i <= three.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
  }
  return uri;
}

}  // namespace spinney
