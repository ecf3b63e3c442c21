// Spreads the sky-view table over the panorama, and lays the clouds on it. This is the only work
// that is done for each texel when the sun moves, and so it takes four at a time.

#include "world/sky/sky_panorama.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "assets/rgb9e5.hpp"
#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "world/sky/sky_view.hpp"

namespace spinney::world {
namespace {

using Floats = float __attribute__((vector_size(16)));
using Ints = std::int32_t __attribute__((vector_size(16)));
using Words = std::uint32_t __attribute__((vector_size(16)));

/// Texels between two columns of the table, and along a side of a texel of the small panorama.
constexpr std::size_t cell_side = sky_size.width / SkyView::columns;
static_assert(cell_side == 8, "A cell is two vectors wide.");

struct ColorQuad {
  Floats red{};
  Floats green{};
  Floats blue{};

  void add(const ColorQuad& other, Floats weight) {
    red += other.red * weight;
    green += other.green * weight;
    blue += other.blue * weight;
  }
};

constexpr Floats zeros = {0, 0, 0, 0};
constexpr Floats ones = {1, 1, 1, 1};

Floats larger(Floats a, Floats b) { return a > b ? a : b; }
Floats smaller(Floats a, Floats b) { return a < b ? a : b; }

ColorQuad ramp(const Vec3& from, const Vec3& to, Floats shares) {
  return {from.r + (to.r - from.r) * shares, from.g + (to.g - from.g) * shares,
          from.b + (to.b - from.b) * shares};
}

/// As `to_rgb9e5`, for colours that are in its range.
Words encoded(const ColorQuad& color) {
  const Floats largest = larger(larger(color.red, color.green), color.blue) * (512 / 511.4f);
  const Words exponent = (std::bit_cast<Words>(larger(largest, ones * 0x1p-16f)) >> 23) - 111;
  const auto scale = std::bit_cast<Floats>((151 - exponent) << 23);
  const auto mantissa = [&](Floats channel) {
    return std::bit_cast<Words>(__builtin_convertvector(channel * scale + 0.5f, Ints));
  };
  return mantissa(color.red) | mantissa(color.green) << 9 | mantissa(color.blue) << 18 |
         exponent << 27;
}

Ints quad_at(const std::vector<std::int32_t>& words, std::size_t first) {
  Ints quad;
  std::memcpy(&quad, &words[first], sizeof quad);
  return quad;
}

Floats high_halves(Ints words) {
  return __builtin_convertvector(words >> 16, Floats) * (1 / CloudLayer::one);
}
Floats low_halves(Ints words) {
  return high_halves(std::bit_cast<Ints>(std::bit_cast<Words>(words) << 16));
}

float elevation_of_row(std::size_t row) {
  return (0.5f - (static_cast<float>(row) + 0.5f) / sky_size.height) * pi_f;
}

class RowPainter {
 public:
  RowPainter(const SkyView& view, const CloudLayer& clouds, std::span<std::uint32_t> panorama)
      : view_(view), clouds_(clouds), panorama_(panorama) {}

  /// Also adds each cell's texels to its sum.
  void paint(std::size_t row, std::span<ColorQuad> sums) const {
    constexpr std::array<Floats, 2> shares = {Floats{1, 3, 5, 7}, Floats{9, 11, 13, 15}};
    const SkyView::Ring ring = view_.ring_at(elevation_of_row(row));
    std::size_t texel = row * sky_size.width;
    const bool has_clouds = texel < clouds_.slopes.size();
    for (std::size_t cell = 0; cell < SkyView::columns; ++cell) {
      for (const Floats sixteenths : shares) {
        const Floats along = sixteenths * (1.0f / 16);
        ColorQuad color = ramp(ring[cell].clear, ring[cell + 1].clear, along);
        if (has_clouds) lay_clouds(ring[cell], ring[cell + 1], along, texel, color);
        sums[cell].add(color, ones);
        const Words words = encoded(color);
        std::memcpy(&panorama_[texel], &words, sizeof words);
        texel += 4;
      }
    }
  }

 private:
  void lay_clouds(const SkyColors& left, const SkyColors& right, Floats along, std::size_t texel,
                  ColorQuad& color) const {
    const Ints own = quad_at(clouds_.cover_and_depth, texel);
    if (((own[0] | own[1] | own[2] | own[3]) & 0xffff) == 0) return;
    const Ints slopes = quad_at(clouds_.slopes, texel);
    const Vec2& lean = view_.cloud_light_lean();
    const Floats depth =
        high_halves(own) + low_halves(slopes) * lean.x + high_halves(slopes) * lean.y;
    const Floats reach = smaller(larger(1.0f - depth, zeros), ones);
    const Floats cover = low_halves(own);
    ColorQuad mixed;
    mixed.add(color, 1.0f - cover);
    mixed.add(ramp(left.cloud_shade, right.cloud_shade, along), cover);
    mixed.add(ramp(left.cloud_light, right.cloud_light, along),
              cover * reach * reach * (3.0f - 2.0f * reach));
    color = mixed;
  }

  const SkyView& view_;
  const CloudLayer& clouds_;
  std::span<std::uint32_t> panorama_;
};

float total_of(Floats quad) { return quad[0] + quad[1] + quad[2] + quad[3]; }

}  // namespace

Raster<Vec3> paint_sky(const Daylight& now, const CloudLayer& clouds, bool shows_sun,
                       std::span<std::uint32_t> panorama) {
  constexpr std::size_t bands = sky_size.height / cell_side;
  constexpr std::size_t first_plain_band = bands / 2 + 3;  // From here down, a row has one colour.
  const SkyView view(now);
  const RowPainter painter(view, clouds, panorama);
  Raster<Vec3> small(Size{SkyView::columns, bands});
  parallel_for(bands, [&](std::size_t band) {
    const std::span means =
        std::span(small.pixels).subspan(band * SkyView::columns, SkyView::columns);
    if (band >= first_plain_band) {
      Vec3 sum(0);
      for (std::size_t row = band * cell_side; row < (band + 1) * cell_side; ++row) {
        const Vec3 color = view.below(elevation_of_row(row));
        std::ranges::fill(panorama.subspan(row * sky_size.width, sky_size.width), to_rgb9e5(color));
        sum += color;
      }
      std::ranges::fill(means, sum / float{cell_side});
      return;
    }
    std::array<ColorQuad, SkyView::columns> sums;
    for (std::size_t i = 0; i < cell_side; ++i) painter.paint(band * cell_side + i, sums);
    std::ranges::transform(sums, means.begin(), [](const ColorQuad& sum) {
      return Vec3(total_of(sum.red), total_of(sum.green), total_of(sum.blue)) /
             float{cell_side * cell_side};
    });
  });
  if (shows_sun) paint_bodies(now, clouds, panorama);
  return small;
}

}  // namespace spinney::world
