// BC6H, from the specification ARB_texture_compression_bptc.

#include <cstdlib>

#include "image/bc_blocks.hpp"
#include "image/bptc.hpp"
#include "image/float_texels.hpp"

namespace spinney {
namespace {

struct Bc6hMode {
  std::uint32_t code;
  int endpoint_bits;
  /// Of red, green and blue in the endpoints after the first. If these are fewer, they are deltas.
  std::array<int, 3> other_bits;
  /// The fields after the code, in order. "g2:03" is bits 0 to 3, in hexadecimal, of the green of
  /// endpoint 2. A few run from a high bit down.
  std::string_view fields;

  [[nodiscard]] bool has_two_subsets() const { return code % 4 != 3; }
};

// clang-format off
constexpr std::array<Bc6hMode, 14> bc6h_modes = {{
    {0, 10, {5, 5, 5},
     "g2:44 b2:44 b3:44 r0:09 g0:09 b0:09 r1:04 g3:44 g2:03 g1:04 b3:00 g3:03 b1:04 b3:11 "
     "b2:03 r2:04 b3:22 r3:04 b3:33"},
    {1, 7, {6, 6, 6},
     "g2:55 g3:44 g3:55 r0:06 b3:00 b3:11 b2:44 g0:06 b2:55 b3:22 g2:44 b0:06 b3:33 b3:55 "
     "b3:44 r1:05 g2:03 g1:05 g3:03 b1:05 b2:03 r2:05 r3:05"},
    {2, 11, {5, 4, 4},
     "r0:09 g0:09 b0:09 r1:04 r0:aa g2:03 g1:03 g0:aa b3:00 g3:03 b1:03 b0:aa b3:11 b2:03 "
     "r2:04 b3:22 r3:04 b3:33"},
    {6, 11, {4, 5, 4},
     "r0:09 g0:09 b0:09 r1:03 r0:aa g3:44 g2:03 g1:04 g0:aa g3:03 b1:03 b0:aa b3:11 b2:03 "
     "r2:03 b3:00 b3:22 r3:03 g2:44 b3:33"},
    {10, 11, {4, 4, 5},
     "r0:09 g0:09 b0:09 r1:03 r0:aa b2:44 g2:03 g1:03 g0:aa b3:00 g3:03 b1:04 b0:aa b2:03 "
     "r2:03 b3:11 b3:22 r3:03 b3:44 b3:33"},
    {14, 9, {5, 5, 5},
     "r0:08 b2:44 g0:08 g2:44 b0:08 b3:44 r1:04 g3:44 g2:03 g1:04 b3:00 g3:03 b1:04 b3:11 "
     "b2:03 r2:04 b3:22 r3:04 b3:33"},
    {18, 8, {6, 5, 5},
     "r0:07 g3:44 b2:44 g0:07 b3:22 g2:44 b0:07 b3:33 b3:44 r1:05 g2:03 g1:04 b3:00 g3:03 "
     "b1:04 b3:11 b2:03 r2:05 r3:05"},
    {22, 8, {5, 6, 5},
     "r0:07 b3:00 b2:44 g0:07 g2:55 g2:44 b0:07 g3:55 b3:44 r1:04 g3:44 g2:03 g1:05 g3:03 "
     "b1:04 b3:11 b2:03 r2:04 b3:22 r3:04 b3:33"},
    {26, 8, {5, 5, 6},
     "r0:07 b3:11 b2:44 g0:07 b2:55 g2:44 b0:07 b3:55 b3:44 r1:04 g3:44 g2:03 g1:04 b3:00 "
     "g3:03 b1:05 b2:03 r2:04 b3:22 r3:04 b3:33"},
    {30, 6, {6, 6, 6},
     "r0:05 g3:44 b3:00 b3:11 b2:44 g0:05 g2:55 b2:55 b3:22 g2:44 b0:05 g3:55 b3:33 b3:55 "
     "b3:44 r1:05 g2:03 g1:05 g3:03 b1:05 b2:03 r2:05 r3:05"},
    {3, 10, {10, 10, 10},
     "r0:09 g0:09 b0:09 r1:09 g1:09 b1:09"},
    {7, 11, {9, 9, 9},
     "r0:09 g0:09 b0:09 r1:08 r0:aa g1:08 g0:aa b1:08 b0:aa"},
    {11, 12, {8, 8, 8},
     "r0:09 g0:09 b0:09 r1:07 r0:ba g1:07 g0:ba b1:07 b0:ba"},
    {15, 16, {4, 4, 4},
     "r0:09 g0:09 b0:09 r1:03 r0:fa g1:03 g0:fa b1:03 b0:fa"},
}};
// clang-format on

using Bc6hEndpoints = std::array<std::array<int, 3>, 4>;

Bc6hEndpoints read_bc6h_fields(BitReader& bits, std::string_view fields) {
  constexpr std::size_t field_length = 6;
  const auto digit = [](char letter) { return letter >= 'a' ? letter - 'a' + 10 : letter - '0'; };
  Bc6hEndpoints endpoints{};
  for (std::size_t start = 0; start < fields.size(); start += field_length) {
    const std::string_view field = fields.substr(start);
    int& value = endpoints[static_cast<std::size_t>(digit(field[1]))]
                          [std::string_view("rgb").find(field[0])];
    const int first = digit(field[3]);
    const int last = digit(field[4]);
    if (first <= last) {
      value |= static_cast<int>(bits.take(static_cast<unsigned>(last - first + 1))) << first;
    } else {
      for (int bit = first; bit >= last; --bit) value |= static_cast<int>(bits.take(1)) << bit;
    }
  }
  return endpoints;
}

int sign_extended(int value, int bits) { return value - (value >> (bits - 1) << bits); }

void add_deltas(Bc6hEndpoints& endpoints, const Bc6hMode& mode) {
  for (std::size_t i = 1; i < endpoints.size(); ++i) {
    for (std::size_t channel = 0; channel < 3; ++channel) {
      int& value = endpoints[i][channel];
      value = endpoints[0][channel] + sign_extended(value, mode.other_bits[channel]);
      value &= (1 << mode.endpoint_bits) - 1;
    }
  }
}

/// Spreads an endpoint over 16 bits, or over 15 and a sign.
int unquantized(int stored, int bits, bool is_signed) {
  const int value = is_signed ? sign_extended(stored, bits) : stored;
  if (bits == 16 || value == 0) return value;
  const int largest = (1 << (is_signed ? bits - 1 : bits)) - 1;
  const int magnitude = std::abs(value) >= largest
                            ? (is_signed ? 0x7fff : 0xffff)
                            : ((std::abs(value) << 15) + 0x4000) >> (bits - 1);
  return value < 0 ? -magnitude : magnitude;
}

/// Scales the largest value to the bits of the largest finite half.
float bc6h_light(int value, bool is_signed) {
  const auto half = static_cast<std::uint32_t>(std::abs(value) * 31 / (is_signed ? 32 : 64));
  return float_from_half(value < 0 ? half | 0x8000 : half);
}

}  // namespace

std::array<Vec3, block_texels> decode_bc6h(Bytes block, bool is_signed) {
  std::array<Vec3, block_texels> texels{};
  BitReader bits(block);
  const std::uint32_t code = bits.take(bits.peek(2) < 2 ? 2 : 5);
  const auto mode = std::ranges::find(bc6h_modes, code, &Bc6hMode::code);
  if (mode == bc6h_modes.end()) return texels;

  Bc6hEndpoints endpoints = read_bc6h_fields(bits, mode->fields);
  if (mode->other_bits[0] < mode->endpoint_bits) add_deltas(endpoints, *mode);
  for (auto& endpoint : endpoints) {
    for (int& value : endpoint) value = unquantized(value, mode->endpoint_bits, is_signed);
  }
  const bptc::Partition partition =
      mode->has_two_subsets() ? bptc::two_subsets[bits.take(5)] : bptc::one_subset;
  const bptc::Weights weights =
      bptc::read_weights(bits, partition, mode->has_two_subsets() ? 3 : 4);
  for (std::size_t i = 0; i < block_texels; ++i) {
    const auto* pair = &endpoints[2 * bptc::subset_of(partition[i])];
    const auto light = [&](std::size_t channel) {
      return bc6h_light(bptc::interpolate(pair[0][channel], pair[1][channel], weights[i]),
                        is_signed);
    };
    texels[i] = {light(0), light(1), light(2)};
  }
  return texels;
}

}  // namespace spinney
