// A sample sort: the planes of the k-d tree come from a few of the items, so that threads can share
// one pass over all of them. Cells are then only about equal, but keep their items in order.

#include "geometry/spatial_cells.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"
#include "core/random.hpp"

namespace spinney {
namespace {

using Cells = std::vector<std::span<std::uint32_t>>;

class SampledTree {
 public:
  static constexpr std::size_t max_leaves = 256;  ///< So that a byte names one.

  SampledTree(std::uint32_t first, std::size_t count, Locate locate)
      : leaf_count_(std::min(max_leaves, std::bit_floor(count / (cell_size * 3 / 4)))) {
    constexpr std::size_t samples_a_leaf = 64;  // Leaves then differ by about an eighth.
    std::vector<NumberedPoint> samples(leaf_count_ * samples_a_leaf);
    const std::size_t step = count / samples.size();
    for (std::size_t i = 0; i < samples.size(); ++i) {
      // Even steps could fall in with the rows of a grid.
      const std::size_t item = i * count / samples.size() + scrambled(i) % step;
      samples[i].number = first + static_cast<std::uint32_t>(item);
    }
    locate(samples);
    split(1, samples);
  }

  [[nodiscard]] std::size_t leaf_count() const { return leaf_count_; }

  /// For the items from `first` on.
  void find_leaves(std::uint32_t first, std::span<std::uint8_t> leaves, Locate locate) const {
    std::array<NumberedPoint, 512> batch{};
    for (std::size_t done = 0; done < leaves.size(); done += batch.size()) {
      const std::span points = std::span(batch).first(std::min(batch.size(), leaves.size() - done));
      for (NumberedPoint& point : points) point.number = first++;
      locate(points);
      for (std::size_t i = 0; i < points.size(); ++i) {
        leaves[done + i] = leaf_at(points[i].position);
      }
    }
  }

 private:
  struct Plane {
    std::uint32_t axis;
    float place;
  };

  [[nodiscard]] std::uint8_t leaf_at(const Vec3& position) const {
    const std::array coordinates = {position.x, position.y, position.z};
    std::size_t node = 1;
    while (node < leaf_count_) {
      node = 2 * node + std::size_t{coordinates[planes_[node].axis] >= planes_[node].place};
    }
    return static_cast<std::uint8_t>(node - leaf_count_);
  }

  void split(std::size_t node, std::span<NumberedPoint> samples) {
    if (node >= leaf_count_) return;
    const std::size_t half = samples.size() / 2;
    const int axis = split_spatially(samples, half);
    planes_[node] = {static_cast<std::uint32_t>(axis), samples[half].position[axis]};
    split(2 * node, samples.first(half));
    split(2 * node + 1, samples.subspan(half));
  }

  std::size_t leaf_count_;
  std::array<Plane, max_leaves> planes_{};  ///< The root is 1, and 2n and 2n + 1 are under n.
};

/// A counting sort.
Cells sort_into_leaves(std::span<std::uint32_t> numbers, std::uint32_t first, Locate locate) {
  constexpr std::size_t block = 16384;
  const SampledTree tree(first, numbers.size(), locate);
  std::vector<std::uint8_t> leaves(numbers.size());
  // For each block and leaf: how many items, and then where the next one goes.
  std::vector<std::array<std::uint32_t, SampledTree::max_leaves>> places(leaves.size() / block + 1);
  parallel_for_runs(leaves.size(), block, [&](std::size_t start, std::size_t end) {
    const std::span own = std::span(leaves).subspan(start, end - start);
    tree.find_leaves(first + static_cast<std::uint32_t>(start), own, locate);
    for (const std::uint8_t leaf : own) ++places[start / block][leaf];
  });
  Cells cells;
  std::uint32_t total = 0;
  for (std::size_t leaf = 0; leaf < tree.leaf_count(); ++leaf) {
    const std::uint32_t start = total;
    for (auto& own : places) total += std::exchange(own[leaf], total);
    if (total > start) cells.push_back(numbers.subspan(start, total - start));
  }
  parallel_for_runs(leaves.size(), block, [&](std::size_t start, std::size_t end) {
    auto next = places[start / block];
    for (std::size_t i = start; i < end; ++i) {
      numbers[next[leaves[i]]++] = first + static_cast<std::uint32_t>(i);
    }
  });
  return cells;
}

void add_equal_cells(std::span<std::uint32_t> sorted, Cells& cells) {
  for (std::size_t start = 0; start < sorted.size(); start += cell_size) {
    cells.push_back(sorted.subspan(start, std::min(cell_size, sorted.size() - start)));
  }
}

}  // namespace

void sort_numbers_spatially(std::span<std::uint32_t> numbers, std::size_t leaf_size,
                            Locate locate) {
  if (numbers.size() <= leaf_size) return;
  std::vector<NumberedPoint> points(numbers.size());
  for (std::size_t i = 0; i < points.size(); ++i) points[i].number = numbers[i];
  locate(points);
  sort_spatially(points, leaf_size);
  std::ranges::transform(points, numbers.begin(), &NumberedPoint::number);
}

Cells sort_into_cells(std::span<std::uint32_t> numbers, std::uint32_t first, Locate locate) {
  Cells cells;
  if (numbers.size() <= 4 * cell_size) {
    std::iota(numbers.begin(), numbers.end(), first);
    sort_numbers_spatially(numbers, cell_size, locate);
    add_equal_cells(numbers, cells);
    return cells;
  }
  // A leaf is too large if there are millions of items, or if the sample was misled.
  const Cells leaves = sort_into_leaves(numbers, first, locate);
  parallel_for(leaves.size(), [&](std::size_t i) {
    if (leaves[i].size() > max_cell_size) sort_numbers_spatially(leaves[i], cell_size, locate);
  });
  for (const std::span<std::uint32_t> leaf : leaves) {
    if (leaf.size() > max_cell_size) {
      add_equal_cells(leaf, cells);
    } else {
      cells.push_back(leaf);
    }
  }
  return cells;
}

}  // namespace spinney
