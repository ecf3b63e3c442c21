// Gathers shaded fragments into pixels, and writes those to the target. Samples are tone mapped
// before they are averaged, so an edge against a bright surface is as smooth as any other.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/resolve.cpp"
#include <hwy/foreach_target.h>

#include "core/srgb.hpp"
#include "render/cpu/shade/shade-inl.hpp"
#include "render/cpu/shade/tone-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Rounds to a multiple of 2⁻²⁰. Sums of four such are exact, so they are the same in any order.
HWY_INLINE Float on_grid(Float value) { return (value + splat(8.0f)) - splat(8.0f); }

HWY_INLINE Float4 on_grid(const Float3& color, Float alpha) {
  return {{on_grid(color.x), on_grid(color.y), on_grid(color.z)}, on_grid(alpha)};
}

HWY_INLINE Float covered_samples(Int place) {
  const Int pairs = (hn::ShiftRight<coverage_shift>(place) & splat(5)) +
                    (hn::ShiftRight<coverage_shift + 1>(place) & splat(5));
  return to_float((pairs & splat(3)) + hn::ShiftRight<2>(pairs));
}

HWY_INLINE Float3 straightened(const Float4& premultiplied) {
  return premultiplied.xyz * (splat(1.0f) / hn::Max(premultiplied.w, splat(1e-20f)));
}

/// Some pixels of one sample's plane, tone mapped and premultiplied.
HWY_INLINE Float4 shown_at(const Tile& tile, std::size_t address) {
  const Pass& pass = *tile.setup->pass;
  const Float4 radiance = load_rows_along_row(&tile.radiances[address]);
  const Float fog = pass.fog ? load_along_row(&tile.fog_shares[address]) : splat(0.0f);
  Float clear = hn::Max(radiance.w - fog, splat(0.0f));
  if (pass.adds_light) clear = hn::Min(clear + load_along_row(&tile.glows[address]), splat(1.0f));
  Float3 color = tone_mapped(pass.look, straightened({radiance.xyz, clear})) * clear;
  if (pass.fog) color = color + splat(to_vector(pass.fog->color)) * fog;
  return on_grid(color, radiance.w);
}

/// The sum of some pixels' samples, tone mapped and premultiplied.
HWY_INLINE Float4 sum_at(const Tile& tile, std::size_t pixel) {
  if (!tile.blends) return load_rows_along_row(&tile.sums[pixel]);
  Float4 total = splat(Vec4(0));
  for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
    const Float4 shown = shown_at(tile, sample * plane_stride + pixel);
    total = {total.xyz + shown.xyz, total.w + shown.w};
  }
  return total;
}

using Row = std::array<Vec4, tile_side>;

/// Lays one row of the tile over the target's samples, or over the background where those are
/// cleared, and sums the results.
void lay_over_target(const Tile& tile, int y, const Color* backdrop, Row& sums) {
  const Target& target = tile.setup->pass->target;
  const Rect pixels = tile.pixels();
  const int width = pixels.right - pixels.left + 1;
  sums.fill(Vec4(0));
  for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
    Vec4* kept =
        &target.kept.colors[sample * target.kept.plane_length + target.index(pixels.left, y)];
    Row row;
    row.fill(backdrop != nullptr ? Vec4(to_vector(*backdrop), 1) : Vec4(0));
    if (target.kept.loads_color) std::copy_n(kept, width, row.data());
    for (int x = 0; x < width; x += int{lanes}) {
      const Float4 shown = shown_at(tile, sample * plane_stride + pixel_at(x, y));
      const Float4 behind = load_rows(static_cast<const Vec4*>(row.data() + x));
      const Float through = splat(1.0f) - shown.w;
      store_rows({shown.xyz + behind.xyz * through, shown.w + behind.w * through}, row.data() + x);
    }
    for (std::size_t x = 0; x < row.size(); ++x) sums[x] += row[x];
    if (target.kept.stores) std::copy_n(row.data(), width, kept);
  }
}

/// Eight-bit RGBA with straight alpha, from a premultiplied colour over the pass's background.
HWY_INLINE Int encoded(const Float4& color, const Color* backdrop) {
  const Float one = splat(1.0f);
  // Added light has no alpha of its own, and straight alpha cannot say that.
  const Float cover =
      hn::Min(hn::Max(hn::Max(color.xyz.x, color.xyz.y), hn::Max(color.xyz.z, color.w)), one);
  const Float3 shown = backdrop != nullptr ? mul_add(splat(to_vector(*backdrop)),
                                                     all_three(one - color.w), color.xyz)
                                           : straightened({color.xyz, cover});
  const Int alpha = backdrop != nullptr ? splat(255) : to_int(cover * splat(255.0f));
  const Float3 linear = {saturate(shown.x), saturate(shown.y), saturate(shown.z)};
  const Int channels = srgb_channels(linear, fourth_roots(linear));
  return hn::IfThenElseZero(alpha > splat(0), channels | hn::ShiftLeft<24>(alpha));
}

