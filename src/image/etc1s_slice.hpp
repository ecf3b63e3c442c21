#pragma once

#include <cstdint>
#include <vector>

#include "image/huffman.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// What all slices of a file are coded with.
struct Etc1sSliceCodes {
  std::size_t palette_count;
  std::size_t selector_count;
  HuffmanCode predictions;
  HuffmanCode palette_steps;
  HuffmanCode selectors;
  HuffmanCode selector_runs;
  std::size_t history_size;
};

/// Indices that lie within the codebooks.
struct Etc1sBlock {
  std::uint16_t palette = 0;
  std::uint16_t selector = 0;
};

/// The counts are those of the codebooks, from 1 to 65535.
[[nodiscard]] Etc1sSliceCodes read_etc1s_slice_codes(Bytes bytes, std::size_t palette_count,
                                                     std::size_t selector_count);

/// `grid` is in blocks.
[[nodiscard]] std::vector<Etc1sBlock> read_etc1s_slice(Bytes bytes, const Etc1sSliceCodes& codes,
                                                       Size grid);

}  // namespace spinney
