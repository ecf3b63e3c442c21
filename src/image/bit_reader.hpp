#pragma once

#include <algorithm>
#include <cstdint>

#include "core/bytes.hpp"
#include "core/fail.hpp"

namespace spinney {

/// Reads fields of up to 16 bits, from the lowest bit of each byte up.
class BitReader {
 public:
  explicit BitReader(Bytes bytes) : bytes_(bytes) {}

  /// Zeros follow the end, since a Huffman code is looked up before its length is known.
  [[nodiscard]] std::uint32_t peek(unsigned count) const {
    const Bytes rest = bytes_.subspan(position_ / 8);
    std::uint32_t word = 0;
    if (rest.size() >= sizeof word) {
      word = read_unaligned<std::uint32_t>(rest.data());
    } else {
      std::ranges::copy(rest, reinterpret_cast<std::byte*>(&word));
    }
    return word >> position_ % 8 & ((1u << count) - 1);
  }

  void skip(unsigned count) {
    if (position_ + count > 8 * bytes_.size()) fail("the data ends early");
    position_ += count;
  }

  std::uint32_t take(unsigned count) {
    const std::uint32_t value = peek(count);
    skip(count);
    return value;
  }

 private:
  Bytes bytes_;
  std::size_t position_ = 0;
};

}  // namespace spinney
