#include "world/keys.hpp"

namespace spinney::world {
namespace {

constexpr Range any_range = {-INFINITY, INFINITY};
constexpr Range width_range = {1e-6, 1e9};

void add_keys(Keys keys, Habitat& habitat) {
  keys.add("height", habitat.height, any_range);
  keys.add("slope", habitat.slope, any_range);
}

}  // namespace

void add_keys(Keys keys, FieldLayout& layout) {
  keys.add("spacing", layout.spacing, {1e-3, 1e4});
  keys.add("region_size", layout.region_size, {32, 4096});
}

void add_keys(Keys keys, TerrainLayer& layer) {
  keys.add("color", layer.color);
  keys.add("roughness", layer.roughness, share_range);
  keys.add("tile", layer.tile, width_range);
  add_keys(keys, layer.habitat);
  keys.add("height_blend", layer.height_blend, width_range);
  keys.add("slope_blend", layer.slope_blend, width_range);
  keys.add("normal_scale", layer.normal_scale, {-100, 100});
  keys.add("automatic", layer.is_automatic);
  keys.add("name", layer.name);
}

void add_keys(Keys keys, Scatter& scatter) {
  keys.add("density", scatter.density, {0, 1000});
  keys.add("scale", scatter.scale, {0, 1e6});
  keys.add("spin", scatter.spin, {});
  keys.add("tilt", scatter.tilt, {});
  keys.add("alignment", scatter.alignment, share_range);
  keys.add("lift", scatter.lift, {-1e6, 1e6});
  add_keys(keys, scatter.habitat);
  keys.add("color", scatter.color);
  keys.add("color_variation", scatter.color_variation, share_range);
  keys.add("patch_size", scatter.patches.size, {0.01, 1e9});
  keys.add("patch_values", scatter.patches.values, share_range);
  keys.add("patch_seed", scatter.patches.seed);
  keys.add("seed", scatter.seed);
  keys.add("min_distance", scatter.min_distance, distance_range);
}

void add_keys(Keys keys, Disc& disc) {
  keys.add("center", disc.center, {});
  keys.add("radius", disc.radius, not_negative);
}

void add_keys(Keys keys, Rectangle& rectangle) {
  keys.add("min", rectangle.min, {});
  keys.add("max", rectangle.max, {});
}

std::optional<Rectangle> read_rectangle(const Toml& table) {
  Rectangle rectangle;
  add_keys(Keys(table), rectangle);
  if (!table["min"] && !table["max"]) return std::nullopt;
  static_cast<void>(table.required("min"));
  if (const Toml& max = table.required("max");
      glm::any(glm::lessThan(rectangle.max, rectangle.min))) {
    fail("{}: expected no less than min", max.place());
  }
  return rectangle;
}

std::optional<Area> read_area(const Toml& table) {
  Disc disc;
  add_keys(Keys(table), disc);
  const std::optional<Rectangle> rectangle = read_rectangle(table);
  if (!table["center"] && !table["radius"]) return rectangle;
  if (rectangle) fail("{}: give either min and max, or center and radius", table.place());
  static_cast<void>(table.required("radius"));
  return disc;
}

std::size_t layer_number(const Toml& value, std::size_t count) {
  const double number = value.is_number() ? value.number() : -1;
  if (!(number >= 0 && number < static_cast<double>(count) && number == std::floor(number))) {
    value.fail_expecting(fmt::format("a layer, whose numbers are from 0 to {}", count - 1));
  }
  return static_cast<std::size_t>(number);
}

}  // namespace spinney::world
