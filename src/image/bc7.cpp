// BC7, from the specification ARB_texture_compression_bptc.

#include <bit>
#include <span>

#include "image/bc_blocks.hpp"
#include "image/bptc.hpp"

namespace spinney {
namespace {

/// A parity bit, or P-bit, is the lowest of every channel of an endpoint.
enum class ParityBits : std::uint8_t { none, per_endpoint, per_subset };

struct Bc7Mode {
  std::size_t subsets;
  unsigned partition_bits;
  unsigned rotation_bits;
  unsigned selection_bits;
  unsigned color_bits;
  unsigned alpha_bits;
  ParityBits parity;
  unsigned index_bits;
  unsigned second_index_bits;
};

constexpr std::array<Bc7Mode, 8> bc7_modes = {{
    {3, 4, 0, 0, 4, 0, ParityBits::per_endpoint, 3, 0},
    {2, 6, 0, 0, 6, 0, ParityBits::per_subset, 3, 0},
    {3, 6, 0, 0, 5, 0, ParityBits::none, 2, 0},
    {2, 6, 0, 0, 7, 0, ParityBits::per_endpoint, 2, 0},
    {1, 0, 2, 1, 5, 6, ParityBits::none, 2, 3},
    {1, 0, 2, 0, 7, 8, ParityBits::none, 2, 2},
    {1, 0, 0, 0, 7, 7, ParityBits::per_endpoint, 4, 0},
    {2, 6, 0, 0, 5, 5, ParityBits::per_endpoint, 2, 0},
}};

/// Two for each subset, with channels of 8 bits.
std::array<glm::ivec4, 6> read_bc7_endpoints(BitReader& bits, const Bc7Mode& mode) {
  std::array<glm::ivec4, 6> endpoints{};
  const std::span used = std::span(endpoints).first(2 * mode.subsets);
  glm::ivec4 widths(glm::uvec3(mode.color_bits), mode.alpha_bits);
  for (int channel = 0; channel < 4; ++channel) {
    for (glm::ivec4& endpoint : used) {
      endpoint[channel] = static_cast<int>(bits.take(static_cast<unsigned>(widths[channel])));
    }
  }
  if (mode.parity != ParityBits::none) {
    int parity = 0;
    for (std::size_t i = 0; i < used.size(); ++i) {
      if (mode.parity == ParityBits::per_endpoint || i % 2 == 0) {
        parity = static_cast<int>(bits.take(1));
      }
      used[i] = 2 * used[i] + parity;
    }
    widths += 1;
  }
  for (glm::ivec4& endpoint : used) {
    endpoint <<= 8 - widths;
    endpoint |= endpoint >> widths;
    if (mode.alpha_bits == 0) endpoint.a = 255;
  }
  return endpoints;
}

}  // namespace

TexelBlock decode_bc7(Bytes block) {
  const auto number =
      static_cast<unsigned>(std::countr_zero(std::to_integer<std::uint8_t>(block[0])));
  if (number >= bc7_modes.size()) return {};
  const Bc7Mode& mode = bc7_modes[number];
  BitReader bits(block);
  bits.skip(number + 1);
  const std::uint32_t shape = bits.take(mode.partition_bits);
  const bptc::Partition partition = mode.subsets == 1   ? bptc::one_subset
                                    : mode.subsets == 2 ? bptc::two_subsets[shape]
                                                        : bptc::three_subsets[shape];
  const std::uint32_t rotation = bits.take(mode.rotation_bits);
  const bool swaps_indices = bits.take(mode.selection_bits) != 0;
  const std::array<glm::ivec4, 6> endpoints = read_bc7_endpoints(bits, mode);
  bptc::Weights color_weights = bptc::read_weights(bits, partition, mode.index_bits);
  bptc::Weights alpha_weights = mode.second_index_bits == 0
                                    ? color_weights
                                    : bptc::read_weights(bits, partition, mode.second_index_bits);
  if (swaps_indices) std::swap(color_weights, alpha_weights);

  TexelBlock texels;
  for (std::size_t i = 0; i < block_texels; ++i) {
    const glm::ivec4* pair = &endpoints[2 * bptc::subset_of(partition[i])];
    const auto level = [&](int channel, const bptc::Weights& weights) {
      return static_cast<std::uint8_t>(
          bptc::interpolate(pair[0][channel], pair[1][channel], weights[i]));
    };
    std::array levels = {level(0, color_weights), level(1, color_weights), level(2, color_weights),
                         level(3, alpha_weights)};
    if (rotation != 0) std::swap(levels[rotation - 1], levels[3]);
    texels[i] = std::bit_cast<Pixel>(levels);
  }
  return texels;
}

}  // namespace spinney
