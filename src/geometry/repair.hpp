#pragma once

#include "spinney/geometry/geometry.hpp"

namespace spinney {

/// Throws for what cannot be drawn. Otherwise leaves the data indexed, with a normal at every
/// vertex of a triangle, and with only finite numbers.
void check_and_repair(GeometryData& data);

/// From the two arrays that files have. Throws for a joint with weight that is out of range.
[[nodiscard]] std::vector<Influences> to_influences(std::span<const Vec4> joints,
                                                    std::span<const Vec4> weights);

}  // namespace spinney
