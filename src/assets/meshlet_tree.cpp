#include "assets/meshlet_tree.hpp"

#include "assets/cooked_geometry.hpp"
#include "assets/spatial_sort.hpp"

namespace spinney {
namespace {

MeshletTree build_tree(std::span<const Meshlet> meshlets) {
  std::vector<NumberedPoint> centers(meshlets.size());
  for (std::uint32_t i = 0; i < centers.size(); ++i) centers[i] = {meshlets[i].bounds.center, i};
  sort_spatially(centers, MeshletTree::fan_out);

  MeshletTree tree{{}, {{}}};
  for (const NumberedPoint& center : centers) {
    const DVec3 half_size = meshlets[center.number].bounds.half_size;
    tree.order.push_back(center.number);
    tree.levels[0].push_back(
        {DVec3(center.position) - half_size, DVec3(center.position) + half_size});
  }
  while (tree.levels.back().size() > 1) {
    const std::vector<Box>& below = tree.levels.back();
    std::vector<Box> level((below.size() + MeshletTree::fan_out - 1) / MeshletTree::fan_out);
    for (std::size_t i = 0; i < below.size(); ++i) {
      level[i / MeshletTree::fan_out].include(below[i].min);
      level[i / MeshletTree::fan_out].include(below[i].max);
    }
    tree.levels.push_back(std::move(level));
  }
  return tree;
}

}  // namespace

const MeshletTree& MeshletTree::of(const CookedGeometry& geometry) {
  if (!geometry.has_tree.load(std::memory_order_acquire)) {
    // It is built outside the lock: a thread that waits for a parallel sort may be given other
    // work, which could ask for this very tree.
    MeshletTree built = build_tree(geometry.meshlets);
    const std::scoped_lock lock(geometry.tree_mutex);
    if (!geometry.has_tree) geometry.tree = std::move(built);
    geometry.has_tree.store(true, std::memory_order_release);
  }
  return geometry.tree;
}

}  // namespace spinney
