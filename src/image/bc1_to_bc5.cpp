// S3TC and RGTC, as the Khronos Data Format Specification describes them.

#include "image/bc_blocks.hpp"

namespace spinney {
namespace {

/// `step` of `steps` of the way from `first` to `second`, rounded.
std::uint8_t level_between(int first, int second, int step, int steps) {
  return static_cast<std::uint8_t>((first * (steps - step) + second * step + steps / 2) / steps);
}

Pixel color_between(Pixel first, Pixel second, int step, int steps) {
  return {level_between(first.red, second.red, step, steps),
          level_between(first.green, second.green, step, steps),
          level_between(first.blue, second.blue, step, steps), 255};
}

Pixel from_565(unsigned word) {
  const auto widen = [](unsigned value, int bits) {
    return static_cast<std::uint8_t>(value << (8 - bits) | value >> (2 * bits - 8));
  };
  return {widen(word >> 11, 5), widen(word >> 5 & 63, 6), widen(word & 31, 5), 255};
}

/// Only in BC1 does the order of the endpoints choose a palette with a clear texel.
TexelBlock decode_color_block(Bytes block, bool may_be_clear) {
  const auto first = read_unaligned<std::uint16_t>(block.data());
  const auto second = read_unaligned<std::uint16_t>(block.data() + 2);
  std::array<Pixel, 4> palette = {from_565(first), from_565(second)};
  if (may_be_clear && first <= second) {
    palette[2] = color_between(palette[0], palette[1], 1, 2);
  } else {
    palette[2] = color_between(palette[0], palette[1], 1, 3);
    palette[3] = color_between(palette[0], palette[1], 2, 3);
  }
  const auto indices = read_unaligned<std::uint32_t>(block.data() + 4);
  TexelBlock texels;
  for (std::size_t i = 0; i < block_texels; ++i) texels[i] = palette[indices >> 2 * i & 3];
  return texels;
}

std::array<std::uint8_t, 8> channel_palette(Bytes block, bool is_signed) {
  const auto stored = [&](std::size_t i) -> int {
    return is_signed ? read_unaligned<std::int8_t>(&block[i]) : std::to_integer<int>(block[i]);
  };
  // Both -128 and -127 stand for -1.
  const int first = is_signed ? std::max(stored(0) + 127, 0) : stored(0);
  const int second = is_signed ? std::max(stored(1) + 127, 0) : stored(1);
  const int steps = stored(0) > stored(1) ? 7 : 5;
  const int whole = steps * (is_signed ? 254 : 255);
  const auto level = [&](int step) {
    return level_between(0, 255, first * (steps - step) + second * step, whole);
  };
  std::array<std::uint8_t, 8> palette = {level(0), level(steps), 0, 0, 0, 0, 0, 255};
  for (int step = 1; step < steps; ++step) {
    palette[static_cast<std::size_t>(step) + 1] = level(step);
  }
  return palette;
}

void decode_channel_block(Bytes block, bool is_signed, TexelBlock& texels,
                          std::uint8_t Pixel::* channel) {
  const std::array<std::uint8_t, 8> palette = channel_palette(block, is_signed);
  const std::uint64_t indices = read_unaligned<std::uint64_t>(block.data()) >> 16;
  for (std::size_t i = 0; i < block_texels; ++i) texels[i].*channel = palette[indices >> 3 * i & 7];
}

}  // namespace

TexelBlock decode_bc1(Bytes block) { return decode_color_block(block, true); }

TexelBlock decode_bc2(Bytes block) {
  TexelBlock texels = decode_color_block(block.subspan(8), false);
  const auto alphas = read_unaligned<std::uint64_t>(block.data());
  for (std::size_t i = 0; i < block_texels; ++i) {
    texels[i].alpha = static_cast<std::uint8_t>(17 * (alphas >> 4 * i & 15));
  }
  return texels;
}

TexelBlock decode_bc3(Bytes block) {
  TexelBlock texels = decode_color_block(block.subspan(8), false);
  decode_channel_block(block, false, texels, &Pixel::alpha);
  return texels;
}

TexelBlock decode_bc4(Bytes block, bool is_signed) {
  TexelBlock texels;
  texels.fill({0, 0, 0, 255});
  decode_channel_block(block, is_signed, texels, &Pixel::red);
  return texels;
}

TexelBlock decode_bc5(Bytes block, bool is_signed) {
  TexelBlock texels = decode_bc4(block, is_signed);
  decode_channel_block(block.subspan(8), is_signed, texels, &Pixel::green);
  return texels;
}

}  // namespace spinney
