#include "render/cpu/shade/shadow_tiles.hpp"

namespace spinney::cpu {

void ShadowTiles::reset() {
  const std::size_t texels = pass.setup.pass->target.size.area();
  if (texels > depth_capacity_) {
    depths_ = std::make_unique_for_overwrite<float[]>(texels);  // NOLINT(modernize-avoid-c-arrays)
    depth_capacity_ = texels;
  }
  pass.setup.shadow_depths = {depths_.get(), texels};
  if (const std::size_t count = pass.setup.tile_count(); count > tiles_.size()) {
    drawn_cells_ = std::vector<std::atomic<bool>>(4 * count);
    tiles_ = std::vector<Refresh>(count);
  }
  for (Refresh& tile : tiles_) tile.invalidate();
  set_cells(false);
}

void ShadowTiles::set_cells(bool is_drawn) {
  for (std::atomic<bool>& cell : drawn_cells_) cell.store(is_drawn, std::memory_order_relaxed);
}

void ShadowTiles::draw_cell(std::uint32_t cell, FunctionRef<void(std::size_t)> draw) {
  const int column = static_cast<int>(cell) % cell_columns();
  const int row = static_cast<int>(cell) / cell_columns();
  const Size grid = {pass.setup.tile_columns, pass.setup.tile_rows};
  for (const int y : {row / 2, (row + 1) / 2}) {
    for (const int x : {column / 2, (column + 1) / 2}) {
      tiles_[grid.index(x, y)].ensure([&] { draw(grid.index(x, y)); });
    }
  }
  drawn_cells_[cell].store(true, std::memory_order_release);
}

}  // namespace spinney::cpu
