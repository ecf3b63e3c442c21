#pragma once

#include "spinney/assets/geometry.hpp"
#include "spinney/assets/material.hpp"

namespace spinney {

/// Makes the tangents for a normal map on this UV set, which the geometry must have. A vertex on a
/// mirror seam is split in two. Throws as `check_and_repair` does.
void make_tangents(GeometryData& data, const TextureMap& map);

/// Likewise, but only for triangles that have UVs and no tangents. Returns whether it made any.
bool add_missing_tangents(TextureMap map, GeometryData& data);

}  // namespace spinney
