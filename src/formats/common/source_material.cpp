#include "formats/common/source_material.hpp"

#include <algorithm>
#include <map>

#include "core/fail.hpp"
#include "core/srgb.hpp"
#include "formats/common/budget.hpp"
#include "formats/common/texture_outcome.hpp"

namespace spinney {
namespace {

struct Request {
  std::string picture;
  std::string opacity_picture;
  bool is_normal_map = false;

  auto operator<=>(const Request&) const = default;
};

struct Outcome {
  std::optional<Texture> texture;
  AlphaMode alpha_mode = AlphaMode::opaque;
  std::vector<std::string> warnings;
};

bool is_translucent(Pixel pixel) { return pixel.alpha != 255; }

/// From the other picture's alpha if it has any, and else from its green.
void take_opacity(const Image& from, Image& to) {
  const bool has_alpha = std::ranges::any_of(from.pixels, is_translucent);
  for (int y = 0; y < to.size.height; ++y) {
    for (int x = 0; x < to.size.width; ++x) {
      const Pixel pixel =
          from.at(x * from.size.width / to.size.width, y * from.size.height / to.size.height);
      to.at(x, y).alpha = has_alpha ? pixel.alpha : pixel.green;
    }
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
  const auto points_out = [](Pixel pixel) { return pixel.blue > pixel.red + 16; };
  return 2 * std::ranges::count_if(image.pixels, points_out) < std::ssize(image.pixels);
}

Outcome make_texture(const Request& request, PictureReader read, int longest_side) {
  Outcome outcome;
  const ColorSpace space = request.is_normal_map ? ColorSpace::linear : ColorSpace::srgb;
  const auto try_to_read = [&](const std::string& name) -> std::optional<Image> {
    if (name.empty()) return std::nullopt;
    try {
      std::string remark;
      Image image = read(name, remark);
      if (!remark.empty()) outcome.warnings.push_back(remark);
      return fit_to_texture(std::move(image), name == request.picture ? space : ColorSpace::linear,
                            longest_side, fmt::format("\"{}\"", name), outcome.warnings);
    } catch (const Error& error) {
      outcome.warnings.push_back(
          fmt::format("{}; the model is drawn without this texture", error.what()));
      return std::nullopt;
    }
  };
  std::optional<Image> image = try_to_read(request.picture);
  if (request.opacity_picture != request.picture) {
    if (const std::optional<Image> opacity = try_to_read(request.opacity_picture)) {
      if (!image) image = {opacity->size, {opacity->pixels.size(), {255, 255, 255, 255}}};
      take_opacity(*opacity, *image);
    }
  }
  if (!image) return outcome;
  if (request.is_normal_map && is_height_map(*image)) {
    outcome.warnings.push_back(
        fmt::format("\"{}\" is a height map, which is left out", request.picture));
    return outcome;
  }
  if (!request.opacity_picture.empty()) outcome.alpha_mode = alpha_mode_of(*image);
  outcome.texture = Texture(*image, space);
  return outcome;
}

Request request_of(const SourceMaterial& source, std::size_t slot) {
  return {source.pictures[slot], slot == base_color_slot ? source.opacity_picture : "",
          slot == normal_slot};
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

Color from_encoded(const Vec3& encoded) {
  const auto channel = [](float value) {
    return value > 0 ? linear_from_srgb(std::min(value, 1.0f)) : 0.0f;
  };
  return {channel(encoded.r), channel(encoded.g), channel(encoded.b)};
}

void set_uv_transform(TextureMap& map, const Vec2& scale, const Vec2& offset) {
  map.scale = scale;
  map.offset = {offset.x, 1 - scale.y - offset.y};
}

void add_surfaces(std::span<const SourceMaterial> sources, PictureReader read,
                  const LoadLimits& limits, ModelData& model) {
  std::vector<Request> requests;
  std::map<Request, std::size_t> numbers;
  for (const SourceMaterial& source : sources) {
    ModelData::Surface& surface = model.surfaces.emplace_back(ModelData::Surface{source.material});
    for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
      const Request request = request_of(source, slot);
      if (request.picture.empty() && request.opacity_picture.empty()) continue;
      const auto [entry, is_new] = numbers.emplace(request, requests.size());
      if (is_new) requests.push_back(request);
      surface.textures[slot] = entry->second;
    }
  }
  std::vector<Outcome> outcomes(requests.size());
  TexelBudget budget(limits);
  parallel_step(requests.size(), 0.7, [&](std::size_t i) {
    outcomes[i] = make_texture(requests[i], read, limits.picture_side);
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
    for (ModelData::OptionalIndex& texture : surface.textures) {
      if (texture) texture = textures[*texture];
    }
    settle_factors(surface, model.warnings);
  }
}

}  // namespace spinney
