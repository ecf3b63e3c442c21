#pragma once

#include <algorithm>
#include <cmath>

#include "spinney/core/math.hpp"

namespace spinney {

/// A `Box` in floats, for hot loops. It goes axis by axis, since GLM's `min` compiles to branches.
struct Extent {
  Vec3 low{INFINITY};
  Vec3 high{-INFINITY};

  void include(const Vec3& point) { include(Extent{point, point}); }
  void include(const Extent& other) {
    low = {std::min(low.x, other.low.x), std::min(low.y, other.low.y),
           std::min(low.z, other.low.z)};
    high = {std::max(high.x, other.high.x), std::max(high.y, other.high.y),
            std::max(high.z, other.high.z)};
  }

  [[nodiscard]] float squared_distance_to(const Vec3& point) const {
    const Vec3 nearest = {std::min(std::max(point.x, low.x), high.x),
                          std::min(std::max(point.y, low.y), high.y),
                          std::min(std::max(point.z, low.z), high.z)};
    return glm::dot(point - nearest, point - nearest);
  }

  [[nodiscard]] Box box() const { return {low, high}; }
};

}  // namespace spinney
