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
}

void add_keys(Keys keys, Rectangle& rectangle) {
  keys.add("min", rectangle.min, {});
  keys.add("max", rectangle.max, {});
}

}  // namespace spinney::world