void clear(std::span<Vec4> colors) {
  std::memset(static_cast<void*>(colors.data()), 0, colors.size_bytes());
}

HWY_INLINE bool covers_whole_pixels(const Tile& tile, const Fragments& fragments, Run run) {
  Int common = splat(-1);
  for (std::size_t i = 0; i < run.size(); ++i) common = common & load(fragments.places + i * lanes);
  return !any(hn::ShiftRight<coverage_shift>(common) !=
              splat((1 << tile.setup->samples.size()) - 1));
}

/// With the same bytes as their sums would give. The roots are a long chain, so they have a loop of
/// their own.
HWY_INLINE void finish_pixels(Tile& tile, const Fragments& fragments, std::span<Float3> colors) {
  for (Float3& color : colors) {
    color = {on_grid(color.x), on_grid(color.y), on_grid(color.z)};
    color = {saturate(color.x), saturate(color.y), saturate(color.z)};
  }
  std::array<Float3, max_packets> roots;
  for (std::size_t i = 0; i < colors.size(); ++i) roots[i] = fourth_roots(colors[i]);
  std::array<std::uint32_t, shading_run> pixels;
  for (std::size_t i = 0; i < colors.size(); ++i) {
    store(srgb_channels(colors[i], roots[i]) | splat(255u << 24), &pixels[i * lanes]);
  }
  for (std::size_t first = 0; first < fragments.count; first += lanes) {
    const std::uint32_t* places = fragments.places + first;
    if (!any(load(places) != splat(places[0]) + lane_numbers())) {
      store(load(&pixels[first]), &tile.whole_pixels[places[0] & pixel_mask]);
      continue;
    }
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      tile.whole_pixels[places[lane] & pixel_mask] = pixels[first + lane];
    }
  }
}

HWY_INLINE void add_to_sums(Tile& tile, const Fragments& fragments,
                            std::span<const Float3> colors) {
  if (!std::exchange(tile.has_sums, true)) clear(tile.sums);
  std::array<Vec4, shading_run> rows;
  for (std::size_t i = 0; i < colors.size(); ++i) {
    const Float weight = covered_samples(load(fragments.places + i * lanes));
    store_rows({on_grid(colors[i], weight).xyz * weight, weight}, &rows[i * lanes]);
  }
  for (std::size_t i = 0; i < fragments.count; ++i) {
    tile.sums[fragments.places[i] & pixel_mask] += Vec4(rows[i]);
  }
}

/// Premultiplied, as radiance.
Vec4 radiance_behind(const Look& look) {
  const Color* backdrop = std::get_if<Color>(&look.background);
  return backdrop != nullptr ? Vec4(to_vector(*backdrop) * look.white(), 1) : Vec4(0);
}

}  // namespace

void clear_color(Tile& tile) {
  tile.has_sums = false;
  if (!tile.blends) {
    tile.whole_pixels.fill(0);
    return;
  }
  clear(std::span(tile.radiances).first(tile.setup->samples.size() * plane_stride));
  if (tile.setup->pass->fog) tile.fog_shares.fill(0);
  if (tile.setup->pass->adds_light) tile.glows.fill(0);
}

void load_traced_pixels(Tile& tile) {
  const Pass& pass = *tile.setup->pass;
  const Rect pixels = tile.pixels();
  for (int y = pixels.top; y <= pixels.bottom; ++y) {
    for (int x = pixels.left; x <= pixels.right; ++x) {
      const TracedPixel& traced = pass.traced_pixels[pass.target.size.index(x, y)];
      for (std::size_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
        tile.radiances[sample * plane_stride + pixel_at(x, y)] = traced.radiance;
        tile.fog_shares[sample * plane_stride + pixel_at(x, y)] = traced.fog_share;
      }
    }
  }
}

