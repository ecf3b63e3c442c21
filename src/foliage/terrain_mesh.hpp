#pragma once

#include "foliage/heights.hpp"
#include "spinney/assets/geometry.hpp"

namespace spinney {

/// A node of a region's ground as 32 × 32 quads, in the region's space, for `TerrainBlend`. A skirt
/// hangs from its edges, to close the gaps to neighbours of any other level. `corner` is the
/// region's, in the field's space.
[[nodiscard]] Geometry make_terrain_mesh(const Heights& heights, int level, Square node,
                                         double spacing, const GroundPoint& corner);

/// How far the skirt hangs below the node's lowest vertex, at most.
[[nodiscard]] inline double skirt_depth(const Heights::Node& node, int level, double spacing) {
  return (node.most - node.least) / 4 + spacing * (1 << level);
}

}  // namespace spinney
