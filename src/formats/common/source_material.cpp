#include "formats/common/source_material.hpp"

#include <algorithm>
#include <glm/gtc/type_precision.hpp>
#include <map>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/texture_outcome.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

/// What one texture is made of.
struct Request {
  ColorSpace space;
  std::string picture;
  std::string opacity_picture{};
  bool is_normal_map = false;
  std::optional<std::array<float, 3>> backdrop{};
  ChannelPicture roughness{};
  ChannelPicture metallic{};

  auto operator<=>(const Request&) const = default;

  [[nodiscard]] bool is_packed() const { return !roughness.name.empty() || !metallic.name.empty(); }
};

struct Outcome {
  std::optional<Texture> texture;
  AlphaMode alpha_mode = AlphaMode::opaque;
  std::vector<std::string> warnings;
};

bool is_translucent(Pixel pixel) { return pixel.alpha != 255; }

Image white_picture(Size size) { return {size, {size.area(), {255, 255, 255, 255}}}; }

/// The pictures may differ in size.
void copy_channel(const Image& from, int channel, bool inverts, Image& to,
                  std::uint8_t Pixel::* target) {
  constexpr std::array members = {&Pixel::red, &Pixel::green, &Pixel::blue, &Pixel::alpha};
  for (int y = 0; y < to.size.height; ++y) {
    for (int x = 0; x < to.size.width; ++x) {
      const Pixel pixel =
          from.at(x * from.size.width / to.size.width, y * from.size.height / to.size.height);
      to.at(x, y).*target = pixel.*members[static_cast<std::size_t>(channel)] ^ (inverts ? 255 : 0);
    }
  }
}

void lay_over(const std::array<float, 3>& backdrop, Image& image) {
  for (Pixel& pixel : image.pixels) {
    if (!is_translucent(pixel)) continue;
    const Vec3 color = glm::mix(Vec3(backdrop[0], backdrop[1], backdrop[2]),
                                to_vector(srgb(pixel.red, pixel.green, pixel.blue)),
                                static_cast<float>(pixel.alpha) / 255);
    pixel = {srgb_level(color.r), srgb_level(color.g), srgb_level(color.b), 255};
  }
}

/// Cut-outs such as leaves are masked, which needs no sorting.
AlphaMode alpha_mode_of(const Image& image) {
  if (std::ranges::none_of(image.pixels, is_translucent)) return AlphaMode::opaque;
  const auto is_between = [](Pixel pixel) { return pixel.alpha > 16 && pixel.alpha < 240; };
  return 10 * std::ranges::count_if(image.pixels, is_between) < std::ssize(image.pixels)
             ? AlphaMode::mask
             : AlphaMode::blend;
}

/// The formats put both kinds under "bump".
bool is_height_map(const Image& image) {
  const auto points_out = [](Pixel pixel) {
    const Vec3 normal = Vec3(pixel.red, pixel.green, pixel.blue) / 127.5f - 1.0f;
    const bool is_grey = std::abs(normal.x - normal.z) + std::abs(normal.y - normal.z) < 0.25f;
    return pixel.blue > pixel.red + 16 ||
           (!is_grey && normal.z > 0.3f && std::abs(glm::length(normal) - 1) < 0.1f);
  };
  return 2 * std::ranges::count_if(image.pixels, points_out) < std::ssize(image.pixels);
}

/// No format says how high white stands above black. Here it is 1/128 of the picture's longer side,
/// and at least four texels. Slopes are Sobel's, over a picture that repeats.
Image normals_from_heights(const Image& heights) {
  const auto [width, height] = heights.size;
  const float relief = std::max(4.0f, static_cast<float>(std::max(width, height)) / 128) / 255;
  Image normals = white_picture(heights.size);
  parallel_for_in_chunks(static_cast<std::size_t>(height), 64, [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < width; ++x) {
      const auto at = [&](int right, int down) -> float {
        return heights.at((x + right + width) % width, (y + down + height) % height).green;
      };
      const Vec2 fall(at(-1, -1) + 2 * at(-1, 0) + at(-1, 1) - at(1, -1) - 2 * at(1, 0) - at(1, 1),
                      at(-1, 1) + 2 * at(0, 1) + at(1, 1) - at(-1, -1) - 2 * at(0, -1) - at(1, -1));
      const glm::u8vec3 level = glm::normalize(Vec3(fall * (relief / 8), 1)) * 127.5f + 128.0f;
      normals.at(x, y) = {level.x, level.y, level.z, 255};
    }
  });
  return normals;
}

