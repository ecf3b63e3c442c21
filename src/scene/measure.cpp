#include "spinney/scene/measure.hpp"

#include <algorithm>
#include <limits>

#include "assets/cooked_geometry.hpp"
#include "assets/instance_block.hpp"
#include "core/affine.hpp"
#include "scene/reach.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// The function point → dot(slope, point) + offset.
struct Height {
  DVec3 slope;
  double offset = 0;

  [[nodiscard]] double at(const Vec3& point) const {
    return glm::dot(slope, DVec3(point)) + offset;
  }

  /// The same function, of points that `matrix` has yet to move.
  [[nodiscard]] Height before(const DAffine& matrix) const {
    return {slope * glm::dmat3(matrix), glm::dot(slope, matrix[3]) + offset};
  }

  [[nodiscard]] double most_within(const Vec3& center, const Vec3& half_size) const {
    return at(center) + glm::dot(glm::abs(slope), DVec3(half_size));
  }
};

struct Search {
  Collapsed collapsed;
  double best = -std::numeric_limits<double>::infinity();

  [[nodiscard]] bool skips(const DAffine& matrix) const {
    return collapsed == Collapsed::is_ignored && is_collapsed(glm::dmat3(matrix));
  }

  [[nodiscard]] bool could_improve(const Height& height, const LocalBounds& bounds) const {
    return height.most_within(bounds.center, bounds.half_size) > best;
  }

  void visit(const CookedGeometry& geometry, const Height& height) {
    if (!could_improve(height, geometry.bounds)) return;
    for (const Meshlet& meshlet : geometry.meshlets) {
      if (!could_improve(height, meshlet.bounds)) continue;
      for (const std::size_t triangle :
           geometry.source_triangles.subspan(meshlet.first_triangle, meshlet.triangle_count)) {
        const Vec3& a = geometry.positions[geometry.indices[3 * triangle]];
        const Vec3& b = geometry.positions[geometry.indices[3 * triangle + 1]];
        const Vec3& c = geometry.positions[geometry.indices[3 * triangle + 2]];
        const double highest = std::max({height.at(a), height.at(b), height.at(c)});
        if (highest > best && !skips({b - a, c - a, DVec3(0), DVec3(0)})) best = highest;
      }
    }
  }

  void visit(const CookedGeometry& geometry, const Height& height, const InstanceBlock& block,
             std::uint32_t level, std::uint32_t index) {
    const InstanceGroup& group = block.levels[level][index];
    const double margin = glm::length(height.slope) * group.stretch * geometry.bounds.reach();
    if (height.most_within(group.center, group.half_size) + margin <= best) return;
    for (std::uint32_t i = 0; i < block.child_count(level, index); ++i) {
      const std::uint32_t child = index * InstanceBlock::fan_out + i;
      if (level > 0) {
        visit(geometry, height, block, level - 1, child);
      } else if (const DAffine matrix(block.matrices[block.order[child]]); !skips(matrix)) {
        visit(geometry, height.before(matrix));
      }
    }
  }
};

}  // namespace

double reach(const Scene& scene, const Assets& assets, const DVec3& direction,
             Collapsed collapsed) {
  const SceneData& data = SceneData::of(scene);
  Search search{collapsed};
  for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
    const CookedGeometry& geometry = CookedGeometry::of(data.geometry_of(mesh, assets));
    const DAffine world_from_node = data.hierarchy.world_matrix(data.meshes[mesh].node.index());
    if (search.skips(world_from_node)) continue;
    const Height height = Height{direction}.before(world_from_node);
    const Instances* instances = data.instances.find(mesh);
    if (instances == nullptr) {
      search.visit(geometry, height);
    } else if (instances->count() > 0) {
      const InstanceBlock& block = InstanceBlock::of(*instances);
      search.visit(geometry, height, block, block.root_level(), 0);
    }
  }
  return search.best;
}

Box bounds(const Scene& scene, const Assets& assets) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    const DVec3 direction = glm::dmat3(1)[axis];
    box.max[axis] = reach(scene, assets, direction, Collapsed::counts);
    box.min[axis] = 0 - reach(scene, assets, -direction, Collapsed::counts);  // Never minus zero.
  }
  return box;
}

std::uint64_t triangle_count(const Scene& scene, const Assets& assets) {
  const SceneData& data = SceneData::of(scene);
  std::uint64_t count = 0;
  for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
    const Instances* instances = data.instances.find(mesh);
    count += data.geometry_of(mesh, assets).triangle_count() *
             (instances != nullptr ? instances->count() : 1);
  }
  return count;
}

}  // namespace spinney
