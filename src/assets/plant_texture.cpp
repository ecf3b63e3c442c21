#include "assets/plant_texture.hpp"

#include <algorithm>
#include <cmath>

#include "assets/mip_levels.hpp"
#include "core/ids.hpp"
#include "core/load_guard.hpp"

namespace spinney {
namespace {

/// The texel of another level that holds this one's centre.
glm::ivec2 texel_in(const MipLevel& other, const MipLevel& level, int x, int y) {
  return {(2 * x + 1) * other.width / (2 * level.width),
          (2 * y + 1) * other.height / (2 * level.height)};
}

template <class Visit>
void for_each_texel(const MipLevel& level, const Visit& visit) {
  for (int y = 0; y < level.height; ++y) {
    for (int x = 0; x < level.width; ++x) visit(x, y);
  }
}

/// For each level after the first, the sums of the first's `value`s that lie in each texel.
template <class Value, class Source>
std::vector<Raster<Value>> sums_of(std::span<const MipLevel> levels, const Source& value) {
  claim_memory(levels.back().end() / 3.0 * sizeof(Value));
  std::vector<Raster<Value>> sums(levels.size());
  for (std::size_t i = 1; i < levels.size(); ++i) {
    const Size size = {levels[i].width, levels[i].height};
    sums[i] = {size, std::vector(size.area(), Value(0))};
    for_each_texel(levels[i - 1], [&](int x, int y) {
      const glm::ivec2 under = texel_in(levels[i], levels[i - 1], x, y);
      sums[i].at(under.x, under.y) += i == 1 ? value(x, y) : sums[i - 1].at(x, y);
    });
  }
  return sums;
}

/// A texture with new arrays, which keeps those that it shares with the old one alive.
struct DerivedTexture {
  Texture source;
  TextureStorage storage{};

  [[nodiscard]] static Texture seal(std::shared_ptr<DerivedTexture> own, std::size_t level_count) {
    CookedTexture cooked = CookedTexture::of(own->source);
    cooked.levels.resize(level_count);
    for (const MipLevel& level : cooked.levels) own->storage.repeat_edges(level);
    if (!own->storage.texels.empty()) cooked.texels = own->storage.texels;
    if (!own->storage.alphas.empty()) cooked.alphas = own->storage.alphas;
    cooked.version = unique_number();
    cooked.owner = std::move(own);
    return CookedTexture::seal(std::make_shared<CookedTexture>(std::move(cooked)));
  }
};

/// The share of each texel's used part that is covered. `sums` holds the covered and the used.
Raster<float> coverage_in(const Raster<Vec2>& sums) {
  Raster<float> shares = {sums.size, {}};
  for (const Vec2& sum : sums.pixels) shares.pixels.push_back(sum.y > 0 ? sum.x / sum.y : 0);
  return shares;
}

/// The value that the filtered shares reach over this much of the used area.
float threshold_for(const Raster<float>& shares, const Raster<Vec2>& sums, double wanted) {
  constexpr int bins = 1024;
  std::array<double, bins + 1> areas{};
  const auto [width, height] = shares.size;
  const int steps = shares.size.area() > 4096 ? 2 : 4;
  const auto offset = [&](int step) {
    return (static_cast<float>(step) + 0.5f) / static_cast<float>(steps) - 0.5f;
  };
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const double weight = sums.at(x, y).y / static_cast<float>(steps * steps);
      for (int i = 0; i < steps * steps && weight > 0; ++i) {
        const Vec2 way(offset(i % steps), offset(i / steps));
        const int beside = std::clamp(x + (way.x < 0 ? -1 : 1), 0, width - 1);
        const auto along = [&](int row) {
          return glm::mix(shares.at(x, row), shares.at(beside, row), std::abs(way.x));
        };
        const float value = glm::mix(
            along(y), along(std::clamp(y + (way.y < 0 ? -1 : 1), 0, height - 1)), std::abs(way.y));
        areas[static_cast<std::size_t>(value * bins)] += weight;
      }
    }
  }
  std::size_t bin = bins;
  for (double area = areas[bin]; bin > 1 && area + areas[bin - 1] / 2 < wanted;) {
    area += areas[--bin];
  }
  return std::min(static_cast<float>(bin) / bins, 0.99f);
}

}  // namespace

float cutoff_for_coverage(const Image& picture) {
  Raster<Vec2> sums = {picture.size, {}};
  double covered = 0;
  for (const Pixel pixel : picture.pixels) {
    covered += sums.pixels.emplace_back(static_cast<float>(pixel.alpha) / 255, 1).x;
  }
  return std::clamp(threshold_for(coverage_in(sums), sums, covered), 0.1f, 0.6f);
}