void add_to_pixels(Tile& tile, const Fragments& fragments, Run run) {
  const Pass& pass = *tile.setup->pass;
  std::array<Float3, max_packets> storage;
  const std::span colors(storage.data(), run.size());
  for (std::size_t i = 0; i < run.size(); ++i) {
    colors[i] = tone_mapped(pass.look, run[i].radiance);
    if (!pass.fog) continue;
    colors[i] =
        colors[i] * (splat(1.0f) - run[i].fog) + splat(to_vector(pass.fog->color)) * run[i].fog;
  }
  if (covers_whole_pixels(tile, fragments, run)) {
    finish_pixels(tile, fragments, colors);
  } else {
    add_to_sums(tile, fragments, colors);
  }
}

void resolve(Tile& tile) {
  const Target& target = tile.setup->pass->target;
  const Color* backdrop = std::get_if<Color>(&tile.setup->pass->look.background);
  const Float share = splat(1 / static_cast<float>(target.samples));
  const Rect pixels = tile.pixels();
  const int width = pixels.right - pixels.left + 1;
  const bool is_kept = target.kept.loads_color || target.kept.stores;
  const Int background = encoded(splat(Vec4(0)), backdrop);
  Row sums;
  for (int y = pixels.top; y <= pixels.bottom; ++y) {
    if (is_kept) lay_over_target(tile, y, backdrop, sums);
    std::array<std::uint32_t, tile_side> spare;
    auto* destination =
        reinterpret_cast<std::uint32_t*>(&target.color[target.index(pixels.left, y)]);
    std::uint32_t* row = width % int{lanes} == 0 ? destination : spare.data();
    for (int x = 0; x < width; x += int{lanes}) {
      const Int whole = tile.blends ? splat(0) : load_along_row(&tile.whole_pixels[pixel_at(x, y)]);
      Int rest = background;
      if (tile.blends || (tile.has_sums && any(whole == splat(0)))) {
        const Float4 total = is_kept ? load_rows(static_cast<const Vec4*>(sums.data() + x))
                                     : sum_at(tile, pixel_at(x, y));
        rest = encoded({total.xyz * share, total.w * share}, backdrop);
      }
      store(hn::IfThenElse(whole == splat(0), rest, whole), row + x);
    }
    if (row != destination) {
      std::memcpy(destination, row, static_cast<std::size_t>(width) * sizeof(Pixel));
    }
  }
}

void write_radiance(const Tile& tile) {
  const Setup& setup = *tile.setup;
  const Pass& pass = *setup.pass;
  const Vec4 behind = radiance_behind(pass.look);
  const Vec4 fog = pass.fog ? Vec4(to_vector(pass.fog->color) * pass.look.white(), 0) : Vec4(0);
  Vec4* texels =
      setup.radiance != nullptr ? setup.radiance->texels.data() : pass.target.radiance.data();
  const Rect pixels = tile.pixels();
  for (int y = pixels.top; y <= pixels.bottom; ++y) {
    for (int x = pixels.left; x <= pixels.right; ++x) {
      Vec4 mean(0);
      for (std::size_t sample = 0; sample < setup.samples.size(); ++sample) {
        const std::size_t address = sample * plane_stride + pixel_at(x, y);
        mean += tile.radiances[address];
        if (pass.fog) mean += fog * tile.fog_shares[address];
      }
      mean /= static_cast<float>(setup.samples.size());
      texels[pass.target.size.index(x, y)] = mean + behind * (1 - mean.a);
    }
  }
}

void write_empty(const Tile& tile) {
  const Pass& pass = *tile.setup->pass;
  const Int background = encoded(splat(Vec4(0)), std::get_if<Color>(&pass.look.background));
  fill(tile, pass.target.color, std::bit_cast<Pixel>(hn::GetLane(background)));
  fill(tile, pass.target.radiance, radiance_behind(pass.look));
  write_no_surfaces(tile);
}

void develop_pixels(const Look& look, std::span<const Vec4> radiance, std::span<Pixel> pixels) {
  for (std::size_t first = 0; first < pixels.size(); first += lanes) {
    const std::size_t count = std::min(lanes, pixels.size() - first);
    const Float4 light =
        load_rows([&](std::size_t lane) { return &radiance[first + std::min(lane, count - 1)]; });
    // A highlight that is spread thin covers little, but must stay as bright as its light says.
    const Float clear = hn::Max(light.w, saturate(largest(light.xyz) * splat(look.exposure)));
    const Float3 color = tone_mapped(look, straightened({light.xyz, clear})) * clear;
    PerLane<std::uint32_t> levels;
    store(encoded({color, light.w}, std::get_if<Color>(&look.background)), levels.data());
    std::memcpy(static_cast<void*>(&pixels[first]), levels.data(), count * sizeof(Pixel));
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
