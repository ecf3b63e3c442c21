#include "assets/mip_levels.hpp"

#include <algorithm>
#include <cmath>

#include "core/load_guard.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "core/system/huge_pages.hpp"

namespace spinney {
namespace {

constexpr int strip_width = MipLevel::strip_width;

/// Rounds a value that is not negative, without `lround`'s call into the C library.
std::uint32_t nearest(float value) {
  return static_cast<std::uint32_t>(static_cast<int>(2 * value + 1) >> 1);
}

/// Calls `visit` with the first texel of each strip's part of each row. A band of rows at a time
/// keeps both the strips and a picture's rows in cache.
template <class Visit>
void for_each_strip_row(const MipLevel& level, const Visit& visit) {
  constexpr int band = 32;
  constexpr int texels_in_job = 1 << 16;
  parallel_for_in_chunks(static_cast<std::size_t>((level.height + band - 1) / band),
                         static_cast<std::size_t>(std::max(texels_in_job / band / level.width, 1)),
                         [&](std::size_t number) {
                           const int top = static_cast<int>(number) * band;
                           for (int x = 0; x < level.width; x += strip_width) {
                             for (int y = top; y < std::min(top + band, level.height); ++y) {
                               visit(x, y);
                             }
                           }
                         });
}

void store_picture(const Image& image, ColorSpace space, const MipLevel& level,
                   TextureStorage& storage) {
  const std::array<std::uint32_t, 256> stored = stored_values(space);
  for_each_strip_row(level, [&](int x, int y) {
    const Pixel* pixels = &image.pixels[image.size.index(x, y)];
    const int count = std::min(strip_width, level.width - x);
    std::transform(pixels, pixels + count, &storage.texels[level.index(x, y)], [&](Pixel pixel) {
      return pack_texel(stored[pixel.red], stored[pixel.green], stored[pixel.blue]);
    });
    if (storage.alphas.empty()) return;
    std::transform(pixels, pixels + count, &storage.alphas[level.index(x, y)],
                   [](Pixel pixel) { return pixel.alpha; });
  });
}

/// The texels of the level above that one texel covers along an axis: two, or parts of three where
/// that level's size is odd.
struct Coverage {
  int first = 0;
  std::size_t count = 0;
  std::array<float, 3> weights{};
};

Coverage coverage_of(int texel, int size_above) {
  if (size_above == 1) return {0, 1, {1}};
  if (size_above % 2 == 0) return {2 * texel, 2, {0.5f, 0.5f}};
  const int size = size_above / 2;
  const auto share = [&](int parts) {
    return static_cast<float>(parts) / static_cast<float>(size_above);
  };
  return {2 * texel, 3, {share(size - texel), share(size), share(texel + 1)}};
}

struct Reduction {
  const MipLevel& above;
  const MipLevel& level;
  bool is_color;
  TextureStorage& storage;

  void store_texel(int x, int y) const {
    const Coverage rows = coverage_of(y, above.height);
    const Coverage columns = coverage_of(x, above.width);
    const bool has_alpha = !storage.alphas.empty();
    Vec3 sum(0);
    float alpha = 0;
    for (std::size_t row = 0; row < rows.count; ++row) {
      for (std::size_t column = 0; column < columns.count; ++column) {
        const std::size_t index = above.index(columns.first + static_cast<int>(column),
                                              rows.first + static_cast<int>(row));
        const float weight = rows.weights[row] * columns.weights[column];
        const std::uint32_t texel = storage.texels[index];
        const Vec3 value(channel_of(texel, 0), channel_of(texel, 1), channel_of(texel, 2));
        sum += weight * (is_color ? value * value : value);
        if (has_alpha) alpha += weight * static_cast<float>(storage.alphas[index]);
      }
    }
    if (is_color) sum = glm::sqrt(sum);
    storage.texels[level.index(x, y)] = pack_texel(nearest(sum.r), nearest(sum.g), nearest(sum.b));
    if (has_alpha) storage.alphas[level.index(x, y)] = static_cast<std::uint8_t>(nearest(alpha));
  }

