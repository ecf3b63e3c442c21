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

/// Looks through one part of a mesh for a vertex higher than `best`.
struct Search {
  const CookedGeometry& geometry;
  MeshletRange meshlets;
  Collapsed collapsed;
  double& best;

  [[nodiscard]] bool skips(const glm::dmat3& linear) const {
    if (collapsed == Collapsed::counts) return false;
    return geometry.topology == Topology::triangles && is_collapsed(linear);
  }

  [[nodiscard]] bool could_improve(const Height& height, const LocalBounds& bounds) const {
    return height.most_within(bounds.center, bounds.half_size) > best;
  }

  void visit(const Height& height) const {
    if (!could_improve(height, geometry.bounds)) return;
    for (const Meshlet& meshlet : geometry.meshlets.subspan(meshlets.first, meshlets.count)) {
      if (!could_improve(height, meshlet.bounds)) continue;
      for (const std::size_t primitive :
           geometry.source_triangles.subspan(meshlet.first_triangle, meshlet.triangle_count)) {
        const Vec3& a = geometry.positions[geometry.vertex_at(primitive, 0)];
        const Vec3& b = geometry.positions[geometry.vertex_at(primitive, 1)];
        const Vec3& c = geometry.positions[geometry.vertex_at(primitive, 2)];
        const double highest = std::max({height.at(a), height.at(b), height.at(c)});
        if (highest > best && !skips({DVec3(b - a), DVec3(c - a), DVec3(0)})) best = highest;
      }
    }
  }

  void visit(const Height& height, const InstanceBlock& block, std::uint32_t level,
             std::uint32_t index) const {
    const InstanceGroup& group = block.levels[level][index];
    const double margin = glm::length(height.slope) * group.stretch * geometry.bounds.reach();
    if (height.most_within(group.center, group.half_size) + margin <= best) return;
    for (std::uint32_t i = 0; i < block.child_count(level, index); ++i) {
      const std::uint32_t child = index * InstanceBlock::fan_out + i;
      if (level > 0) {
        visit(height, block, level - 1, child);
      } else if (const DAffine matrix(block.matrices[block.order[child]]);
                 !skips(glm::dmat3(matrix))) {
        visit(height.before(matrix));
      }
    }
  }
};

/// Calls `visit` for each part of each mesh that is drawn.
void for_each_drawn_part(
    const SceneData& data, const Assets& assets, Layers layers,
    FunctionRef<void(std::uint32_t mesh, const CookedGeometry&, MeshletRange)> visit) {
  for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
    if (!data.draws_mesh(mesh, layers)) continue;
    const CookedGeometry& geometry = CookedGeometry::of(data.geometry_of(mesh, assets));
    data.for_each_part(mesh, geometry,
                       [&](MaterialId, MeshletRange meshlets) { visit(mesh, geometry, meshlets); });
  }
}

}  // namespace

double reach(const Scene& scene, const Assets& assets, const DVec3& direction, Layers layers,
             Collapsed collapsed, Entity root) {
  const SceneData& data = SceneData::of(scene);
  double best = -std::numeric_limits<double>::infinity();
  for_each_drawn_part(
      data, assets, layers,
      [&](std::uint32_t mesh, const CookedGeometry& geometry, MeshletRange meshlets) {
        if (root && !data.hierarchy.is_within(data.meshes[mesh].node.index(), root.index())) return;
        const Search search{geometry, meshlets, collapsed, best};
        const DAffine world_from_node = data.hierarchy.world_matrix(data.meshes[mesh].node.index());
        if (search.skips(glm::dmat3(world_from_node))) return;
        const Height height = Height{direction}.before(world_from_node);
        const Instances* instances = data.instances.find(mesh);
        if (instances == nullptr) {
          search.visit(height);
        } else if (instances->count() > 0) {
          const InstanceBlock& block = InstanceBlock::of(*instances);
          search.visit(height, block, block.root_level(), 0);
        }
      });
  return best;
}

Box bounds(const Scene& scene, const Assets& assets, Entity root) {
  if (root) SceneData::of(scene).index_of(root, "bounds");
  const auto reach_toward = [&](const DVec3& direction) {
    return reach(scene, assets, direction, all_layers, Collapsed::counts, root);
  };
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.max[axis] = reach_toward(glm::dmat3(1)[axis]);
    box.min[axis] = 0 - reach_toward(glm::dmat3(-1)[axis]);  // Never minus zero.
  }
  return box;
}

std::uint64_t triangle_count(const Scene& scene, const Assets& assets) {
  const SceneData& data = SceneData::of(scene);
  std::uint64_t count = 0;
  for_each_drawn_part(
      data, assets, all_layers,
      [&](std::uint32_t mesh, const CookedGeometry& geometry, MeshletRange meshlets) {
        if (geometry.topology != Topology::triangles) return;
        const Instances* instances = data.instances.find(mesh);
        const Meshlet& last = geometry.meshlets[meshlets.first + meshlets.count - 1];
        const std::uint64_t triangles = last.first_triangle + last.triangle_count -
                                        geometry.meshlets[meshlets.first].first_triangle;
        count += triangles * (instances != nullptr ? instances->count() : 1);
      });
  return count;
}

}  // namespace spinney
