#include "geometry/spatial_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "core/parallel.hpp"
#include "geometry/extent.hpp"

namespace spinney {
namespace {

int longest_axis(std::span<const NumberedPoint> points) {
  Extent extent;
  for (const NumberedPoint& point : points) extent.include(point.position);
  const Vec3 size = extent.high - extent.low;
  if (size.x >= size.y && size.x >= size.z) return 0;
  return size.y >= size.z ? 1 : 2;
}

/// Lomuto's partition, with no branch to mispredict. Returns where the pivot ends up.
template <int Axis>
std::size_t partition_points(std::span<NumberedPoint> points) {
  const auto key = [&](std::size_t i) { return points[i].position[Axis]; };
  const std::size_t step = points.size() / 4;
  const auto [low, high] =
      key(step) < key(3 * step) ? std::pair(step, 3 * step) : std::pair(3 * step, step);
  const std::size_t not_low = key(2 * step) < key(low) ? low : 2 * step;
  std::swap(points[key(high) < key(not_low) ? high : not_low], points.back());

  const float pivot = points.back().position[Axis];
  NumberedPoint* end_of_less = points.data();
  for (NumberedPoint& point : points.first(points.size() - 1)) {
    const bool is_less = point.position[Axis] < pivot;
    std::swap(point, *end_of_less);
    end_of_less += is_less;
  }
  std::swap(*end_of_less, points.back());
  return static_cast<std::size_t>(end_of_less - points.data());
}

/// Quickselect. Where that makes little headway, as among equal keys, the library's takes over.
template <int Axis>
void select_point(std::span<NumberedPoint> points, std::size_t nth) {
  for (std::size_t budget = 6 * points.size(); points.size() > 3 && points.size() <= budget;) {
    budget -= points.size();
    const std::size_t pivot = partition_points<Axis>(points);
    if (pivot == nth) return;
    points = nth < pivot ? points.first(pivot) : points.subspan(pivot + 1);
    if (nth > pivot) nth -= pivot + 1;
  }
  std::ranges::nth_element(points, points.begin() + static_cast<std::ptrdiff_t>(nth), {},
                           [](const NumberedPoint& point) { return point.position[Axis]; });
}

}  // namespace

int split_spatially(std::span<NumberedPoint> points, std::size_t nth) {
  constexpr std::array selects = {&select_point<0>, &select_point<1>, &select_point<2>};
  const int axis = longest_axis(points);
  selects[static_cast<std::size_t>(axis)](points, nth);
  return axis;
}

void sort_spatially(std::span<NumberedPoint> points, std::size_t leaf_size) {
  constexpr std::size_t min_for_threads = 32768;  // About a millisecond of work.
  if (points.size() <= leaf_size) return;
  const std::size_t split = leaf_size * std::bit_floor((points.size() - 1) / leaf_size);
  split_spatially(points, split);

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
