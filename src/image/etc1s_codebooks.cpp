// KTX File Format Specification 2.0, "ETC1S Endpoint Codebooks" and "ETC1S Selector Codebooks".

#include "image/etc1s_codebooks.hpp"

#include <algorithm>

#include "image/huffman.hpp"

namespace spinney {
namespace {

/// Five bits a channel.
using BaseColor = std::array<std::uint32_t, 3>;

Etc1sPalette make_palette(const BaseColor& base, std::uint32_t intensity) {
  // The Khronos Data Format Specification's intensity modifiers for ETC1.
  constexpr std::array<int, 8> small_steps = {2, 5, 9, 13, 18, 24, 33, 47};
  constexpr std::array<int, 8> large_steps = {8, 17, 29, 42, 60, 80, 106, 183};
  const auto shifted = [&](int step) {
    const auto level = [&](std::uint32_t value) {
      const auto widened = static_cast<int>(value << 3 | value >> 2);
      return static_cast<std::uint8_t>(std::clamp(widened + step, 0, 255));
    };
    return Pixel{level(base[0]), level(base[1]), level(base[2]), 255};
  };
  return {shifted(-large_steps[intensity]), shifted(-small_steps[intensity]),
          shifted(small_steps[intensity]), shifted(large_steps[intensity])};
}

Etc1sSelector read_plain_selector(BitReader& bits) {
  const std::uint32_t top_rows = bits.take(16);
  return top_rows | bits.take(16) << 16;
}

}  // namespace

std::vector<Etc1sPalette> read_etc1s_palettes(Bytes bytes, std::size_t count) {
  BitReader bits(bytes);
  const HuffmanCode after_dark = HuffmanCode::read(bits);
  const HuffmanCode after_middle = HuffmanCode::read(bits);
  const HuffmanCode after_bright = HuffmanCode::read(bits);
  const HuffmanCode intensity_steps = HuffmanCode::read(bits);
  const bool is_grey = bits.take(1) != 0;

  std::vector<Etc1sPalette> palettes(count);
  BaseColor base = {16, 16, 16};
  std::uint32_t intensity = 0;
  for (Etc1sPalette& palette : palettes) {
    intensity = (intensity + intensity_steps.decode(bits)) % 8;
    for (std::uint32_t& value : std::span(base).first(is_grey ? 1 : 3)) {
      const HuffmanCode& steps = value < 10 ? after_dark : value < 22 ? after_middle : after_bright;
      value = (value + steps.decode(bits)) % 32;
    }
    if (is_grey) base[1] = base[2] = base[0];
    palette = make_palette(base, intensity);
  }
  return palettes;
}

std::vector<Etc1sSelector> read_etc1s_selectors(Bytes bytes, std::size_t count) {
  BitReader bits(bytes);
  if (bits.take(2) != 0) fail("its reserved bits are set");
  std::vector<Etc1sSelector> selectors(count);
  const bool is_plain = bits.take(1) != 0;
  if (is_plain) {
    for (Etc1sSelector& selector : selectors) selector = read_plain_selector(bits);
    return selectors;
  }
  const HuffmanCode row_changes = HuffmanCode::read(bits);
  Etc1sSelector selector = read_plain_selector(bits);
  for (std::size_t i = 0; i < count; ++i) {
    for (unsigned row = 0; i > 0 && row < 4; ++row) {
      const std::uint32_t change = row_changes.decode(bits);
      if (change > 255) fail("a row of selector {} has more than 8 bits", i);
      selector ^= change << 8 * row;
    }
    selectors[i] = selector;
  }
  return selectors;
}

}  // namespace spinney
