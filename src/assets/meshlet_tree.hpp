#pragma once

#include <cstdint>
#include <vector>

#include "spinney/core/math.hpp"

namespace spinney {

struct CookedGeometry;

/// Boxes over a geometry's meshlets, for rays. Box i of level 0 bounds meshlet `order[i]`; on a
/// higher level, boxes 4i to 4i + 3 of the level below. The last level has one box, unless it is
/// empty.
struct MeshletTree {
  static constexpr std::size_t fan_out = 4;

  std::vector<std::uint32_t> order;
  std::vector<std::vector<Box>> levels;

  /// Built on first use, since most geometries are only drawn. Any number of threads may call it.
  [[nodiscard]] static const MeshletTree& of(const CookedGeometry& geometry);
};

}  // namespace spinney
