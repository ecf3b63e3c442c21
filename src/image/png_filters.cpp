// The filters of the PNG specification, section 9. Each channel is predicted only from the same
// channel of its neighbours. So a row is widened to RGBA first, and one loop serves all colour
// types.

#include "image/png_filters.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

namespace spinney {
namespace {

enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

// A pixel waits for the one to its left, so a vector holds only one pixel of a row, in four lanes.
using PixelLanes = std::int16_t __attribute__((vector_size(16)));
using ByteLanes = std::uint8_t __attribute__((vector_size(16)));
using WordLanes = std::uint32_t __attribute__((vector_size(16)));
using NarrowLanes = std::uint8_t __attribute__((vector_size(8)));

PixelLanes lanes_of(const Pixel& pixel, const Pixel& second = {0, 0, 0, 0}) {
  const WordLanes words = {std::bit_cast<std::uint32_t>(pixel),
                           std::bit_cast<std::uint32_t>(second), 0, 0};
  return std::bit_cast<PixelLanes>(__builtin_shufflevector(std::bit_cast<ByteLanes>(words),
                                                           ByteLanes{}, 0, 16, 1, 17, 2, 18, 3, 19,
                                                           4, 20, 5, 21, 6, 22, 7, 23));
}

std::array<Pixel, 2> pixels_of(PixelLanes lanes) {
  return std::bit_cast<std::array<Pixel, 2>>(__builtin_convertvector(lanes, NarrowLanes));
}

/// Whichever of the three is nearest to `left + up - corner`, in the form that stb_image has. It
/// needs no absolute values, which shortens the chain from one pixel to the next.
PixelLanes paeth_prediction(PixelLanes left, PixelLanes up, PixelLanes corner) {
  const PixelLanes threshold = corner + corner + corner - up - left;
  const PixelLanes low = left < up ? left : up;
  const PixelLanes high = left < up ? up : left;
  const PixelLanes unless_high = high > threshold ? corner : low;
  return threshold > low ? unless_high : high;
}

template <class Predict>
void add_predictions(std::span<const Pixel> above, std::span<Pixel> row, const Predict& predict) {
  PixelLanes left = {};
  PixelLanes corner = {};
  for (std::size_t x = 0; x < row.size(); ++x) {
    const PixelLanes up = lanes_of(above[x]);
    left = (lanes_of(row[x]) + predict(left, up, corner)) & 255;
    row[x] = pixels_of(left)[0];
    corner = up;
  }
}

/// Two rows of Paeth's filter or the average at once, the lower a pixel behind. The chain from one
/// pixel to the next then serves both.
void add_predictions_to_two(std::array<PngFilter, 2> filters, std::span<const Pixel> above,
                            std::span<Pixel> upper, std::span<Pixel> lower) {
  const auto mask = [&](std::size_t i) {
    return filters[i] == PngFilter::paeth ? Pixel{1, 1, 1, 1} : Pixel{0, 0, 0, 0};
  };
  const PixelLanes is_paeth = lanes_of(mask(0), mask(1));
  PixelLanes left = {};
  PixelLanes corner = {};
  const auto step = [&](const Pixel& over_upper, PixelLanes differences) {
    const PixelLanes up =
        __builtin_shufflevector(lanes_of(over_upper), left, 0, 1, 2, 3, 8, 9, 10, 11);
    left = (differences + (is_paeth != 0 ? paeth_prediction(left, up, corner) : (left + up) >> 1)) &
           255;
    corner = up;
    return pixels_of(left);
  };
  upper[0] = step(above[0], lanes_of(upper[0]))[0];
  for (std::size_t x = 1; x < upper.size(); ++x) {
    const std::array<Pixel, 2> pixels = step(above[x], lanes_of(upper[x], lower[x - 1]));
    upper[x] = pixels[0];
    lower[x - 1] = pixels[1];
  }
  lower.back() = step(above.back(), lanes_of(upper.back(), lower.back()))[1];
}

void add_row_above(std::span<const Pixel> above, std::span<Pixel> row) {
  const unsigned char* up = as_unsigned(std::as_bytes(above));
  auto* own = reinterpret_cast<unsigned char*>(row.data());
  for (std::size_t i = 0; i < row.size_bytes(); ++i) {
    own[i] = static_cast<unsigned char>(own[i] + up[i]);
  }
}

/// Alpha is left as anything if the row has none.
void widen_to_rgba(Bytes channels, std::span<Pixel> row) {
  const unsigned char* from = as_unsigned(channels);
  const std::size_t count = channels.size() / row.size();
  if (count == 4) {
    std::memcpy(reinterpret_cast<std::byte*>(row.data()), from, channels.size());
  } else if (count == 3) {
    for (Pixel& pixel : row.first(row.size() - 1)) {
      std::memcpy(reinterpret_cast<std::byte*>(&pixel), from, sizeof pixel);
      from += 3;
    }
    row.back() = {from[0], from[1], from[2], 0};
  } else {
    for (Pixel& pixel : row) {
      pixel = std::bit_cast<Pixel>(from[0] * 0x010101U | std::uint32_t{from[count - 1]} << 24);
      from += count;
    }
  }
}

/// By whole words, of which the compiler makes vectors.
void make_row_opaque(std::span<Pixel> row) {
  auto* bytes = reinterpret_cast<std::byte*>(row.data());
  for (std::size_t at = 0; at < row.size_bytes(); at += sizeof(Pixel)) {
    const std::uint32_t word = read_unaligned<std::uint32_t>(bytes + at) | 0xff000000U;
    std::memcpy(bytes + at, &word, sizeof word);
  }
}

void unfilter_row(PngFilter filter, std::span<const Pixel> above, std::span<Pixel> row) {
  if (filter == PngFilter::sub) {
    add_predictions(above, row, [](PixelLanes left, PixelLanes, PixelLanes) { return left; });
  } else if (filter == PngFilter::up) {
    add_row_above(above, row);
  } else if (filter == PngFilter::average) {
    add_predictions(above, row,
                    [](PixelLanes left, PixelLanes up, PixelLanes) { return (left + up) >> 1; });
  } else if (filter == PngFilter::paeth) {
    add_predictions(above, row, [](PixelLanes left, PixelLanes up, PixelLanes corner) {
      return paeth_prediction(left, up, corner);
    });
  }
}

}  // namespace

bool unfilter_png_rows(Bytes filtered, std::size_t width, std::span<Pixel> pixels) {
  const std::size_t height = pixels.size() / width;
  const std::size_t row_bytes = filtered.size() / height;
  const bool has_alpha = (row_bytes - 1) / width % 2 == 0;
  const auto row = [&](std::size_t y) { return pixels.subspan(y * width, width); };
  const auto filter_of = [&](std::size_t y) {
    return y < height ? static_cast<PngFilter>(filtered[y * row_bytes]) : PngFilter::none;
  };
  const auto is_slow = [](PngFilter filter) {
    return filter == PngFilter::average || filter == PngFilter::paeth;
  };
  const std::vector<Pixel> zeros(width);
  for (std::size_t y = 0; y < height;) {
    const std::array filters = {filter_of(y), filter_of(y + 1)};
    if (filters[0] > PngFilter::paeth) return false;
    const std::size_t count = std::ranges::all_of(filters, is_slow) ? 2 : 1;
    for (std::size_t i = y; i < y + count; ++i) {
      widen_to_rgba(filtered.subspan(i * row_bytes + 1, row_bytes - 1), row(i));
    }
    const std::span<const Pixel> above = y == 0 ? std::span<const Pixel>(zeros) : row(y - 1);
    if (count == 2) {
      add_predictions_to_two(filters, above, row(y), row(y + 1));
    } else {
      unfilter_row(filters[0], above, row(y));
    }
    if (!has_alpha) make_row_opaque(pixels.subspan(y * width, count * width));
    y += count;
  }
  return true;
}

}  // namespace spinney
