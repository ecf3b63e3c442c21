#pragma once

#include "spinney/geometry/geometry.hpp"

// These expect indices that are in range.

namespace spinney {

/// Takes away its indices and normals, which leaves it faceted in every pose.
void make_faceted(GeometryData& data);

/// Gives flat-shaded triangles vertices and normals of their own. The data must be sound.
void spell_out_flat_normals(GeometryData& data);

/// Joins vertices that are equal in every array, and drops unused ones.
void weld(GeometryData& data);

}  // namespace spinney
