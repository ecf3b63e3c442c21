// Khronos Data Format Specification, "Universal ASTC Compressed Texture Images".

#include <bit>

#include "core/fail.hpp"
#include "image/basis.hpp"
#include "image/texel_blocks.hpp"
#include "image/uastc_modes.hpp"

namespace spinney {
namespace {

using uastc::Mode;
using uastc::modes;

/// Repeats the bits of a value until they fill `wide_bits`.
constexpr unsigned replicated(unsigned value, unsigned bits, unsigned wide_bits) {
  unsigned repeated = 0;
  unsigned filled = 0;
  for (; filled < wide_bits; filled += bits) repeated = repeated << bits | value;
  return repeated >> (filled - wide_bits);
}

constexpr unsigned widened_endpoint(const Mode& mode, unsigned value) {
  for (const uastc::DigitRange& range : uastc::digit_ranges) {
    if (range.radix != mode.radix || range.bits != mode.endpoint_bits) continue;
    unsigned spread = 0;
    for (const char bit : range.spread) {
      spread = spread << 1 | (bit == '0' ? 0 : value >> (bit - 'a') & 1);
    }
    const unsigned level = ((value >> range.bits) * range.digit_scale + spread) >> 2;
    // The lowest bit mirrors the level into the upper half.
    return value % 2 == 0 ? level : 255 - level;
  }
  return replicated(value, mode.endpoint_bits, 8);
}

/// What the stored values of a mode stand for.
struct Levels {
  std::array<std::uint8_t, 256> endpoints{};  ///< From 0 to 255, by digit and bits together.
  std::array<std::uint8_t, 32> weights{};     ///< From 0 to 64.
};

constexpr auto levels_of_modes = [] {
  std::array<Levels, modes.size()> table{};
  for (std::size_t index = 0; index < modes.size(); ++index) {
    if (index == uastc::solid_mode) continue;
    const Mode& mode = modes[index];
    for (unsigned value = 0; value < mode.radix << mode.endpoint_bits; ++value) {
      table[index].endpoints[value] = static_cast<std::uint8_t>(widened_endpoint(mode, value));
    }
    for (unsigned value = 0; value < 1u << mode.weight_bits; ++value) {
      const unsigned weight = replicated(value, mode.weight_bits, 6);
      table[index].weights[value] = static_cast<std::uint8_t>(weight > 32 ? weight + 1 : weight);
    }
  }
  return table;
}();

/// By a block's first byte. The one code that is left over is reserved.
constexpr auto mode_indices = [] {
  std::array<std::uint8_t, 256> table{};
  table.fill(modes.size());
  for (std::size_t index = 0; index < modes.size(); ++index) {
    const Mode& mode = modes[index];
    for (unsigned byte = mode.code; byte < table.size(); byte += 1u << mode.code_bits) {
      table[byte] = static_cast<std::uint8_t>(index);
    }
  }
  return table;
}();

/// No mode takes more than a block's 128 bits, so nothing is checked.
class BlockBits {
 public:
  explicit BlockBits(const std::byte* block)
      : low_(read_unaligned<std::uint64_t>(block)),
        high_(read_unaligned<std::uint64_t>(block + sizeof low_)) {}

  unsigned take(unsigned count) {
    const auto value = static_cast<unsigned>(low_) & ((1u << count) - 1);
    low_ = low_ >> count | high_ << 1 << (63 - count);  // In two steps, as `count` may be 0.
    high_ >>= count;
    return value;
  }

  std::uint8_t take_byte() { return static_cast<std::uint8_t>(take(8)); }

