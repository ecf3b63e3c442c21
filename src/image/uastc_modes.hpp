#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

// The tables of the Khronos Data Format Specification, "Universal ASTC Compressed Texture Images".

namespace spinney::uastc {

/// The subset of each texel, in rows from the top.
using Pattern = std::string_view;

inline constexpr std::array<Pattern, 1> one_subset = {"0000000000000000"};

inline constexpr std::array<Pattern, 30> two_subsets = {
    "0011001100110011", "0001000100010001", "1000100010001000", "0001001100110111",
    "1111111011101100", "0011011101111111", "1110110010000000", "1111111011001000",
    "0000000000010011", "1100100000000000", "0000000101111111", "1111111111101000",
    "1110100000000000", "1111111100000000", "0000111111111111", "1111111111110000",
    "1000111011111111", "1111111101110001", "0111001100010000", "0011000100000000",
    "0000100011001110", "1111111101110011", "1000110011001110", "0011000100010000",
    "1111011101110011", "0110011001100110", "1111000000001111", "1010101010101010",
    "1111000011110000", "1001001101101100"};

inline constexpr std::array<Pattern, 19> mode_7_subsets = {
    "0000111100000000", "0010001000100010", "1100110010000000", "0000000100110011",
    "1111111100001111", "0100010001000100", "0001001111111111", "0111001100110011",
    "1100000000111100", "0111011100000000", "0000000011101110", "1100000000001100",
    "0111001100000000", "0000000111111111", "1111111111110110", "1100110011001000",
    "1111111110001000", "0011011011001000", "1111011100000000"};

inline constexpr std::array<Pattern, 11> three_subsets = {
    "0000000011221122", "1111111100002222", "1111000000002222", "1111222200000000",
    "1120112011201120", "0112011201120112", "0211021102110211", "2000200021112111",
    "2012201220122012", "1111000022221111", "0022001100110022"};

struct Mode {
  unsigned code;  ///< What a block begins with.
  unsigned code_bits;
  unsigned hint_bits;  ///< They help only in transcoding to other block formats.
  unsigned channels;   ///< Two are grey and alpha.
  unsigned subsets;
  unsigned planes;  ///< With two, one channel has weights of its own.
  unsigned radix;   ///< Of a digit above each endpoint's bits: 3, 5, or 1 for none.
  unsigned endpoint_bits;
  unsigned weight_bits;
  std::span<const Pattern> patterns;
};

/// Its blocks hold one colour and nothing else.
inline constexpr std::size_t solid_mode = 8;

inline constexpr std::array<Mode, 19> modes = {{
    {0x01, 4, 15, 3, 1, 1, 3, 6, 4, one_subset},  {0x35, 6, 15, 3, 1, 1, 1, 8, 2, one_subset},
    {0x1d, 5, 15, 3, 2, 1, 1, 4, 3, two_subsets}, {0x03, 5, 15, 3, 3, 1, 3, 2, 2, three_subsets},
    {0x13, 5, 15, 3, 2, 1, 5, 3, 2, two_subsets}, {0x0b, 5, 15, 3, 1, 1, 1, 8, 3, one_subset},
    {0x1b, 5, 15, 3, 1, 2, 5, 5, 2, one_subset},  {0x07, 5, 15, 3, 2, 1, 5, 3, 2, mode_7_subsets},
    {0x17, 5, 0, 4, 1, 1, 1, 8, 0, one_subset},   {0x0f, 5, 23, 4, 2, 1, 1, 4, 2, two_subsets},
    {0x02, 3, 17, 4, 1, 1, 3, 4, 4, one_subset},  {0x00, 2, 17, 4, 1, 2, 3, 4, 2, one_subset},
    {0x06, 3, 17, 4, 1, 1, 3, 6, 3, one_subset},  {0x1f, 5, 23, 4, 1, 2, 1, 8, 1, one_subset},
    {0x0d, 5, 23, 4, 1, 1, 1, 8, 2, one_subset},  {0x05, 7, 23, 2, 1, 1, 1, 8, 4, one_subset},
    {0x15, 6, 23, 2, 2, 1, 1, 8, 2, two_subsets}, {0x25, 6, 23, 2, 1, 2, 1, 8, 2, one_subset},
    {0x09, 4, 15, 3, 1, 1, 1, 5, 5, one_subset},
}};

/// How ASTC widens an endpoint that has a digit, from its section "Endpoint Unquantization".
struct DigitRange {
  unsigned radix;
  unsigned bits;
  unsigned digit_scale;
  std::string_view spread;  ///< Where the bits go, highest first; b is the second lowest.
};

inline constexpr std::array<DigitRange, 5> digit_ranges = {{
    {3, 2, 93, "b000b0bb0"},
    {5, 3, 26, "cb0000cbc"},
    {3, 4, 22, "dcb000dcb"},
    {5, 5, 6, "edcb0000e"},
    {3, 6, 5, "fedcb000f"},
}};

}  // namespace spinney::uastc
