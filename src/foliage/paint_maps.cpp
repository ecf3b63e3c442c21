#include "foliage/paint_maps.hpp"

#include <algorithm>

#include "assets/cooked_texture.hpp"
#include "core/random.hpp"

namespace spinney {
namespace {

/// Nodes of higher levels average their paint down to as many texels as this one has. That is 8 for
/// each quad, and a quad is at most 12 pixels wide.
constexpr int last_exact_level = 2;

int steps_of(int level) { return PaintTile::side << std::min(level, last_exact_level); }

/// For each texel, the sum of the lattice's points that are nearest to it.
Raster<std::uint32_t> sum_layer(std::span<const PaintTile* const> tiles, std::size_t layer,
                                int level) {
  const int shift = std::max(level - last_exact_level, 0);
  const int half = (1 << shift) / 2;
  const int mask = (1 << level) - 1;
  // A shared edge would be summed twice.
  const int points = shift == 0 ? PaintTile::side + 1 : PaintTile::side;
  Raster<std::uint32_t> sums({steps_of(level) + 1, steps_of(level) + 1});
  for (const PaintTile* tile : tiles) {
    const std::vector<std::uint8_t>& plane = tile->planes[layer];
    if (plane.empty()) continue;
    const glm::ivec2 corner =
        glm::ivec2(tile->square.x & mask, tile->square.z & mask) * PaintTile::side + half;
    for (int z = 0; z < points; ++z) {
      for (int x = 0; x < points; ++x) {
        std::uint32_t& sum = sums.at((corner.x + x) >> shift, (corner.y + z) >> shift);
        sum = (shift == 0 ? 0 : sum) + plane[PaintTile::size.index(x, z)];
      }
    }
  }
  return sums;
}

std::optional<Texture> make_paint_map(std::span<const PaintTile* const> tiles, std::size_t number,
                                      int level) {
  constexpr std::array channels = {&Pixel::red, &Pixel::green, &Pixel::blue};
  const int steps = steps_of(level);
  const std::uint32_t width = 1u << std::max(level - last_exact_level, 0);
  const auto points_along = [&](int texel) { return texel % steps == 0 ? (width + 1) / 2 : width; };
  Image image;
  for (std::size_t layer = 3 * number;
       layer < std::min<std::size_t>(3 * number + 3, max_terrain_layers); ++layer) {
    const auto lacks_it = [&](const PaintTile* tile) { return tile->planes[layer].empty(); };
    if (std::ranges::all_of(tiles, lacks_it)) continue;
    const Raster<std::uint32_t> sums = sum_layer(tiles, layer, level);
    image.size = sums.size;
    image.pixels.resize(sums.size.area(), {0, 0, 0, 255});
    for (int z = 0; z <= steps; ++z) {
      for (int x = 0; x <= steps; ++x) {
        const std::uint32_t count = points_along(x) * points_along(z);
        image.at(x, z).*channels[layer % 3] =
            static_cast<std::uint8_t>((sums.at(x, z) + count / 2) / count);
      }
    }
  }
  return image.pixels.empty() ? std::nullopt : std::optional(Texture(image, ColorSpace::linear));
}

}  // namespace

void PaintMaps::refresh(const GroundPaint& paint, int level, Square node) {
  const std::vector<const PaintTile*> tiles = paint.tiles_in(level, node);
  std::uint64_t digest = 0;
  for (const PaintTile* tile : tiles) {
    digest = hash_of(digest, static_cast<std::int64_t>(tile->version)) | 1;
  }
  for (std::size_t i = 0; i < textures_.size() && digest != digest_; ++i) {
    textures_[i] = make_paint_map(tiles, i, level);
  }
  digest_ = digest;
  region_version_ = paint.version();
}

void PaintMaps::add_to(OwnMaterial& look, const TerrainPatch& patch) const {
  // The centres of the outer texels lie on the node's edges.
  const double width = patch.spacing * (cell_side << patch.level);
  const double steps = steps_of(patch.level);
  const double scale = steps / (steps + 1) / width;
  const GroundPoint corner = uv_origin_of(patch) + patch.node.area(width).min;
  for (std::size_t i = 0; i < textures_.size(); ++i) {
    const std::optional<Texture>& texture = textures_[i];
    if (!texture) continue;
    look.textures[first_paint_slot + i] = &CookedTexture::of(*texture);
    TextureMap& map = look.material.*map_fields[first_paint_slot + i].member;
    map.sampler.wrap_u = map.sampler.wrap_v = Wrap::clamp;
    // As the layers' pictures have, or a path would blur away ahead of someone who walks on it.
    map.sampler.anisotropy = (look.material.*map_fields[0].member).sampler.anisotropy;
    map.offset = 0.5 / (steps + 1) - corner * scale;
    map.scale = Vec2(static_cast<float>(scale));
  }
}

}  // namespace spinney
