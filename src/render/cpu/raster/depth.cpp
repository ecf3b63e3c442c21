// Occlusion tests against the tile, with one coarse level above the samples: Greene, Kass and
// Miller, "Hierarchical Z-Buffer Visibility", 1993.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/depth.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include <limits>
#include "render/cpu/raster/raster-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Whether any sample of one plane, in the part of `pixels` inside one block, is `nearest` or
/// farther.
HWY_INLINE bool has_open_sample(const float* plane, const Rect& pixels, int block_x, int block_y,
                                Float nearest) {
  const int left = block_x * block_side;
  const int first_row = std::max(pixels.top, block_y * block_side);
  const int rows = std::min(pixels.bottom, block_y * block_side + block_side - 1) - first_row + 1;
  if (rows <= 0) return false;
  for (int x = left; x < left + block_side; x += int{lanes}) {
    const float* depths = plane + pixel_at(x, first_row);
    Float farthest = load(depths);
    for (int row = 1; row < rows; ++row) farthest = hn::Min(farthest, load(depths += block_side));
    const Int columns = splat(x) + lane_numbers();
    const IntMask is_outside = hn::Or(columns<splat(pixels.left), columns> splat(pixels.right));
    if (any(hn::AndNot(for_floats(is_outside), farthest <= nearest))) return true;
  }
  return false;
}

/// A bit for each block that the rectangle touches, unless all of the block is known to be nearer.
HWY_INLINE std::uint64_t open_blocks(const Tile& tile, const Rect& rect, float nearest) {
  if (rect.empty()) return 0;
  constexpr int bits = subpixel_bits + 3;
  const std::uint64_t columns = (2u << (rect.right >> bits)) - (1u << (rect.left >> bits));
  const std::uint64_t rows = ~std::uint64_t{0} >> (56 - 8 * (rect.bottom >> bits)) &
                             ~std::uint64_t{0} << 8 * (rect.top >> bits);
  std::uint64_t open = 0;
  for (std::size_t block = 0; block < tile_blocks; block += lanes) {
    open |= std::uint64_t{bits_of(for_ints(load(&tile.farthest[block]) <= splat(nearest)))}
            << block;
  }
  return open & rows & columns * 0x0101010101010101;
}

/// Calls `visit` with each sample's kept distance, and its address in the tile.
template <class Visit>
void for_each_kept_sample(const Tile& tile, const Visit& visit) {
  const Target& target = tile.setup->pass->target;
  const Rect pixels = tile.pixels();
  for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
    for (int y = pixels.top; y <= pixels.bottom; ++y) {
      float* row = &target.kept.distances[sample * target.kept.plane_length + target.index(0, y)];
      for (int x = pixels.left; x <= pixels.right; ++x) {
        visit(row[x], sample * plane_stride + pixel_at(x, y));
      }
    }
  }
}

}  // namespace

void load_depth(Tile& tile) {
  const Projection& projection = tile.setup->projection;
  for_each_kept_sample(tile, [&](float distance, std::size_t address) {
    float depth = projection.is_orthographic ? -distance : 1 / std::max(distance, 1e-30f);
    // Back by more than the two divisions can have moved it, so that this pass wins a tie.
    depth -= std::abs(depth) * 0x1p-21f + std::numeric_limits<float>::min();
    tile.depths[address] = std::max(depth, projection.far_depth);
  });
  tile.stale_blocks = ~std::uint64_t{0};
}

void store_depth(const Tile& tile) {
  const bool was_loaded = tile.setup->pass->target.kept.loads_depth;
  for_each_kept_sample(tile, [&](float& distance, std::size_t address) {
    if (tile.ids[address] != 0) {
      distance = tile.setup->projection.distance_at(tile.depths[address]);
    } else if (!was_loaded) {
      distance = std::numeric_limits<float>::infinity();
    }
  });
}

void write_shadow_depths(const Tile& tile) {
  const Rect pixels = tile.pixels();
  const int width = pixels.right - pixels.left + 1;
  const Float nothing = splat(-std::numeric_limits<float>::infinity());
  for (int y = pixels.top; y <= pixels.bottom; ++y) {
    std::array<float, tile_side> row;
    for (int x = 0; x < width; x += int{lanes}) {
      const Float depth = load(&tile.depths[pixel_at(x, y)]);
      store(hn::IfThenElse(depth > splat(tile.setup->projection.far_depth), depth, nothing),
            row.data() + x);
    }
    std::copy_n(row.data(), width,
                &tile.setup->shadow_depths[tile.setup->pass->target.size.index(pixels.left, y)]);
  }
}

void clear_visibility(Tile& tile) {
  const float far = tile.setup->projection.far_depth;
  for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
    for (std::size_t i = sample * plane_stride; i < sample * plane_stride + tile_pixels;
         i += lanes) {
      store(splat(far), &tile.depths[i]);
      store(splat(0), &tile.ids[i]);
    }
  }
  tile.farthest.fill(far);
  tile.stale_blocks = 0;
}

void refresh_farthest(Tile& tile, std::size_t block) {
  const std::uint64_t bit = std::uint64_t{1} << block;
  if ((tile.stale_blocks & bit) == 0) return;
  tile.stale_blocks &= ~bit;
  const float* depths = &tile.depths[block * block_pixels];
  Float farthest = load(depths);
  for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
    for (std::size_t i = 0; i < block_pixels; i += lanes) {
      farthest = hn::Min(farthest, load(depths + sample * plane_stride + i));
    }
  }
  tile.farthest[block] = hn::GetLane(hn::MinOfLanes(floats, farthest));
}

// Blocks alone would hide nothing along a skyline, where every block holds some sky and most of a
// landscape's instances are. So a block that cannot decide is asked sample by sample.
bool is_hidden(Tile& tile, const ScreenBounds& bounds) {
  if (!tile.setup->culls) return false;
  const Rect rect = bounds.rect.within(tile.rect).relative_to(tile.rect);
  const bool is_large =
      std::min(rect.right - rect.left, rect.bottom - rect.top) >= block_side * subpixels;
  for (std::uint64_t open = open_blocks(tile, rect, bounds.nearest); open != 0; open &= open - 1) {
    const int block = std::countr_zero(open);
    for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
      if (has_open_sample(&tile.depths[sample * plane_stride],
                          rect.pixels(tile.setup->samples[sample]), block % 8, block / 8,
                          splat(bounds.nearest))) {
        return false;
      }
    }
    // The block is likely to hide more, and can then say so at once.
    if (is_large) refresh_farthest(tile, static_cast<std::size_t>(block));
  }
  return true;
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
