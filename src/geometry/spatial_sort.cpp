#include "geometry/spatial_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/parallel.hpp"

namespace spinney {
namespace {

int longest_axis(std::span<const NumberedPoint> points) {
  Vec3 low = points[0].position;
  Vec3 high = low;
  for (const NumberedPoint& point : points) {
    low = glm::min(low, point.position);
    high = glm::max(high, point.position);
  }
  const Vec3 size = high - low;
  if (size.x >= size.y && size.x >= size.z) return 0;
  return size.y >= size.z ? 1 : 2;
}

}  // namespace

void sort_spatially(std::span<NumberedPoint> points, std::size_t leaf_size) {
  constexpr std::size_t min_for_threads = 16384;  // About a millisecond of work.
  if (points.size() <= leaf_size) return;
  const std::size_t split = leaf_size * std::bit_floor((points.size() - 1) / leaf_size);
  const int axis = longest_axis(points);
  std::ranges::nth_element(points, points.begin() + static_cast<std::ptrdiff_t>(split), {},
                           [axis](const NumberedPoint& point) { return point.position[axis]; });

  const std::array halves = {points.first(split), points.subspan(split)};
  const auto sort_half = [&](std::size_t half) { sort_spatially(halves[half], leaf_size); };
  if (points.size() >= min_for_threads) {
    parallel_for(halves.size(), sort_half);
  } else {
    sort_half(0);
    sort_half(1);
  }
}

}  // namespace spinney
