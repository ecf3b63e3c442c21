#include "image/bmp_runs.hpp"

#include <algorithm>

#include "image/byte_reader.hpp"

namespace spinney {
namespace {

/// What follows a count of 0. A higher number counts pixels that are stored one by one.
enum BmpEscape : std::uint8_t { end_of_line, end_of_bitmap, delta };

std::uint8_t index_in(std::byte stored, int place, bool has_nibbles) {
  if (!has_nibbles) return std::to_integer<std::uint8_t>(stored);
  return std::to_integer<std::uint8_t>(place % 2 == 0 ? stored >> 4 : stored & std::byte{15});
}

}  // namespace

Raster<std::uint8_t> expand_bmp_runs(Bytes runs, Size size, bool has_nibbles) {
  ByteReader reader(runs, "the BMP picture");
  Raster<std::uint8_t> indices(size);
  int x = 0;
  int y = 0;
  // Some writers encode the padding of a row too, so what passes its end is dropped.
  const auto put = [&](std::uint8_t index) {
    if (x < size.width) indices.at(x++, y) = index;
  };
  // Some leave out the last escapes, so the last pixel also ends the picture.
  while (y < size.height && (y < size.height - 1 || x < size.width)) {
    const int count = reader.read<std::uint8_t>();
    const int value = reader.read<std::uint8_t>();
    if (count > 0) {
      for (int i = 0; i < count; ++i) put(index_in(static_cast<std::byte>(value), i, has_nibbles));
    } else if (value == end_of_line) {
      x = 0;
      ++y;
    } else if (value == end_of_bitmap) {
      break;
    } else if (value == delta) {
      x = std::min(x + reader.read<std::uint8_t>(), size.width);
      y += reader.read<std::uint8_t>();
    } else {
      const int per_byte = has_nibbles ? 2 : 1;
      const int words = (value + 2 * per_byte - 1) / (2 * per_byte);
      const std::byte* stored = reader.take(2 * static_cast<std::size_t>(words)).data();
      for (int i = 0; i < value; ++i) put(index_in(stored[i / per_byte], i, has_nibbles));
    }
  }
  return indices;
}

}  // namespace spinney