 private:
  std::uint64_t low_;
  std::uint64_t high_;
};

/// Low then high, for each channel of each subset.
using EndpointValues = std::array<unsigned, 18>;

/// Digits come first, packed into numbers: five of base 3 or three of base 5 at a time.
template <unsigned Radix>
void read_digits(BlockBits& bits, std::span<unsigned> digits) {
  constexpr std::size_t full_group = Radix == 3 ? 5 : 3;
  while (!digits.empty()) {
    const std::span<unsigned> group = digits.first(std::min(full_group, digits.size()));
    unsigned combinations = 1;
    for (std::size_t i = 0; i < group.size(); ++i) combinations *= Radix;
    unsigned packed = bits.take(static_cast<unsigned>(std::bit_width(combinations - 1)));
    for (unsigned& digit : group) {
      digit = packed % Radix;
      packed /= Radix;
    }
    digits = digits.subspan(group.size());
  }
}

using Channels = std::array<unsigned, 4>;

struct Endpoints {
  Channels low;
  Channels high;
};

std::array<Endpoints, 3> read_endpoints(BlockBits& bits, const Mode& mode, const Levels& levels) {
  EndpointValues values{};
  const std::span<unsigned> used = std::span(values).first(2 * mode.channels * mode.subsets);
  if (mode.radix == 3) read_digits<3>(bits, used);
  if (mode.radix == 5) read_digits<5>(bits, used);
  for (unsigned& value : used) {
    value = levels.endpoints[value << mode.endpoint_bits | bits.take(mode.endpoint_bits)];
  }
  const auto color_at = [&](std::size_t first) -> Channels {
    const auto channel = [&](std::size_t index) { return values[first + 2 * index]; };
    if (mode.channels == 2) return {channel(0), channel(0), channel(0), channel(1)};
    return {channel(0), channel(1), channel(2), mode.channels == 4 ? channel(3) : 255};
  };
  std::array<Endpoints, 3> endpoints{};
  for (std::size_t subset = 0; subset < mode.subsets; ++subset) {
    const std::size_t first = 2 * subset * mode.channels;
    endpoints[subset] = {color_at(first), color_at(first + 1)};
  }
  return endpoints;
}

/// At 16 bits, as ASTC does for linear data. The reference transcoder does so for sRGB too.
Pixel interpolate(const Endpoints& endpoints, const Channels& weights) {
  const auto mix = [&](std::size_t i) {
    const unsigned sum = endpoints.low[i] * (64 - weights[i]) + endpoints.high[i] * weights[i];
    return static_cast<std::uint8_t>((sum * 257 + 32) >> 14);
  };
  return {mix(0), mix(1), mix(2), mix(3)};
}

TexelBlock decode_interpolated(BlockBits& bits, const Mode& mode, const Levels& levels,
                               uastc::Pattern pattern) {
  const unsigned second_plane_channel = mode.planes == 2 && mode.channels > 2 ? bits.take(2) : 3;
  const std::array<Endpoints, 3> endpoints = read_endpoints(bits, mode, levels);
  TexelBlock texels;
  unsigned subsets_seen = 0;
  for (std::size_t i = 0; i < texels.size(); ++i) {
    const auto subset = static_cast<unsigned>(pattern[i] - '0');
    // The first texel of each subset leaves out its top bit, which is 0.
    const unsigned weight_bits = mode.weight_bits - 1 + (subsets_seen >> subset & 1);
    subsets_seen |= 1u << subset;
    Channels weights;
    weights.fill(levels.weights[bits.take(weight_bits)]);
    if (mode.planes == 2) weights[second_plane_channel] = levels.weights[bits.take(weight_bits)];
    texels[i] = interpolate(endpoints[subset], weights);
  }
  return texels;
}

TexelBlock decode_block(Bytes blocks, std::size_t index) {
  const std::byte* block = &blocks[index * uastc_block_bytes];
  const std::size_t mode_index = mode_indices[std::to_integer<std::size_t>(*block)];
  if (mode_index == modes.size()) fail("UASTC block {} has the reserved mode", index);
  const Mode& mode = modes[mode_index];
  BlockBits bits(block);
  bits.take(mode.code_bits + mode.hint_bits);
  if (mode_index == uastc::solid_mode) {
    TexelBlock texels;
    texels.fill({bits.take_byte(), bits.take_byte(), bits.take_byte(), bits.take_byte()});
    return texels;
  }
  const std::size_t count = mode.patterns.size();
  const unsigned pattern = bits.take(static_cast<unsigned>(std::bit_width(count - 1)));
  if (pattern >= count) {
    fail("UASTC block {}: pattern {} is past the last of {}", index, pattern, count);
  }
  return decode_interpolated(bits, mode, levels_of_modes[mode_index], mode.patterns[pattern]);
}

}  // namespace

Image decode_uastc(Bytes blocks, Size size) {
  return assemble_blocks(size, [&](std::size_t index) { return decode_block(blocks, index); });
}

}  // namespace spinney
