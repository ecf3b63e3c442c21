#pragma once

#include "spinney/geometry/geometry.hpp"

namespace spinney {

/// How a normal map lies on a geometry.
struct UvMapping {
  int uv_set = 0;
  glm::mat2 transform{1};
};

/// Makes the tangents for a normal map on this UV set, which the geometry must have. A vertex on a
/// mirror seam is split in two. Throws as `check_and_repair` does.
void make_tangents(GeometryData& data, const UvMapping& map);

/// Likewise, but only for triangles that have UVs and no tangents. Returns whether it made any.
bool add_missing_tangents(UvMapping map, GeometryData& data);

}  // namespace spinney
