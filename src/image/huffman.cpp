// KTX File Format Specification 2.0, "Compressed Huffman Tables".

#include "image/huffman.hpp"

#include <array>

namespace spinney {
namespace {

constexpr unsigned longest_code = 16;

/// Codes are assigned from their highest bit, but stored from their lowest.
std::size_t reversed(std::size_t code, unsigned length) {
  std::size_t result = 0;
  for (unsigned bit = 0; bit < length; ++bit) result = result << 1 | (code >> bit & 1);
  return result;
}

/// The code in which another code's lengths are written.
HuffmanCode read_length_code(BitReader& bits) {
  constexpr std::array<std::uint8_t, 21> stored_order = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                                         11, 4,  12, 3,  13, 2, 14, 1, 15, 16};
  const std::size_t count = bits.take(5);
  if (count == 0 || count > stored_order.size()) {
    fail("a Huffman table has {} length codes, but must have from 1 to 21", count);
  }
  std::array<std::uint8_t, stored_order.size()> lengths{};
  for (const std::uint8_t symbol : std::span(stored_order).first(count)) {
    lengths[symbol] = static_cast<std::uint8_t>(bits.take(3));
  }
  return HuffmanCode(lengths);
}

/// The four symbols after the plain lengths stand for runs.
void append_run(std::vector<std::uint8_t>& lengths, std::uint32_t symbol, BitReader& bits) {
  struct Run {
    bool repeats_last;
    unsigned count_bits;
    unsigned shortest;
  };
  constexpr std::array<Run, 4> runs = {{{false, 3, 3}, {false, 7, 11}, {true, 2, 3}, {true, 7, 7}}};
  const Run& run = runs[symbol - longest_code - 1];
  if (run.repeats_last && (lengths.empty() || lengths.back() == 0)) {
    fail("a Huffman table repeats a length that it has not given");
  }
  const std::uint8_t length = run.repeats_last ? lengths.back() : 0;
  lengths.insert(lengths.end(), run.shortest + bits.take(run.count_bits), length);
}

}  // namespace

HuffmanCode::HuffmanCode(std::span<const std::uint8_t> lengths)
    : longest_(lengths.empty() ? 0 : std::ranges::max(lengths)),
      entries_(std::size_t{1} << longest_) {
  std::array<std::size_t, longest_code + 1> counts{};
  for (const std::uint8_t length : lengths) ++counts[length];
  std::array<std::size_t, longest_code + 1> next_codes{};
  for (unsigned length = 2; length <= longest_; ++length) {
    next_codes[length] = 2 * (next_codes[length - 1] + counts[length - 1]);
  }
  for (std::size_t symbol = 0; symbol < lengths.size(); ++symbol) {
    const std::uint8_t length = lengths[symbol];
    if (length == 0) continue;
    const std::size_t code = next_codes[length]++;
    const std::size_t period = std::size_t{1} << length;
    if (code >= period) fail("a Huffman table has more codes than its lengths allow");
    for (std::size_t index = reversed(code, length); index < entries_.size(); index += period) {
      entries_[index] = {static_cast<std::uint16_t>(symbol), length};
    }
  }
}

HuffmanCode HuffmanCode::read(BitReader& bits) {
  const std::size_t symbol_count = bits.take(14);
  std::vector<std::uint8_t> lengths;
  if (symbol_count == 0) return HuffmanCode(lengths);
  const HuffmanCode length_code = read_length_code(bits);
  while (lengths.size() < symbol_count) {
    const std::uint32_t symbol = length_code.decode(bits);
    if (symbol <= longest_code) {
      lengths.push_back(static_cast<std::uint8_t>(symbol));
    } else {
      append_run(lengths, symbol, bits);
    }
  }
  if (lengths.size() > symbol_count) {
    fail("a Huffman table has {} lengths for {} symbols", lengths.size(), symbol_count);
  }
  return HuffmanCode(lengths);
}

}  // namespace spinney