  /// The same for the half of a strip's row that lies under one strip, where both sides above are
  /// even. The compiler makes vectors of it.
  template <class Value, class Mean>
  void store_half_row(std::vector<Value>& plane, int x, int y, const Mean& mean) const {
    const Value* top = &plane[above.index(2 * x, 2 * y)];
    const Value* bottom = top + MipLevel::pitch;
    std::array<Value, strip_width / 2> means;
    for (std::size_t i = 0; i < means.size(); ++i) {
      means[i] =
          static_cast<Value>(mean(top[2 * i], top[2 * i + 1], bottom[2 * i], bottom[2 * i + 1]));
    }
    std::ranges::copy(means, &plane[level.index(x, y)]);
  }

  void store_half_row(int x, int y) const {
    const auto mean = [](auto... values) { return ((std::uint32_t{values} + ...) + 2) / 4; };
    const auto root_mean_square = [](auto... values) {
      const auto square = [](std::uint32_t value) {
        const auto real = static_cast<float>(static_cast<int>(value));
        return real * real;
      };
      return nearest(std::sqrt(0.25f * (square(values) + ...)));
    };
    const auto by_channel = [](auto of_four) {
      return [of_four](auto... texels) {
        return pack_texel(of_four(channel_of(texels, 0)...), of_four(channel_of(texels, 1)...),
                          of_four(channel_of(texels, 2)...));
      };
    };
    if (is_color) {
      store_half_row(storage.texels, x, y, by_channel(root_mean_square));
    } else {
      store_half_row(storage.texels, x, y, by_channel(mean));
    }
    if (!storage.alphas.empty()) store_half_row(storage.alphas, x, y, mean);
  }

  void store_level() const {
    const bool halves = above.width % 2 == 0 && above.height % 2 == 0;
    for_each_strip_row(level, [&](int x, int y) {
      const int end = std::min(x + strip_width, level.width);
      for (; halves && x + strip_width / 2 <= end; x += strip_width / 2) store_half_row(x, y);
      for (; x < end; ++x) store_texel(x, y);
    });
  }
};

template <class Value>
void repeat_edges_in(std::vector<Value>& plane, const MipLevel& level) {
  if (plane.empty()) return;
  for (int x = 0; x < level.width; x += strip_width) {
    const int count = std::min(strip_width, level.width - x);
    Value* strip = &plane[level.index(x, 0)];
    const Value* next = &plane[level.index((x + count) % level.width, 0)];
    const int end = level.height * MipLevel::pitch;
    for (int row = 0; row < end; row += MipLevel::pitch) strip[row + count] = next[row];
    std::copy_n(strip, MipLevel::pitch, strip + end);
  }
}

}  // namespace

void TextureStorage::resize(std::span<const MipLevel> levels, bool has_alpha) {
  claim_memory(levels.back().end() * (has_alpha ? 5.0 : 4.0));
  resize_large(texels, static_cast<std::size_t>(levels.back().end()));
  resize_large(alphas, has_alpha ? texels.size() : 0);
}

void TextureStorage::repeat_edges(const MipLevel& level) {
  repeat_edges_in(texels, level);
  repeat_edges_in(alphas, level);
}

std::vector<MipLevel> plan_levels(Size size) {
  std::vector<MipLevel> levels;
  for (int first = 0;; size = {std::max(size.width / 2, 1), std::max(size.height / 2, 1)}) {
    levels.push_back({first, size.width, size.height, (size.height + 1) * MipLevel::pitch});
    if (size.area() == 1) return levels;
    first = levels.back().end();
  }
}

std::array<std::uint32_t, 256> stored_values(ColorSpace space) {
  std::array<std::uint32_t, 256> values{};
  for (std::size_t level = 0; level < values.size(); ++level) {
    const float value = static_cast<float>(level) / 255;
    values[level] =
        nearest(CookedTexture::channel_one *
                (space == ColorSpace::srgb ? std::sqrt(linear_from_srgb(value)) : value));
  }
  return values;
}

void store_levels(const Image& image, ColorSpace space, std::span<const MipLevel> levels,
                  TextureStorage& storage) {
  std::uint8_t common_bits = 255;
  for (const Pixel& pixel : image.pixels) common_bits &= pixel.alpha;
  storage.resize(levels, common_bits != 255);
  store_picture(image, space, levels[0], storage);
  for (std::size_t i = 1; i < levels.size(); ++i) {
    Reduction{levels[i - 1], levels[i], space == ColorSpace::srgb, storage}.store_level();
  }
  for (const MipLevel& level : levels) storage.repeat_edges(level);
}

}  // namespace spinney
