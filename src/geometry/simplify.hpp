#pragma once

#include "spinney/geometry/geometry.hpp"

namespace spinney {

/// Keeps about `share` of the triangles, and moves no surface by more than `error` metres. Edge
/// collapse would leave a tree bare, so islands that are small beside `size` are thinned instead,
/// and those that stay grow to cover as much.
void simplify(GeometryData& data, double share, double size, double error);

}  // namespace spinney
