#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "image/bit_reader.hpp"
#include "image/texel_blocks.hpp"

// What BC6H and BC7 share. The tables are those of the specification ARB_texture_compression_bptc.

namespace spinney::bptc {

/// The subset of each texel, in rows from the top. A subset's anchor is a letter: a for 0, b for 1.
using Partition = std::string_view;

inline constexpr Partition one_subset = "a000000000000000";

inline constexpr std::array<Partition, 64> two_subsets = {
    "a01100110011001b", "a00100010001000b", "a11101110111011b", "a00100110011011b",
    "a00000010001001b", "a01101110111111b", "a00100110111111b", "a00000010011011b",
    "a00000000001001b", "a01101111111111b", "a00000010111111b", "a00000000001011b",
    "a00101111111111b", "a00000001111111b", "a00011111111111b", "a00000000000111b",
    "a00010001110111b", "a1b1000100000000", "a0000000b0001110", "a1b1001100010000",
    "a0b1000100000000", "a0001000b1001110", "a0000000b0001100", "a11100110011000b",
    "a0b1000100010000", "a0001000b0001100", "a1b0011001100110", "a0b1011001101100",
    "a0010111b1101000", "a0001111b1110000", "a1b1000110001110", "a0b1100110011100",
    "a10101010101010b", "a00011110000111b", "a10110b001011010", "a0110011b1001100",
    "a0b1110000111100", "a1010101b0101010", "a11010010110100b", "a10110101010010b",
    "a1b1001111001110", "a0010011b1001000", "a0b1001001001100", "a0b1101111011100",
    "a1b0100110010110", "a01111001100001b", "a11001101001100b", "a00001b001100000",
    "a10011b001000000", "a0b0011100100000", "a00000b001110010", "a0000100b1100100",
    "a11011001001001b", "a01101101100100b", "a1b0001110011100", "a0b1100111000110",
    "a11011001100100b", "a11000110011100b", "a11111101000000b", "a00110001110011b",
    "a00011110011001b", "a0b1001111110000", "a0b0001011101110", "a10001000111011b"};

inline constexpr std::array<Partition, 64> three_subsets = {
    "a01b00110221222c", "a00b0011c2112221", "a0002001c211221b", "a22c00220011011b",
    "a0000000b122112c", "a01b00110022002c", "a02c00221111111b", "a0110011c211221b",
    "a0000000b111222c", "a0001111b111222c", "a00011b12222222c", "a01200b20012001c",
    "a11201b20112011c", "a1220b220122012c", "a01b01121122122c", "a01b2001c2002220",
    "a00b00110112112c", "a11b0011c0012200", "a0001122b122112c", "a02c00220022111b",
    "a11b01110222022c", "a00b0001c2212221", "a00000b10122012c", "a0001100c2b02210",
    "a12c0b2200110000", "a0120012b122222c", "a11012c1b2210110", "a00001b012c11221",
    "a0221102b102002c", "a1100b102002222c", "a011012201c2001b", "a0002000c211222b",
    "a0000002b122122c", "a22c00220012001b", "a01b00120022022c", "a1200b2001c00120",
    "a00011b122c20000", "a1201201c0b20120", "a1202012bc010120", "a011220011c2001b",
    "a01111c22200001b", "a10b01012222222c", "a0000000c121212b", "a0221b220022112c",
    "a02c00110022001b", "a22012c10220122b", "a10122c22222010b", "a0002121c121212b",
    "a10b01010101222c", "a22c01110222011b", "a0021b120002111c", "a0002b122112211c",
    "a2220b110111022c", "a0021112b112000c", "a1100b100110222c", "a000000021b2211c",
    "a1100b102222222c", "a022001100b1002c", "a0221122b122002c", "a000000000002b1c",
    "a00c00010002000b", "a22212220222b22c", "a10b22222222222c", "a11b2011c2012220"};

[[nodiscard]] constexpr bool is_anchor(char texel) { return texel >= 'a'; }

[[nodiscard]] constexpr std::size_t subset_of(char texel) {
  return static_cast<std::size_t>(texel - (is_anchor(texel) ? 'a' : '0'));
}

/// Of the second endpoint, from 0 to 64.
using Weights = std::array<int, block_texels>;

/// Reads an index of `index_bits` for each texel. An anchor's highest bit is 0, and is not stored.
[[nodiscard]] inline Weights read_weights(BitReader& bits, Partition partition,
                                          unsigned index_bits) {
  const std::uint32_t last = (1u << index_bits) - 1;
  Weights weights{};
  for (std::size_t i = 0; i < block_texels; ++i) {
    const std::uint32_t index = bits.take(is_anchor(partition[i]) ? index_bits - 1 : index_bits);
    weights[i] = static_cast<int>((64 * index + last / 2) / last);
  }
  return weights;
}

[[nodiscard]] constexpr int interpolate(int first, int second, int weight) {
  return (first * (64 - weight) + second * weight + 32) >> 6;
}

}  // namespace spinney::bptc
