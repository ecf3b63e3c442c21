#include <algorithm>

#include "assets/material_maps.hpp"
#include "core/limits.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/read_extras.hpp"
#include "formats/common/texture_outcome.hpp"
#include "formats/three/names.hpp"
#include "formats/three/reader.hpp"
#include "image/codecs.hpp"

namespace spinney::three {
namespace {

constexpr Pixel white_texel = {255, 255, 255, 255};

int read_code(const Json& json, int fallback, int first, int count) {
  const double code = json.is_number() ? json.number() : fallback;
  return (code >= first && code < first + count ? static_cast<int>(code) : fallback) - first;
}

Sampler read_sampler(const Json& texture) {
  const glm::dvec2 wraps = texture["wrap"].vector_or(glm::dvec2(0));
  const auto wrap = [](double code) {
    return code == repeat_wrapping ? Wrap::repeat
                                   : (code == repeat_wrapping + 2 ? Wrap::mirror : Wrap::clamp);
  };
  const int minify = read_code(texture["minFilter"], linear_filter + 2, nearest_filter, 6);
  const int magnify = read_code(texture["magFilter"], linear_filter, nearest_filter, 6);
  const double lookups = texture["anisotropy"].is_number() ? texture["anisotropy"].number() : 1;
  return {.wrap_u = wrap(wraps.x),
          .wrap_v = wrap(wraps.y),
          .magnify = static_cast<Filter>(magnify / 3),
          .minify = static_cast<Filter>(minify / 3),
          .mips = static_cast<MipFilter>(minify % 3),
          .anisotropy = static_cast<int>(std::clamp<double>(lookups, 1, max_anisotropy))};
}

/// three.js turns and then scales, and we scale and then turn. False if that tells.
bool read_placement(const Json& texture, TextureMap& map) {
  const double angle = texture["rotation"].number_or(0);
  const glm::dmat2 turn(std::cos(angle), -std::sin(angle), std::sin(angle), std::cos(angle));
  const glm::dvec2 repeat = texture["repeat"].vector_or(glm::dvec2(1));
  const glm::dmat2 scale(repeat.x, 0, 0, repeat.y);
  const glm::dmat2 linear =
      own_extras(texture["userData"])["scales_first"].is_true() ? turn * scale : scale * turn;
  const glm::dvec2 center = texture["center"].vector_or(glm::dvec2(0));
  const glm::dvec2 offset = texture["offset"].vector_or(glm::dvec2(0));
  const bool is_flipped = texture["flipY"].flag_or(true);
  const auto in_picture = [&](double u, double our_v) {
    const glm::dvec2 at = linear * (glm::dvec2(u, 1 - our_v) - center) + center + offset;
    return glm::dvec2(at.x, is_flipped ? 1 - at.y : at.y);
  };

  const glm::dvec2 along_u = in_picture(1, 0) - in_picture(0, 0);
  const glm::dvec2 along_v = in_picture(0, 1) - in_picture(0, 0);
  const double our_angle = angle == 0 ? 0 : std::atan2(-along_u.y, along_u.x);
  const glm::dvec2 across(std::cos(our_angle), -std::sin(our_angle));
  map.offset = in_picture(0, 0);
  map.rotation = radians(our_angle);
  map.scale = {glm::dot(along_u, across), glm::dot(along_v, glm::dvec2(-across.y, across.x))};
  return std::abs(glm::dot(along_v, across)) <= 1e-6 * glm::length(along_v);
}

/// A `DataTexture` is an array of one to four channels.
Image read_array(const Json& url) {
  const auto side = [&](std::string_view key) {
    return static_cast<std::int64_t>(url.required(key).count());
  };
  const Size size =
      limits::checked_picture_size(side("width"), side("height"), limits::decoded_side);
  const std::span numbers = url.required("data").numbers();
  const std::size_t channels = numbers.size() / size.area();
  const std::string_view type = url["type"].text_or("Uint8Array");
  if (channels < 1 || channels > 4 || !(type.starts_with("Uint8") || type.starts_with("Float"))) {
    fail("a {} of {} numbers is no picture of {}x{}", type, numbers.size(), size.width,
         size.height);
  }
  Image image = {size, std::vector<Pixel>(size.area(), {0, 0, 0, 255})};
  const double scale = type.starts_with("Float") ? 255 : 1;
  for (std::size_t i = 0; i < channels * size.area(); ++i) {
    channels_of(image)[i / channels * 4 + i % channels] =
        static_cast<std::uint8_t>(numbers[i] > 0 ? std::min(numbers[i] * scale + 0.5, 255.0) : 0);
  }
  return image;
}

Image read_image(const Json& image, const ReadContext& reading,
                 std::vector<std::string>& warnings) {
  return image.with_place([&] {
    const Json& url = image["url"];
    if (url.is_object()) return read_array(url);
    if (!url.is_text()) fail("it is not one picture");
    std::string remark;
    const SharedBytes file = reading.uris.read(url.text(), remark);
    if (!remark.empty()) warnings.push_back(image.message("{}", remark));
    return decode_picture(file.bytes, limits::decoded_side);
  });
}

}  // namespace

void TextureList::add(ModelData::Surface& surface, MapSlot slot, const Json& first,
                      const Json& second, Merge merge) {
  if (!first && !second) return;
  const Json& texture = reading_.textures.find(first ? first : second);
  const auto image_of = [&](const Json& uuid) {
    return uuid ? &reading_.images.find(reading_.textures.find(uuid).required("image")) : nullptr;
  };
  constexpr double srgb_encoding = 3001;  // Before r152.
  const bool is_srgb = texture["colorSpace"].text_or("") == "srgb" ||
                       texture["encoding"].number_or(0) == srgb_encoding;
  Recipe recipe = {image_of(first), image_of(second), merge,
                   is_srgb ? ColorSpace::srgb : ColorSpace::linear};
  if (merge == Merge::blue ? recipe.first == recipe.second : !second) {
    recipe = {recipe.first, nullptr, Merge::none, recipe.space};
  }
  const auto [entry, is_new] = numbers_.emplace(recipe, recipes_.size());
  if (is_new) recipes_.push_back(recipe);
  surface.textures[slot] = entry->second;

  TextureMap& map = surface.material.*map_fields[slot].member;
  map.sampler = read_sampler(texture);
  map.uv_set = texture["channel"].count_or(0) == 0 ? 0 : 1;
  if (!read_placement(texture, map)) {
    reading_.warn(texture, "it is turned and then stretched, which is drawn without the shear");
  }
  TextureMap of_second = map;
  if (second) read_placement(reading_.textures.find(second), of_second);
  if (of_second != map) {
    reading_.warn(second, fmt::format("it is laid on as \"{}\" is", first.key()));
  }
}

Texture TextureList::make(const Recipe& recipe, std::vector<std::string>& warnings) const {
  const auto read = [&](const Json* image) {
    if (image == nullptr) return Image{{1, 1}, {white_texel}};
    return fit_to_texture(read_image(*image, reading_, warnings), recipe.space,
                          reading_.limits.picture_side, image->place(), warnings);
  };
  const Image first = read(recipe.first);
  if (recipe.merge == Merge::none) return Texture(first, recipe.space);
  const Image second = read(recipe.second);
  const Size size = first.size.area() >= second.size.area() ? first.size : second.size;
  Image merged = {size, std::vector<Pixel>(size.area())};
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      const auto pixel_of = [&](const Image& image) {
        return image.at(x * image.size.width / size.width, y * image.size.height / size.height);
      };
      Pixel& pixel = merged.at(x, y) = pixel_of(first);
      if (recipe.merge == Merge::blue) {
        pixel.blue = pixel_of(second).blue;
      } else {
        pixel.alpha = static_cast<std::uint8_t>(pixel.alpha * pixel_of(second).green / 255);
      }
    }
  }
  return Texture(merged, recipe.space);
}

void TextureList::finish() {
  std::vector<TextureOutcome> outcomes(recipes_.size());
  TexelBudget budget(reading_.limits);
  parallel_step(recipes_.size(), 0.9, [&](std::size_t i) {
    try {
      outcomes[i].texture = make(recipes_[i], outcomes[i].warnings);
    } catch (const Error& error) {
      outcomes[i].warnings.push_back(
          fmt::format("{}; the model is drawn without this texture", error.what()));
    }
    budget.spend(outcomes[i].texture);
  });
  adopt_textures(outcomes, reading_.model);
}

}  // namespace spinney::three
