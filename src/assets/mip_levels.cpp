#include "assets/mip_levels.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "core/bytes.hpp"
#include "core/load_guard.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"

namespace spinney {
namespace {

constexpr int strip_width = MipLevel::strip_width;

/// Rounds a value that is not negative, without `lround`'s call into the C library.
std::uint32_t nearest(float value) {
  return static_cast<std::uint32_t>(static_cast<int>(2 * value + 1) >> 1);
}

/// Fills one plane of the first level, with its repeated edges, by calling `convert` with each
/// pixel as a word, red lowest. Returns the bits that are set in all of those words.
template <class Value, class Convert>
std::uint32_t store_plane(const Image& image, const MipLevel& level, ZeroedVector<Value>& plane,
                          const Convert& convert) {
  // A job takes whole strips, so that it writes memory of its own, and in order. It then reads too
  // little of each row for the processor to foresee the next.
  constexpr int job_width = 8 * strip_width;
  constexpr int rows_ahead = 6;
  using Words = std::array<std::uint32_t, strip_width>;
  std::atomic<std::uint32_t> common_to_all = UINT32_MAX;
  const int job_count = (level.width + job_width - 1) / job_width;
  parallel_for(static_cast<std::size_t>(job_count), [&](std::size_t job) {
    const int left = static_cast<int>(job) * job_width;
    const int right = std::min(left + job_width, level.width);
    std::uint32_t common = UINT32_MAX;
    for (int y = 0; y <= level.height; ++y) {
      const Pixel* row = &image.at(0, y % level.height);
      const Pixel* row_ahead = &image.at(0, std::min(y + rows_ahead, level.height - 1));
      __builtin_prefetch(row_ahead + right);
      for (int x = left; x < right; x += strip_width) {
        __builtin_prefetch(row_ahead + x);
        const int count = std::min(strip_width, right - x);
        Value* stored = &plane[level.index(x, y)];
        const auto store = [&](int i, std::uint32_t word) {
          stored[i] = convert(word);
          common &= word;
        };
        if (count == strip_width) {
          const auto words = read_unaligned<Words>(reinterpret_cast<const std::byte*>(row + x));
          for (int i = 0; i < strip_width; ++i) store(i, words[static_cast<std::size_t>(i)]);
        } else {
          for (int i = 0; i < count; ++i) store(i, std::bit_cast<std::uint32_t>(row[x + i]));
        }
        store(count, std::bit_cast<std::uint32_t>(row[x + count < level.width ? x + count : 0]));
      }
    }
    common_to_all &= common;
  });
  return common_to_all;
}

/// Returns whether the picture is opaque.
bool store_channels(const Image& image, ColorSpace space, const MipLevel& level,
                    ZeroedVector<std::uint32_t>& texels) {
  const auto is_opaque = [](std::uint32_t word) { return word >> 24 == 255; };
  if (space != ColorSpace::srgb) {
    static_assert(CookedTexture::channel_one == 4 * 255);
    return is_opaque(store_plane(image, level, texels, [](std::uint32_t word) {
      return 4 * pack_texel(word & 255, word >> 8 & 255, word >> 16 & 255);
    }));
  }
  const std::array<std::uint32_t, 256> stored = stored_values(space);
  return is_opaque(store_plane(image, level, texels, [&stored](std::uint32_t word) {
    return pack_texel(stored[word & 255], stored[word >> 8 & 255], stored[word >> 16 & 255]);
  }));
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
  void store_half_row(ZeroedVector<Value>& plane, int x, int y, const Mean& mean) const {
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
    if (is_color) {
      store_half_row(storage.texels, x, y, [&](auto... texels) {
        return pack_texel(root_mean_square(channel_of(texels, 0)...),
                          root_mean_square(channel_of(texels, 1)...),
                          root_mean_square(channel_of(texels, 2)...));
      });
    } else {
      store_half_row(storage.texels, x, y, [](auto... texels) {
        // Without green between them, red and blue have room for their sums in one word.
        constexpr std::uint32_t green = pack_texel(0, CookedTexture::channel_mask, 0);
        constexpr std::uint32_t others = pack_texel(1, 0, 1) * CookedTexture::channel_mask;
        return ((((texels & green) + ...) + pack_texel(0, 2, 0)) / 4 & green) |
               ((((texels & others) + ...) + pack_texel(2, 0, 2)) / 4 & others);
      });
    }
    if (!storage.alphas.empty()) store_half_row(storage.alphas, x, y, mean);
  }

  void store_strip(int left) const {
    const bool halves = above.width % 2 == 0 && above.height % 2 == 0;
    const int end = std::min(left + strip_width, level.width);
    for (int y = 0; y < level.height; ++y) {
      int x = left;
      for (; halves && x + strip_width / 2 <= end; x += strip_width / 2) store_half_row(x, y);
      for (; x < end; ++x) store_texel(x, y);
    }
  }

  void store_level() const {
    constexpr int texels_in_job = 1 << 16;
    parallel_for_in_chunks(
        static_cast<std::size_t>(level.strip_count()),
        static_cast<std::size_t>(std::max(texels_in_job / level.strip_length, 1)),
        [&](std::size_t strip) { store_strip(static_cast<int>(strip) * strip_width); });
    storage.repeat_edges(level);
  }
};

template <class Value>
void repeat_edges_in(ZeroedVector<Value>& plane, const MipLevel& level) {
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

template <class Value>
void resize_plane(ZeroedVector<Value>& plane, int count) {
  claim_memory(static_cast<double>(count) * sizeof(Value));
  plane.resize(static_cast<std::size_t>(count));
}

}  // namespace

void TextureStorage::resize(std::span<const MipLevel> levels, bool has_alpha) {
  resize_plane(texels, levels.back().end());
  resize_plane(alphas, has_alpha ? levels.back().end() : 0);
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
  resize_plane(storage.texels, levels.back().end());
  const bool is_opaque = store_channels(image, space, levels[0], storage.texels);
  resize_plane(storage.alphas, is_opaque ? 0 : levels.back().end());
  if (!is_opaque) {
    store_plane(image, levels[0], storage.alphas,
                [](std::uint32_t word) { return static_cast<std::uint8_t>(word >> 24); });
  }
  for (std::size_t i = 1; i < levels.size(); ++i) {
    Reduction{levels[i - 1], levels[i], space == ColorSpace::srgb, storage}.store_level();
  }
}

}  // namespace spinney
