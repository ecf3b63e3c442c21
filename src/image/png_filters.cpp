// The filters of the PNG specification, section 9. Each channel is predicted only from the same
// channel of its neighbours. So a row is widened to RGBA first, and one loop serves all colour
// types.

#include "image/png_filters.hpp"

#include <cstdint>

namespace spinney {
namespace {

enum class PngFilter : std::uint8_t { none, sub, up, average, paeth };

// A pixel waits for the one to its left, so a vector holds only one pixel, in its first four lanes.
using PixelLanes = std::int16_t __attribute__((vector_size(16)));
using ByteLanes = std::uint8_t __attribute__((vector_size(16)));
using WordLanes = std::uint32_t __attribute__((vector_size(16)));
using NarrowLanes = std::uint8_t __attribute__((vector_size(8)));

PixelLanes lanes_of(const Pixel& pixel) {
  const WordLanes words = {std::bit_cast<std::uint32_t>(pixel), 0, 0, 0};
  return std::bit_cast<PixelLanes>(__builtin_shufflevector(std::bit_cast<ByteLanes>(words),
                                                           ByteLanes{}, 0, 16, 1, 17, 2, 18, 3, 19,
                                                           4, 20, 5, 21, 6, 22, 7, 23));
}

Pixel pixel_of(PixelLanes lanes) {
  const auto bytes = std::bit_cast<std::uint64_t>(__builtin_convertvector(lanes, NarrowLanes));
  return std::bit_cast<Pixel>(static_cast<std::uint32_t>(bytes));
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
    row[x] = pixel_of(left);
    corner = up;
  }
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

}  // namespace

bool unfilter_png_row(Bytes filtered, std::span<const Pixel> above, std::span<Pixel> row) {
  const auto filter = static_cast<PngFilter>(filtered[0]);
  if (filter > PngFilter::paeth) return false;
  const Bytes channels = filtered.subspan(1);
  widen_to_rgba(channels, row);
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
  const bool has_alpha = channels.size() / row.size() % 2 == 0;
  if (!has_alpha) make_row_opaque(row);
  return true;
}

}  // namespace spinney
