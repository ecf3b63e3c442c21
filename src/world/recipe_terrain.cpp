#include <algorithm>
#include <bit>

#include "assets/terrain_look.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"
#include "core/text.hpp"
#include "foliage/noise.hpp"
#include "spinney/engine/load.hpp"
#include "spinney/formats/load_image.hpp"
#include "world/recipe.hpp"

namespace spinney::world {
namespace {

struct TerrainPlan {
  FieldLayout layout{};
  Hills hills{};
  std::optional<glm::dvec2> size{};  ///< In metres.
  GroundPoint center{0};
  Length base{};
  std::filesystem::path picture{};
  bool states_height = false;
};

/// Bilinear, with the corner pixels on the corner vertices.
Raster<float> stretched(Raster<float> picture, Size size) {
  if (size == picture.size) return picture;
  const glm::ivec2 last(picture.size.width - 1, picture.size.height - 1);
  const glm::dvec2 step = glm::dvec2(last) / glm::dvec2(size.width - 1, size.height - 1);
  Raster<float> heights = {size, std::vector<float>(size.area())};
  for (int z = 0; z < size.height; ++z) {
    for (int x = 0; x < size.width; ++x) {
      const glm::dvec2 place = glm::dvec2(x, z) * step;
      const glm::ivec2 low = glm::min(glm::ivec2(place), last);
      const glm::ivec2 high = glm::min(low + 1, last);
      const Vec2 way = place - glm::dvec2(low);
      heights.at(x, z) =
          glm::mix(glm::mix(picture.at(low.x, low.y), picture.at(high.x, low.y), way.x),
                   glm::mix(picture.at(low.x, high.y), picture.at(high.x, high.y), way.x), way.y);
    }
  }
  return heights;
}

void make_terrain(const TerrainPlan& plan, std::uint64_t max_bytes, Growth& growth) {
  const double spacing = plan.layout.spacing.in_meters();
  Raster<float> heights = plan.picture.empty() ? Raster<float>() : load_gray_image(plan.picture);
  const glm::dvec2 natural = plan.picture.empty()
                                 ? glm::dvec2(1024)
                                 : glm::dvec2(heights.size.width, heights.size.height) - 1.0;
  const glm::dvec2 quads = glm::max(plan.size ? glm::round(*plan.size / spacing) : natural, 1.0);
  const glm::dvec2 first = glm::round(plan.center / spacing - quads / 2.0);
  if (std::max(quads.x, quads.y) >= limits::terrain_side) {
    fail(ErrorKind::limit,
         "it is {} by {} vertices, past the limit of {} a side: give a wider spacing", quads.x + 1,
         quads.y + 1, limits::terrain_side);
  }
  if (glm::length(first) > 1e9) fail("its center is too far from the origin");
  const Size size = {static_cast<int>(quads.x) + 1, static_cast<int>(quads.y) + 1};
  // It is held twice: whole, and in its regions.
  if (const std::uint64_t bytes = 2 * size.area() * sizeof(float); bytes > max_bytes) {
    fail(ErrorKind::limit,
         "its {} by {} vertices would take {} MiB, and {} MiB may be used: give a wider spacing",
         size.width, size.height, bytes >> 20, max_bytes >> 20);
  }
  heights = plan.picture.empty() ? make_hills(plan.hills, first, size, plan.layout.spacing)
                                 : stretched(std::move(heights), size);
  // A TIFF may hold fractions of white, or elevations.
  const auto is_fraction = [](float height) { return height >= 0 && height <= 1; };
  const bool are_meters =
      plan.picture.empty() ||
      (!plan.states_height && !std::ranges::all_of(heights.pixels, is_fraction));
  const double scale = are_meters ? 1 : plan.hills.height.in_meters();
  for (float& height : heights.pixels) {
    height = static_cast<float>(plan.base.in_meters() + scale * height);
  }
  growth.world.field = Field(plan.layout);
  growth.world.field.set_heights(first, heights);
  growth.terrain = {first * spacing, (first + quads) * spacing};
}

/// Noise that repeats without a seam. Its mean is `grain_mean`.
constexpr float grain_mean = 0.5f;

Texture make_grain(double contrast, std::uint32_t seed) {
  constexpr int side = 256;
  constexpr int period = 8;
  Image image = {{side, side}, {}};
  for (int i = 0; i < side * side; ++i) {
    const glm::dvec2 place = glm::dvec2(glm::ivec2(i % side, i / side)) * (1.0 * period / side);
    const double noise = fractal_at(seed, place + 0.5 * period / side, 5, 0.85, period);
    const std::uint8_t level = srgb_level(
        grain_mean * static_cast<float>(glm::clamp(1 + 1.6 * contrast * noise, 0.0, 2.0)));
    image.pixels.push_back({level, level, level, 255});
  }
  return Texture(image);
}

TerrainLayer read_layer(const Toml& table, const Recipe& recipe, std::size_t number) {
  const auto picture = [&](const Toml& name, ColorSpace space) -> std::optional<Texture> {
    if (!name) return std::nullopt;
    const std::filesystem::path path = recipe.path_of(name);
    return with_place(name.place(), [&] { return load_texture(path, space); });
  };
  TerrainLayer layer;
  const Toml& name = table["texture"];
  if (name) layer.color = {1, 1, 1};
  add_keys(Keys(table), layer);
  double grain = 0;
  Keys(table).add("grain", grain, share_range);
  if (name && grain > 0) fail("{}: give either this or a grain", name.place());
  layer.texture = picture(name, ColorSpace::srgb);
  layer.normal_map = picture(table["normal_map"], ColorSpace::linear);
  layer.roughness_map = picture(table["roughness_map"], ColorSpace::linear);
  if (grain > 0) {
    layer.texture = make_grain(grain, recipe.seed_for("layer", number + 1));
    layer.color = to_color(to_vector(layer.color) / grain_mean);
  }
  return layer;
}

}  // namespace

Step read_terrain(const Toml& table, const Recipe& recipe) {
  if (!table) return [](Growth&) {};
  TerrainPlan plan = {.hills = {.seed = recipe.seed}};
  Keys keys(table);
  add_keys(keys, plan.layout);
  if (!std::has_single_bit(static_cast<unsigned>(plan.layout.region_size))) {
    table["region_size"].fail_expecting("a power of two");
  }
  if (const Toml& size = table["size"]) {
    glm::dvec2 sides(0);
    size.is_array() ? keys.add("size", sides, {1e-3, 1e9}) : keys.add("size", sides.x, {1e-3, 1e9});
    plan.size = size.is_array() ? sides : glm::dvec2(sides.x);
  }
  keys.add("center", plan.center, {});
  keys.add("base", plan.base, {-1e6, 1e6});
  keys.add("height", plan.hills.height, {0, 1e6});
  keys.add("feature_size", plan.hills.feature_size, {0.01, 1e9});
  keys.add("ridges", plan.hills.ridges, share_range);
  keys.add("seed", plan.hills.seed);
  if (const Toml& picture = table["picture"]) plan.picture = recipe.path_of(picture);
  const std::string ending = to_lower(plan.picture.extension().string());
  plan.states_height = static_cast<bool>(table["height"]);
  if (!plan.states_height && (ending == ".pfm" || ending == ".exr" || ending == ".hdr")) {
    plan.hills.height = 1_m;
  }
  return [plan, max_bytes = recipe.max_bytes(),
          place = (table["picture"] ? table["picture"] : table).place()](Growth& growth) {
    with_place(place, [&] { make_terrain(plan, max_bytes, growth); });
  };
}

Step read_layers(const Toml& root, Recipe& recipe) {
  const Toml& tables = root["layer"];
  std::vector<TerrainLayer> layers;
  for (const Toml& table : tables.items()) {
    if (layers.size() == max_terrain_layers) {
      fail("{}: there can be at most {} layers", table.place(), layers.size());
    }
    layers.push_back(read_layer(table, recipe, layers.size()));
    const std::string& name = layers.back().name;
    if (!name.empty() && std::ranges::count(recipe.layer_names, name) > 0) {
      fail("{}: an earlier layer has this name", table["name"].place());
    }
    recipe.layer_names.push_back(name);
  }
  if (layers.empty()) layers.push_back({.color = {0.11f, 0.15f, 0.04f}});
  recipe.layer_names.resize(layers.size());

  std::vector<Step> paints;
  std::set<std::size_t> painted;
  for (const Toml& table : root["paint"].items()) {
    paints.push_back(read_paint(table, recipe, painted));
  }
  // Otherwise the layer of a path would cover all of the ground.
  painted.erase(0);
  for (const std::size_t layer : painted) {
    const Toml& table = tables.items()[layer];
    if (!table["automatic"] && !table["height"] && !table["slope"]) {
      layers[layer].is_automatic = false;
    }
  }
  return [layers, paints, place = tables.place()](Growth& growth) {
    with_place(place, [&] { growth.world.field.set_layers(layers); });
    for (const Step& paint : paints) paint(growth);
  };
}

}  // namespace spinney::world
