#include "scene/reach.hpp"

#include <algorithm>
#include <limits>

#include "core/affine.hpp"
#include "core/volume.hpp"
#include "effects/mesher.hpp"
#include "foliage/field_data.hpp"
#include "scene/mesh_parts.hpp"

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

  [[nodiscard]] double max_within(const Vec3& center, const DVec3& half_size) const {
    return at(center) + glm::dot(glm::abs(slope), half_size);
  }
};

/// Looks for the highest vertex.
class Search {
 public:
  explicit Search(Vertices vertices) : vertices_(vertices) {}

  [[nodiscard]] double best() const { return best_; }

  void visit(const MeshPart& part, const DVec3& direction) {
    if (skips(part, glm::dmat3(part.matrix))) return;
    const Height height = Height{direction}.before(part.matrix);
    if (part.block == nullptr) {
      if (could_improve(height, part.bounds)) visit(part, part.pose, height);
      return;
    }
    const auto enters = [&](const TreeBox& group) { return could_improve(height, part, group); };
    part.block->tree.search(enters, [&](std::uint32_t instance) {
      const DAffine matrix(part.block->matrices[instance]);
      const Height own = height.before(matrix);
      if (could_improve(own, part.bounds) && !skips(part, glm::dmat3(matrix))) {
        visit(part, part.pose_of(instance), own);
      }
    });
  }

 private:
  [[nodiscard]] bool skips(const MeshPart& part, const glm::dmat3& linear) const {
    return vertices_ == Vertices::that_show && part.geometry->topology == Topology::triangles &&
           is_collapsed(linear);
  }

  [[nodiscard]] bool could_improve(const Height& height, const LocalBounds& bounds) const {
    return height.max_within(bounds.center, bounds.half_size) > best_;
  }

  [[nodiscard]] bool could_improve(const Height& height, const MeshPart& part,
                                   const TreeBox& group) const {
    const double margin = glm::length(height.slope) * group.stretch * part.bounds.reach();
    return height.max_within(group.center, group.half_size) + margin > best_;
  }

  void visit(const MeshPart& part, const Pose& pose, const Height& height) {
    const CookedGeometry& geometry = last_pose_.of(*part.geometry, pose);
    for (const Meshlet& meshlet :
         geometry.meshlets.subspan(part.meshlets.first, part.meshlets.count)) {
      if (!could_improve(height, meshlet.bounds)) continue;
      for (const std::size_t primitive :
           geometry.source_triangles.subspan(meshlet.first_triangle, meshlet.triangle_count)) {
        const Vec3& a = geometry.positions[geometry.vertex_at(primitive, 0)];
        const Vec3& b = geometry.positions[geometry.vertex_at(primitive, 1)];
        const Vec3& c = geometry.positions[geometry.vertex_at(primitive, 2)];
        const double highest = std::max({height.at(a), height.at(b), height.at(c)});
        if (highest > best_ && !skips(part, {DVec3(b - a), DVec3(c - a), DVec3(0)})) {
          best_ = highest;
        }
      }
    }
  }

  Vertices vertices_;
  double best_ = -std::numeric_limits<double>::infinity();
  LastPose last_pose_;
};

/// Billboards are turned so that they reach farthest.
double reach_of(const Effect& effect, const DAffine& matrix, const DVec3& direction) {
  const DVec3 level(direction.x, 0, direction.z);
  const DVec3 right = glm::length(level) > 0 ? glm::normalize(level) : DVec3(1, 0, 0);
  particles::Mesher mesher;
  mesher.mesh(effect, matrix, {right, DVec3(0, 1, 0), DVec3(-right.z, 0, right.x)});
  const Height height = Height{direction}.before(matrix);
  double best = -std::numeric_limits<double>::infinity();
  for (const Vec3& position : mesher.geometry().positions) {
    best = std::max(best, height.at(position));
  }
  return best;
}

}  // namespace

double reach(const Scene& scene, const Assets& assets, const DVec3& direction,
             const Measured& measured) {
  const SceneData& data = SceneData::of(scene);
  const bool counts_all = measured.vertices == Vertices::all;
  Search search(measured.vertices);
  PartFinder finder(counts_all ? HiddenInstances::count : HiddenInstances::are_skipped);
  const auto visit_part = [&](const MeshPart& part) {
    const bool is_catcher = assets.materials.contains(part.material) &&
                            assets.materials.get(part.material).shading == Shading::shadow_catcher;
    if (!is_catcher) search.visit(part, direction);
  };
  data.for_each_drawn_mesh(
      measured.layers, measured.roots,
      [&](std::uint32_t mesh) { finder.for_each_part(data, assets, mesh, visit_part); },
      counts_all ? SceneData::Levels::shown : SceneData::Levels::all);
  double best = search.best();
  data.for_each_drawn_field(
      measured.layers, measured.roots, [&](std::uint32_t node, const Field& field) {
        const FieldData& own = FieldData::of(field);
        for (const auto& [square, slot] : own.regions) {
          const Box box = own.box_of(square, slot.summary);
          if (box.empty()) continue;
          const Volume volume =
              Volume::of(data.hierarchy.world_matrix(node), box.center(), box.size() / 2.0);
          best = std::max(best, glm::dot(direction, volume.center) + volume.extent(direction));
        }
      });
  data.for_each_drawn_effect(
      measured.layers, measured.roots, [&](std::uint32_t node, const Effect& effect) {
        best = std::max(best, reach_of(effect, data.hierarchy.world_matrix(node), direction));
      });
  return best;
}

Box box_around(const Scene& scene, const Assets& assets, const Measured& measured) {
  Box box;
  for (int axis = 0; axis < 3; ++axis) {
    box.max[axis] = reach(scene, assets, glm::dmat3(1)[axis], measured);
    box.min[axis] = 0 - reach(scene, assets, glm::dmat3(-1)[axis], measured);  // Never minus zero.
  }
  return box;
}

}  // namespace spinney
