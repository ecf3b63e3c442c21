#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "image/bit_reader.hpp"

namespace spinney {

/// A canonical Huffman code (RFC 1951, section 3.2.2), decoded with one look-up a symbol.
class HuffmanCode {
 public:
  /// Each symbol's length is at most 16 bits, or 0 if it is unused.
  explicit HuffmanCode(std::span<const std::uint8_t> lengths);

  /// Reads the lengths as BasisLZ stores them.
  [[nodiscard]] static HuffmanCode read(BitReader& bits);

  std::uint32_t decode(BitReader& bits) const {
    const Entry entry = entries_[bits.peek(longest_)];
    if (entry.length == 0) fail("a Huffman code stands for no symbol");
    bits.skip(entry.length);
    return entry.symbol;
  }

 private:
  struct Entry {
    std::uint16_t symbol = 0;
    std::uint8_t length = 0;
  };

  unsigned longest_;
  std::vector<Entry> entries_;  ///< By the next `longest_` bits.
};

}  // namespace spinney
