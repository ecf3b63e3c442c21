#pragma once

#include <span>

#include "spinney/geometry/geometry.hpp"

namespace spinney {

/// As `extract_group`, for several groups end to end.
[[nodiscard]] Geometry extract_groups(const Geometry& geometry,
                                      std::span<const GeometryGroup> groups);

}  // namespace spinney
