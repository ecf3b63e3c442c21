#pragma once

#include "foliage/heights.hpp"
#include "spinney/geometry/geometry.hpp"

namespace spinney {

struct TerrainPatch {
  const Heights& heights;
  int level = 0;
  Square node{};
  double spacing = 1;
  GroundPoint corner{0};  ///< Of the region, in the field's space.
  double raggedness = 0;  ///< As in `CookedLayers`.
};

/// The first UV set at the region's corner. Pictures start again every few kilometres, so that far
/// from the origin floats still do for them.
[[nodiscard]] inline GroundPoint uv_origin_of(const TerrainPatch& patch) {
  return glm::mod(patch.corner, 4096.0);
}

/// A node of a region's ground as 32 × 32 quads, in the region's space, for `TerrainBlend`. A skirt
/// hangs from its edges, to close the gaps to neighbours of other levels.
[[nodiscard]] Geometry make_terrain_mesh(const TerrainPatch& patch);

/// How far the skirt hangs below the node's lowest vertex, at most.
[[nodiscard]] inline double skirt_depth(const Heights::Node& node, int level, double spacing) {
  return (node.max - node.min) + spacing * (1 << level);
}

}  // namespace spinney
