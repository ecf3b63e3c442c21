#pragma once

#include <cstdint>
#include <vector>

#include "core/bytes.hpp"

// A zlib stream in pieces that need nothing from each other, so that threads can share them.
// libdeflate cannot leave a stream open, and takes as long over an empty background as over detail.

namespace spinney {

struct DeflatedPiece {
  std::vector<std::byte> blocks{};  ///< They end on a whole byte, and none is marked as the last.
  std::size_t plain_size = 0;
  std::uint32_t adler = 1;
};

/// `plain` must be under 4 GiB. Each piece has one Huffman code, so a few hundred KiB pack best.
[[nodiscard]] DeflatedPiece deflate_piece(Bytes plain);

[[nodiscard]] std::vector<std::byte> join_as_zlib(std::span<const DeflatedPiece> pieces);

}  // namespace spinney
