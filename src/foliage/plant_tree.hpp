#pragma once

#include <vector>

#include "assets/plant_block.hpp"
#include "foliage/cooked_type.hpp"
#include "foliage/grid.hpp"

namespace spinney {

/// Adds groups above these, eight to one, until the last is the root. `first_number` comes in
/// counted from the first plant of them all.
void build_tree_over(std::vector<PlantGroup>& groups);

/// Plants that lie together: those of a cell, or of a meadow's tile.
struct PlantCluster {
  PlantCluster() = default;
  // The groups point into both arrays.
  PlantCluster(PlantCluster&&) = default;
  PlantCluster& operator=(PlantCluster&&) = default;
  ~PlantCluster() = default;

  /// Puts the plants in order of type, and within a type with neighbours together.
  void sort();
  /// Makes the groups again, and gives up spare memory.
  void fit(std::span<const TypeReach> types);

  std::vector<PackedPlant> plants;
  std::vector<PlantGroup> groups;  ///< The root is the last.
  PlantRun run;                    ///< As of the last `fit`.
};

}  // namespace spinney
