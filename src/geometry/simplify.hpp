#pragma once

#include "spinney/geometry/geometry.hpp"

namespace spinney {

/// The corners of some triangles, three by three, as numbers of a `GeometryData`'s vertices.
using CornerList = std::vector<std::uint32_t>;

/// Each set of triangles that hang together, whatever seams run through it.
[[nodiscard]] std::vector<CornerList> islands_of(const GeometryData& data);

/// Keeps about `share` of the triangles, and moves no surface by more than `error` metres. Borders
/// and seams stay as they are unless that leaves far too many.
[[nodiscard]] CornerList simplified(const GeometryData& data, const CornerList& corners,
                                    double share, double error);

}  // namespace spinney
