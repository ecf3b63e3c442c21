#pragma once

#include "spinney/assets/geometry.hpp"

// For formats that list each corner of each face. Both expect indices that are in range.

namespace spinney {

/// Gives each corner whose normal is absent or zero the mean of the faces that meet at its
/// position within `crease` of its own. Every corner then has a vertex to itself.
void make_creased_normals(GeometryData& data, Angle crease);

/// Joins vertices that are equal in every array, and drops unused ones.
void weld(GeometryData& data);

}  // namespace spinney
