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

/// From 0 to `last`.
HWY_INLINE FloatMask is_within(Int value, Int last) {
  return for_floats((value | (last - value)) > splat(-1));
}

/// Whether any sample, in the part of `rect` inside one block, is `nearest` or farther.
template <std::size_t Samples>
HWY_INLINE bool has_open_sample(const Tile& tile, const Rect& rect, int block, float nearest) {
  const int left = block % 8 * block_side;
  const int top = block / 8 * block_side;
  const int first_row = std::max(rect.top >> subpixel_bits, top) & -vector_rows;
  const int last_row = std::min(rect.bottom >> subpixel_bits, top + block_side - 1);
  const Int width = splat(rect.right - rect.left);
  const Int height = splat(rect.bottom - rect.top);
  FloatMask is_open = hn::FirstN(floats, 0);
  for (int x = left; x < left + block_side; x += vector_columns) {
    std::array<Float, Samples> farthest;
    farthest.fill(splat(std::numeric_limits<float>::infinity()));
    for (int y = first_row; y <= last_row; y += vector_rows) {
      const Int down = hn::ShiftLeft<subpixel_bits>(lane_rows()) + splat(y * subpixels - rect.top);
      HWY_UNROLL(4)
      for (std::size_t i = 0; i < Samples; ++i) {
        const Int place = down + splat(sample_positions(Samples)[i].y);
        farthest[i] = hn::IfThenElse(
            is_within(place, height),
            hn::Min(farthest[i], load(&tile.depths[i * plane_stride + pixel_at(x, y)])),
            farthest[i]);
      }
    }
    const Int across =
        hn::ShiftLeft<subpixel_bits>(lane_columns()) + splat(x * subpixels - rect.left);
    HWY_UNROLL(4)
    for (std::size_t i = 0; i < Samples; ++i) {
      const Int place = across + splat(sample_positions(Samples)[i].x);
      is_open = hn::Or(is_open, hn::And(is_within(place, width), farthest[i] <= splat(nearest)));
    }
  }
  return any(is_open);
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
      const Float depth = load_along_row(&tile.depths[pixel_at(x, y)]);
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
    if (tile.setup->samples.size() == 1 ? has_open_sample<1>(tile, rect, block, bounds.nearest)
                                        : has_open_sample<4>(tile, rect, block, bounds.nearest)) {
      return false;
    }
    // The block is likely to hide more, and can then say so at once.
    if (is_large) refresh_farthest(tile, static_cast<std::size_t>(block));
  }
  return true;
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
