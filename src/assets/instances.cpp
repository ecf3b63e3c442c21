#include "spinney/assets/instances.hpp"

#include <algorithm>

#include "assets/instance_block.hpp"
#include "assets/spatial_sort.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"
#include "core/limits.hpp"

namespace spinney {
namespace {

std::vector<std::uint32_t> spatial_order(std::span<const Affine> matrices) {
  std::vector<NumberedPoint> points(matrices.size());
  for (std::uint32_t i = 0; i < points.size(); ++i) points[i] = {matrices[i][3], i};
  sort_spatially(points, InstanceBlock::fan_out);
  std::vector<std::uint32_t> order(points.size());
  std::ranges::transform(points, order.begin(), &NumberedPoint::number);
  return order;
}

/// The level above `count` children, where `child(i)` gives the bounds of one.
template <class ChildAt>
std::vector<InstanceGroup> parents_of(std::size_t count, const ChildAt& child) {
  std::vector<InstanceGroup> parents;
  for (std::size_t first = 0; first < count; first += InstanceBlock::fan_out) {
    Box box;
    float stretch = 0;
    for (std::size_t i = first; i < std::min(count, first + InstanceBlock::fan_out); ++i) {
      const InstanceGroup group = child(i);
      box.include(DVec3(group.center) - DVec3(group.half_size));
      box.include(DVec3(group.center) + DVec3(group.half_size));
      stretch = std::max(stretch, group.stretch);
    }
    const Vec3 center = box.center();
    parents.push_back({.center = center,
                       .stretch = stretch,
                       .half_size = glm::max(box.max - DVec3(center), DVec3(center) - box.min)});
  }
  return parents;
}

void build_levels(InstanceBlock& block) {
  if (block.order.empty()) return;
  block.levels.push_back(parents_of(block.order.size(), [&](std::size_t i) {
    const Affine& matrix = block.matrices[block.order[i]];
    return InstanceGroup{.center = matrix[3],
                         .stretch = static_cast<float>(largest_stretch(glm::mat3(matrix)))};
  }));
  while (block.levels.back().size() > 1) {
    const std::span below = block.levels.back();
    block.levels.push_back(parents_of(below.size(), [&](std::size_t i) { return below[i]; }));
  }
}

}  // namespace

Instances::Instances(std::vector<Affine> matrices) {
  if (matrices.size() > limits::elements) {
    fail("{} instances are more than the limit of {}", matrices.size(), limits::elements);
  }
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    if (!is_finite(matrices[i])) fail("the matrix of instance {} is not finite", i);
  }
  const auto block = std::make_shared<InstanceBlock>();
  block->order = spatial_order(matrices);
  block->matrices = std::move(matrices);
  block->version = unique_number();
  build_levels(*block);
  block_ = block;
}

std::span<const Affine> Instances::matrices() const { return block_->matrices; }

}  // namespace spinney