// The pull-push of Gortler, Grzeszczuk, Szeliski and Cohen, "The Lumigraph", 1996.
Texture without_bleeding(const Texture& texture, const Raster<std::uint8_t>& used, float cutoff) {
  const CookedTexture& cooked = CookedTexture::of(texture);
  const std::span<const MipLevel> levels = cooked.levels;
  const bool has_holes = !cooked.alphas.empty() && cutoff > 0;
  if (levels.size() == 1 || (!has_holes && std::ranges::count(used.pixels, 0) == 0)) return texture;
  const bool is_color = cooked.space == ColorSpace::srgb;
  const auto counts = [&](int x, int y) {
    return used.at(x, y) != 0 &&
           (!has_holes || static_cast<float>(cooked.alphas[levels[0].index(x, y)]) >= 255 * cutoff);
  };
  const std::vector<Raster<Vec4>> sums = sums_of<Vec4>(levels, [&](int x, int y) {
    const std::uint32_t texel = cooked.texels[levels[0].index(x, y)];
    const Vec4 value(channel_of(texel, 0), channel_of(texel, 1), channel_of(texel, 2), 1);
    if (!counts(x, y)) return Vec4(0);
    return is_color ? value * value : value;
  });
  if (sums.back().pixels[0].w == 0) return texture;

  auto own = std::make_shared<DerivedTexture>(DerivedTexture{texture});
  own->storage.resize(levels, false);
  ZeroedVector<std::uint32_t>& texels = own->storage.texels;
  for (std::size_t i = levels.size(); i-- > 0;) {
    for_each_texel(levels[i], [&](int x, int y) {
      const std::size_t index = levels[i].index(x, y);
      if (i == 0 && counts(x, y)) {
        texels[index] = cooked.texels[index];
      } else if (i > 0 && sums[i].at(x, y).w > 0) {
        const Vec3 mean = Vec3(sums[i].at(x, y)) / sums[i].at(x, y).w;
        const glm::uvec3 value = (is_color ? glm::sqrt(mean) : mean) + 0.5f;
        texels[index] = pack_texel(value.r, value.g, value.b);
      } else {
        const glm::ivec2 under = texel_in(levels[i + 1], levels[i], x, y);
        texels[index] = texels[levels[i + 1].index(under.x, under.y)];
      }
    });
  }
  return DerivedTexture::seal(std::move(own), levels.size());
}

Texture with_coverage_kept(const Texture& texture, const Raster<std::uint8_t>& used, float cutoff,
                           int cards) {
  constexpr double fewest_texels = 12;  // That one shape covers.
  const CookedTexture& cooked = CookedTexture::of(texture);
  const std::span<const MipLevel> levels = cooked.levels;
  if (levels.size() == 1 || cooked.alphas.empty() || !(cutoff > 0 && cutoff < 1)) return texture;
  const std::vector<Raster<Vec2>> sums = sums_of<Vec2>(levels, [&](int x, int y) {
    const float alpha = static_cast<float>(cooked.alphas[levels[0].index(x, y)]) / 255;
    return Vec2(cards > 0 ? alpha : glm::step(cutoff, alpha), 1) *
           static_cast<float>(used.at(x, y));
  });
  const double covered = sums.back().pixels[0].x;
  if (covered == 0) return texture;

  auto own = std::make_shared<DerivedTexture>(DerivedTexture{texture});
  own->storage.alphas.assign(cooked.alphas.begin(), cooked.alphas.end());
  std::size_t count = 1;
  for (; count < levels.size(); ++count) {
    const double shrink =
        static_cast<double>(sums[count].size.area()) / static_cast<double>(used.size.area());
    if (covered * shrink < fewest_texels * std::max(cards, 1)) break;
    const Raster<float> shares = coverage_in(sums[count]);
    const float threshold = threshold_for(shares, sums[count], covered);
    // A straight line, and no clamp, so that filtering and then testing finds the same outline.
    const float gain = std::min(cutoff / threshold, (1 - cutoff) / (1 - threshold));
    for_each_texel(levels[count], [&](int x, int y) {
      const float alpha = cutoff + (shares.at(x, y) - threshold) * gain;
      own->storage.alphas[levels[count].index(x, y)] =
          static_cast<std::uint8_t>(std::lround(255 * alpha));
    });
  }
  return DerivedTexture::seal(std::move(own), count);
}

}  // namespace spinney
