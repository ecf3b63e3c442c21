#pragma once

#include "spinney/assets/geometry.hpp"
#include "spinney/assets/material.hpp"

namespace spinney {

/// Makes the tangents for a normal map on this UV set, which the geometry must have. A vertex on a
/// mirror seam is split in two. Throws as `check_and_repair` does.
void make_tangents(GeometryData& data, const TextureMap& map);

}  // namespace spinney
