#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "spinney/core/math.hpp"

namespace spinney {

struct NumberedPoint {
  Vec3 position;
  std::uint32_t number;
};

/// Reorders the points as `std::nth_element` does, along their longest axis, and returns that axis.
int split_spatially(std::span<NumberedPoint> points, std::size_t nth);

/// Reorders the points so that each aligned run of `leaf_size` × 2ⁿ of them is a cell of a k-d
/// tree. The order is the same for any number of threads.
void sort_spatially(std::span<NumberedPoint> points, std::size_t leaf_size);

}  // namespace spinney