class TextureMaker {
 public:
  TextureMaker(PictureReader read, int longest_side) : read_(read), longest_side_(longest_side) {}

  [[nodiscard]] Outcome make(const Request& request) && {
    std::optional<Image> image = request.is_packed() ? pack(request) : with_opacity(request);
    if (!image) return std::move(outcome_);
    if (request.is_normal_map && is_height_map(*image)) image = normals_from_heights(*image);
    if (request.backdrop) lay_over(*request.backdrop, *image);
    if (!request.opacity_picture.empty()) outcome_.alpha_mode = alpha_mode_of(*image);
    outcome_.texture = Texture(*image, request.space);
    return std::move(outcome_);
  }

 private:
  std::optional<Image> try_to_read(const std::string& name, ColorSpace space) {
    if (name.empty()) return std::nullopt;
    try {
      std::string remark;
      Image image = read_(name, remark);
      if (!remark.empty()) outcome_.warnings.push_back(remark);
      return fit_to_texture(std::move(image), space, longest_side_, fmt::format("\"{}\"", name),
                            outcome_.warnings);
    } catch (const Error& error) {
      outcome_.warnings.push_back(
          fmt::format("{}; the model is drawn without this texture", error.what()));
      return std::nullopt;
    }
  }

  /// From the other picture's alpha if it has any, and else from its green.
  std::optional<Image> with_opacity(const Request& request) {
    std::optional<Image> image = try_to_read(request.picture, request.space);
    if (request.opacity_picture == request.picture) return image;
    if (const auto opacity = try_to_read(request.opacity_picture, ColorSpace::linear)) {
      if (!image) image = white_picture(opacity->size);
      const int channel = std::ranges::any_of(opacity->pixels, is_translucent) ? 3 : 1;
      copy_channel(*opacity, channel, false, *image, &Pixel::alpha);
    }
    return image;
  }

  Image pack(const Request& request) {
    // The factor beside a map is usually 1, so what stands in for a lost one is matt plastic.
    const auto read = [&](const std::string& name, std::uint8_t plain) {
      const std::uint8_t level = name.empty() ? 255 : plain;
      return try_to_read(name, ColorSpace::linear)
          .value_or(Image{{1, 1}, {{level, level, level, level}}});
    };
    const Image roughness = read(request.roughness.name, 153);
    const Image metallic = read(request.metallic.name, 0);
    Image packed =
        white_picture((roughness.size.area() > metallic.size.area() ? roughness : metallic).size);
    copy_channel(roughness, request.roughness.channel, request.roughness.is_inverted, packed,
                 &Pixel::green);
    copy_channel(metallic, request.metallic.channel, false, packed, &Pixel::blue);
    return packed;
  }

  PictureReader read_;
  int longest_side_;
  Outcome outcome_;
};

std::optional<Request> request_of(const SourceMaterial& source, std::size_t slot) {
  Request request = {color_space_of(static_cast<MapSlot>(slot)), source.pictures[slot]};
  if (slot == base_color_slot) request.opacity_picture = source.opacity_picture;
  if (slot == base_color_slot && source.backdrop) {
    request.backdrop = {source.backdrop->red, source.backdrop->green, source.backdrop->blue};
  }
  request.is_normal_map = slot == normal_slot;
  if (slot == metallic_roughness_slot) {
    request.roughness = source.roughness_picture;
    request.metallic = source.metallic_picture;
  }
  if (request.picture.empty() && request.opacity_picture.empty() && !request.is_packed()) return {};
  return request;
}

void settle_factors(ModelData::Surface& surface, std::vector<std::string>& warnings) {
  Material& material = surface.material;
  // Exporters disagree on which end is opaque, and nobody means a thing not to show at all.
  if (material.opacity == 0) {
    warnings.push_back(fmt::format("the material \"{}\" is wholly transparent, and is drawn opaque",
                                   material.name));
    material.opacity = 1;
  }
  if (material.opacity < 1) material.alpha_mode = AlphaMode::blend;
  if (material.shininess < 1) material.specular_color = {0, 0, 0};
  for (const auto& [slot, color] :
       {std::pair(base_color_slot, &material.base_color), {emissive_slot, &material.emissive}}) {
    if (surface.textures[slot] && *color == Color()) *color = {1, 1, 1};
  }
}

}  // namespace

