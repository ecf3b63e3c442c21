#pragma once

#include <map>

#include "foliage/ground_paint.hpp"
#include "foliage/heights.hpp"
#include "foliage/plant_tree.hpp"

namespace spinney {

struct Cell : PlantCluster {
  Square square;  ///< Within its region.
  bool is_modified = false;
};

/// What is known of a region without loading it.
struct RegionSummary {
  std::vector<std::uint32_t> plants{};  ///< By type. Later types have none.
  std::uint64_t quads = 0;
  std::uint64_t bytes = 0;  ///< In memory.
  Box box{};                ///< In its own space, around the ground and the plants.
  double spacing = 1;       ///< That the box is for.

  [[nodiscard]] std::uint64_t plant_count() const;
};

/// Its space starts at its corner of least x and z, and is in metres.
struct Region {
  explicit Region(int size) : heights(size) {}

  /// Made if need be. The square may be another region's: only its place in one counts.
  Cell& cell_at(Square square);
  [[nodiscard]] const Cell* find_cell(Square square) const;
  /// The one that holds the plant of this number, which must exist.
  [[nodiscard]] const Cell& cell_numbered(std::uint32_t number) const;
  /// After any of its cells has been fitted again. Those that are empty go.
  void rebuild_tree();
  /// Moves the plants to the ground's new width.
  void stretch(double factor, std::span<const TypeReach> types);

  /// But for the plants of each type, which edits keep count of.
  void summarize(double spacing, RegionSummary& summary) const;

  Heights heights;
  GroundPaint paint;
  std::map<std::uint32_t, Cell> cells;  ///< By Morton code.
  std::vector<PlantGroup> groups;       ///< Over the cells' roots. The root is the last.
  std::vector<PlantRun> runs;           ///< In step with `cells`.
};

}  // namespace spinney
