#pragma once

#include <algorithm>
#include <array>
#include <type_traits>

#include "core/parallel.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

inline constexpr int block_side = 4;
inline constexpr std::size_t block_texels = std::size_t{block_side} * block_side;

/// In rows from the top.
using TexelBlock = std::array<Pixel, block_texels>;

/// The columns and rows of blocks that cover a picture.
[[nodiscard]] inline Size block_grid(Size size) {
  return {(size.width + block_side - 1) / block_side, (size.height + block_side - 1) / block_side};
}

/// Calls `decode_block` with each index of the grid, in parallel, and crops at the picture's edges.
template <class DecodeBlock>
[[nodiscard]] auto assemble_blocks(Size size, const DecodeBlock& decode_block) {
  constexpr int band_rows = 16;  // So that a small picture starts no threads.
  const Size grid = block_grid(size);
  Raster<typename std::invoke_result_t<DecodeBlock, std::size_t>::value_type> image(size);
  const auto decode_row = [&](int row) {
    const int top = row * block_side;
    const int height = std::min(block_side, size.height - top);
    for (int column = 0; column < grid.width; ++column) {
      const auto block = decode_block(grid.index(column, row));
      const int left = column * block_side;
      const int width = std::min(block_side, size.width - left);
      for (int y = 0; y < height; ++y) {
        std::copy_n(block.begin() + y * block_side, width, &image.at(left, top + y));
      }
    }
  };
  const int band_count = (grid.height + band_rows - 1) / band_rows;
  parallel_for(static_cast<std::size_t>(band_count), [&](std::size_t band) {
    const int first = static_cast<int>(band) * band_rows;
    for (int row = first; row < std::min(first + band_rows, grid.height); ++row) decode_row(row);
  });
  return image;
}

}  // namespace spinney
