#pragma once

#include "spinney/geometry/geometry.hpp"

// For formats that list each corner of each face. Both expect indices that are in range.

namespace spinney {

/// Gives each corner whose normal is absent or zero the mean of the faces that meet at its
/// position within `crease` of its own. Every corner then has a vertex to itself.
void make_creased_normals(GeometryData& data, Angle crease);

/// Takes away its indices and normals, which leaves it faceted in every pose.
void make_faceted(GeometryData& data);

/// Gives flat-shaded triangles vertices and normals of their own. The data must be sound.
void spell_out_flat_normals(GeometryData& data);

/// Joins vertices that are equal in every array, and drops unused ones.
void weld(GeometryData& data);

}  // namespace spinney
