#pragma once

#include <array>
#include <map>
#include <vector>

#include "assets/asset_layout.hpp"
#include "foliage/grid.hpp"

namespace spinney {

/// The painted weights of one cell, on a lattice that has points on all four edges. Neighbours
/// repeat the edge that they share, so no tile needs another.
struct PaintTile {
  static constexpr int side = 2 * cell_side;  ///< In steps of the lattice.
  static constexpr Size size = {side + 1, side + 1};

  Square square;  ///< Within its region.
  /// By layer, and empty where all is 0. At each point they sum to at most 255, and the rest is
  /// left to the layers' habitats.
  std::array<std::vector<std::uint8_t>, max_terrain_layers> planes{};
  std::uint64_t version = 0;

  /// From 0 to 1. Each of `place`'s coordinates is from 0 to 1 too.
  [[nodiscard]] double weight_at(std::size_t layer, const glm::dvec2& place) const;
  [[nodiscard]] std::size_t bytes() const;
};

/// The paint of one region. Only cells that have some take memory.
class GroundPaint {
 public:
  using Tiles = std::map<std::uint32_t, PaintTile>;  ///< By Morton code.

  [[nodiscard]] const Tiles& tiles() const { return tiles_; }
  /// Those in a square of 2^level cells.
  [[nodiscard]] std::vector<const PaintTile*> tiles_in(int level, Square node) const;
  [[nodiscard]] const PaintTile* find(Square square) const;
  /// It changes with any tile.
  [[nodiscard]] std::uint64_t version() const { return version_; }
  [[nodiscard]] std::size_t bytes() const;

  /// In place of the one on its square. A tile without planes only removes that.
  void put(PaintTile tile);

 private:
  Tiles tiles_;
  std::uint64_t version_ = 0;
};

}  // namespace spinney
