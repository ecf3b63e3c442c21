#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/refresh.hpp"
#include "render/cpu/raster/bins.hpp"

namespace spinney::cpu {

/// A shadow map that has been binned. Each of its tiles is drawn when shading first looks into it,
/// since most of a map lies over what the camera does not see.
///
/// A filter reads from one, two or four tiles. So along each axis, cell 2i stands for tile i, and
/// cell 2i + 1 for tiles i and i + 1 together.
class ShadowTiles {
 public:
  BinnedPass pass;

  /// Forgets what was drawn, and makes room for the pass.
  void reset();

  /// After all tiles were drawn at once.
  void mark_drawn() { set_cells(true); }

  [[nodiscard]] const float* depths() const { return depths_.get(); }
  [[nodiscard]] int cell_columns() const { return 2 * pass.setup.tile_columns; }

  [[nodiscard]] bool is_drawn(std::uint32_t cell) const {
    return drawn_cells_[cell].load(std::memory_order_acquire);
  }

  /// Calls `draw` for each of the cell's tiles that no worker has taken, and waits for the others.
  void draw_cell(std::uint32_t cell, FunctionRef<void(std::size_t tile)> draw);

 private:
  void set_cells(bool is_drawn);

  // Not a vector, whose zeros would touch the pages of tiles that are never drawn.
  std::unique_ptr<float[]> depths_;  // NOLINT(modernize-avoid-c-arrays)
  std::size_t depth_capacity_ = 0;
  std::vector<Refresh> tiles_;
  std::vector<std::atomic<bool>> drawn_cells_;
};

}  // namespace spinney::cpu
