#pragma once

#include "physics/obstacles.hpp"

namespace spinney::physics {

struct ScatterArea {
  DVec3 center;
  DVec3 up;  ///< A unit vector.
  std::optional<double> radius;
};

/// Random poses for spheres of these radii, low over the area and clear of each other and of the
/// obstacles.
[[nodiscard]] std::vector<btTransform> scattered_poses(std::span<const double> radii,
                                                       const ScatterArea& area, std::uint64_t seed,
                                                       Obstacles& obstacles);

}  // namespace spinney::physics
