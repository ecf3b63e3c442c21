#include "foliage/cooked_layers.hpp"

#include "assets/cooked_texture.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"

namespace spinney {
namespace {

constexpr int ground_anisotropy = 4;

/// Bilinear, in a picture that repeats. `place` is from 0 to 1.
Vec2 red_and_green_at(const Image& image, const Vec2& place) {
  const glm::ivec2 size(image.size.width, image.size.height);
  const Vec2 at = place * Vec2(size) - 0.5f;
  const glm::ivec2 first = glm::floor(at);
  const Vec2 way = at - Vec2(first);
  const auto texel = [&](int x, int y) {
    const Pixel pixel = image.at((first.x + x + size.x) % size.x, (first.y + y + size.y) % size.y);
    return Vec2(pixel.red, pixel.green);
  };
  return glm::mix(glm::mix(texel(0, 0), texel(1, 0), way.x),
                  glm::mix(texel(0, 1), texel(1, 1), way.x), way.y);
}

/// One texture for both maps, since a shader has too few samplers for three a layer.
Texture pack_finish(const TerrainLayer& layer) {
  const Image plain = {{1, 1}, {{255, 255, 255, 255}}};
  const Image normals = layer.normal_map ? layer.normal_map->to_image() : plain;
  const Image roughnesses = layer.roughness_map ? layer.roughness_map->to_image() : plain;
  Image packed(normals.size.area() > roughnesses.size.area() ? normals.size : roughnesses.size);
  const Vec2 size(packed.size.width, packed.size.height);
  parallel_for_in_chunks(static_cast<std::size_t>(packed.size.height), 64, [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < packed.size.width; ++x) {
      const Vec2 place = (Vec2(x, y) + 0.5f) / size;
      const glm::u8vec3 levels =
          Vec3(red_and_green_at(normals, place), red_and_green_at(roughnesses, place).y) + 0.5f;
      packed.at(x, y) = {levels.x, levels.y, levels.z, 255};
    }
  });
  return Texture(packed, ColorSpace::linear);
}

bool is_in_range(const TerrainLayer& layer) {
  const auto [height, slope] = layer.habitat;
  const auto is_width = [](double width) { return width >= 1e-8 && width <= 1e9; };
  return is_valid(layer.color) && layer.roughness >= 0 && layer.roughness <= 1 &&
         std::abs(layer.normal_scale) <= 100 && is_width(layer.tile.in_meters()) &&
         is_width(layer.height_blend.in_meters()) && is_width(layer.slope_blend.in_radians()) &&
         height.min <= height.max && slope.min <= slope.max;
}

TerrainBlend blend_of(const TerrainLayer& layer) {
  const auto [height, slope] = layer.habitat;
  // Level ground and a cliff are no edges, so the layer does not fade toward them.
  TerrainBlend blend = {to_vector(layer.color),
                        layer.roughness,
                        {height.min.in_meters(), slope.min > 0_deg ? slope.min.in_radians() : -1e9},
                        {height.max.in_meters(), slope.max < 90_deg ? slope.max.in_radians() : 1e9},
                        {1 / layer.height_blend.in_meters(), 1 / layer.slope_blend.in_radians()},
                        layer.normal_map ? layer.normal_scale : 0};
  if (!layer.is_automatic) blend.min = Vec2(1e20f);
  return blend;
}

}  // namespace

CookedLayers::CookedLayers(std::vector<TerrainLayer> source) : given(std::move(source)) {
  if (given.empty() || given.size() > max_terrain_layers) {
    fail("there are {} layers, but must be from 1 to {}", given.size(), max_terrain_layers);
  }
  for (const TerrainLayer& layer : given) {
    const std::size_t number = blends.size();
    if (!is_in_range(layer)) fail("layer {} has a value out of range", number);
    for (const std::size_t slot : {number, first_finish_slot + number}) {
      TextureMap& map = look.material.*map_fields[slot].member;
      map.scale = Vec2(static_cast<float>(1 / layer.tile.in_meters()));
      map.sampler.anisotropy = ground_anisotropy;
    }
    if (const std::optional<Texture>& texture = layer.texture) {
      look.textures[number] = &CookedTexture::of(*texture);
    }
    if (layer.normal_map || layer.roughness_map) {
      look.textures[first_finish_slot + number] =
          &CookedTexture::of(finishes.emplace_back(pack_finish(layer)));
    }
    const Between<Length> height = layer.habitat.height;
    const bool has_height_edge =
        number > 0 && layer.is_automatic &&
        (height.min > Habitat().height.min || height.max < Habitat().height.max);
    if (has_height_edge && (raggedness == 0 || layer.height_blend.in_meters() < raggedness)) {
      raggedness = layer.height_blend.in_meters();
    }
    blends.push_back(blend_of(layer));
  }
}

}  // namespace spinney
