#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace spinney {

struct Codeword {
  std::uint32_t bits = 0;  ///< The first is lowest.
  std::uint32_t length = 0;
};

/// A canonical Huffman code (RFC 1951, section 3.2.2) for two or more symbols, from how often each
/// occurs. It is always complete, as inflaters demand. All symbols must fit in `max_length` bits.
[[nodiscard]] std::vector<Codeword> make_prefix_code(std::span<const std::uint32_t> counts,
                                                     std::uint32_t max_length);

}  // namespace spinney
