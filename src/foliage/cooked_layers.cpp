#include "foliage/cooked_layers.hpp"

#include "assets/cooked_texture.hpp"
#include "core/fail.hpp"
#include "core/srgb.hpp"

namespace spinney {

CookedLayers::CookedLayers(std::vector<TerrainLayer> source) : given(std::move(source)) {
  if (given.empty() || given.size() > max_terrain_layers) {
    fail("there are {} layers, but must be from 1 to {}", given.size(), max_terrain_layers);
  }
  for (const TerrainLayer& layer : given) {
    const auto [height, slope] = layer.habitat;
    const auto is_width = [](double width) { return width >= 1e-8 && width <= 1e9; };
    if (!is_valid(layer.color) || !(layer.roughness >= 0 && layer.roughness <= 1) ||
        !is_width(layer.tile.in_meters()) || !is_width(layer.height_blend.in_meters()) ||
        !is_width(layer.slope_blend.in_radians()) ||
        !(height.min <= height.max && slope.min <= slope.max)) {
      fail("layer {} has a value out of range", blends.size());
    }
    (look.material.*map_fields[blends.size()].member).scale =
        Vec2(static_cast<float>(1 / layer.tile.in_meters()));
    if (layer.texture) look.textures[blends.size()] = &CookedTexture::of(*layer.texture);
    const bool has_height_edge =
        !blends.empty() && (height.min > Habitat().height.min || height.max < Habitat().height.max);
    if (has_height_edge && (raggedness == 0 || layer.height_blend.in_meters() < raggedness)) {
      raggedness = layer.height_blend.in_meters();
    }
    // Level ground and a cliff are no edges, so the layer does not fade toward them.
    blends.push_back({to_vector(layer.color),
                      layer.roughness,
                      {height.min.in_meters(), slope.min > 0_deg ? slope.min.in_radians() : -1e9},
                      {height.max.in_meters(), slope.max < 90_deg ? slope.max.in_radians() : 1e9},
                      {1 / layer.height_blend.in_meters(), 1 / layer.slope_blend.in_radians()}});
  }
}

}  // namespace spinney