bool is_default_look(const ModelData& model, ModelData::OptionalIndex surface) {
  if (!surface) return true;
  const auto& [material, textures] = model.surfaces[*surface];
  return material == SourceMaterial().material && textures == ModelData::Surface().textures;
}

Color from_encoded(const Vec3& encoded) {
  const auto channel = [](float value) {
    return value > 0 ? linear_from_srgb(std::min(value, 1.0f)) : 0.0f;
  };
  return {channel(encoded.r), channel(encoded.g), channel(encoded.b)};
}

void decode_colors(std::span<Vec3> colors, bool are_integers) {
  float largest = 0;
  for (const Vec3& color : colors) largest = std::max({largest, color.r, color.g, color.b});
  constexpr float brightest_fraction = 4;  // Lighting that is baked in can pass 1.
  const float scale =
      largest > 256 ? 65535.0f : (are_integers || largest > brightest_fraction ? 255.0f : 1.0f);
  std::array<float, 256> of_byte{};
  for (std::size_t i = 0; scale == 255 && i < of_byte.size(); ++i) {
    of_byte[i] = linear_from_srgb(static_cast<float>(i) / 255);
  }
  parallel_for_in_chunks(colors.size(), 16384, [&](std::size_t i) {
    const Vec3 level = is_finite(colors[i]) ? glm::clamp(colors[i], 0.0f, scale) : Vec3(scale);
    const glm::uvec3 whole = level + 0.5f;
    colors[i] = scale == 255 ? Vec3(of_byte[whole.r], of_byte[whole.g], of_byte[whole.b])
                             : to_vector(from_encoded(level / scale));
  });
}

bool prefers_face_colors(std::span<const Vec3> of_vertices, std::span<const Vec3> of_faces) {
  const auto is_filler = [](std::span<const Vec3> colors) {
    return std::ranges::all_of(colors,
                               [&](const Vec3& color) { return color == Vec3(colors[0].r); });
  };
  return !of_faces.empty() && is_filler(of_vertices);
}

Image decode_named_picture(Bytes file, std::string_view name) {
  return with_place(fmt::format("\"{}\"", name),
                    [&] { return decode_picture(file, limits::decoded_side); });
}

void set_uv_transform(TextureMap& map, const Vec2& scale, const Vec2& offset, Angle rotation) {
  map.scale = scale;
  map.rotation = rotation;
  map.offset = {offset.x - std::sin(rotation.in_radians()) * scale.y,
                1 - std::cos(rotation.in_radians()) * scale.y - offset.y};
}

void add_surfaces(std::span<const SourceMaterial> sources, PictureReader read,
                  const LoadLimits& limits, ModelData& model) {
  std::vector<Request> requests;
  std::map<Request, std::size_t> numbers;
  for (const SourceMaterial& source : sources) {
    ModelData::Surface& surface = model.surfaces.emplace_back(ModelData::Surface{source.material});
    for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
      const std::optional<Request> request = request_of(source, slot);
      if (!request) continue;
      const auto [entry, is_new] = numbers.emplace(*request, requests.size());
      if (is_new) requests.push_back(*request);
      surface.textures[slot] = entry->second;
    }
  }
  std::vector<Outcome> outcomes(requests.size());
  TexelBudget budget(limits);
  parallel_step(requests.size(), 0.7, [&](std::size_t i) {
    outcomes[i] = TextureMaker(read, limits.picture_side).make(requests[i]);
    budget.spend(outcomes[i].texture);
  });

  std::vector<ModelData::OptionalIndex> textures;
  for (const Outcome& outcome : outcomes) {
    model.warnings.insert(model.warnings.end(), outcome.warnings.begin(), outcome.warnings.end());
    textures.push_back(outcome.texture ? std::optional(model.textures.size()) : std::nullopt);
    if (outcome.texture) model.textures.push_back(*outcome.texture);
  }
  for (ModelData::Surface& surface : model.surfaces) {
    if (const ModelData::OptionalIndex base = surface.textures[base_color_slot]) {
      surface.material.alpha_mode = outcomes[*base].alpha_mode;
    }
    renumber_textures(textures, surface);
    settle_factors(surface, model.warnings);
  }
}

}  // namespace spinney
