#pragma once

#include <algorithm>
#include <array>

#include "assets/opacity.hpp"
#include "core/affine.hpp"
#include "scene/mesh_parts.hpp"
#include "scene/rays/ray_primitives.hpp"
#include "spinney/scene/raycast.hpp"

// What a ray's search is made of, for meshes and for fields.

namespace spinney::rays {

enum class Search : std::uint8_t { all, nearest, any };

/// The ray, with a unit direction, and what has been found.
struct Query {
  Ray ray;
  double near;
  double far;
  double threshold;
  bool ignores_alpha;
  float min_alpha;
  Search search;
  std::vector<RayHit> hits{};
  PartFinder finder = PartFinder();
  LastPose last_pose{};

  /// Shortens the ray to where a hit could still matter.
  void add(const RayHit& hit) {
    hits.push_back(hit);
    if (search != Search::all) far = search == Search::any ? -1 : hit.distance.in_meters();
  }
};

/// The ray in some local space, for testing boxes there. Its parameter is still the world distance.
class LocalRay {
 public:
  /// `matrix` is relative to the ray's origin, and `threshold` is in world space.
  LocalRay(const Query& query, const DAffine& matrix, double threshold) : query_(query) {
    const glm::dmat3 inverse = glm::inverse(glm::dmat3(matrix));
    origin_ = inverse * -matrix[3];
    direction_ = inverse * query.ray.direction;
    margin_ = threshold > 0 ? threshold * largest_stretch(inverse) : 0;
    inverse_direction_ = 1.0 / direction_;
    is_usable_ = is_finite(origin_) && is_finite(direction_);
  }

  /// A flattened space has no ray of its own, and there everything may be hit.
  [[nodiscard]] bool may_hit(const DVec3& center, const DVec3& half_size) const {
    if (!is_usable_) return true;
    double enter = query_.near;
    double leave = query_.far;
    for (int axis = 0; axis < 3; ++axis) {
      const double offset = center[axis] - origin_[axis];
      // Bounds were rounded to floats.
      const double half = half_size[axis] * (1 + 1e-6) + 1e-9 * std::abs(offset) + margin_;
      const double inverse = inverse_direction_[axis];
      if (std::isinf(inverse)) {
        if (std::abs(offset) > half) return false;
        continue;
      }

      enter = std::max(enter, offset * inverse - half * std::abs(inverse));
      leave = std::min(leave, offset * inverse + half * std::abs(inverse));
    }
    return enter <= leave;
  }

  [[nodiscard]] bool may_hit(const LocalBounds& bounds) const {
    return may_hit(bounds.center, bounds.half_size);
  }

  /// A quicker test than a box's, and for one instance mostly a tighter one.
  [[nodiscard]] bool may_hit_sphere(const DVec3& center, double radius) const {
    const DVec3 offset = center - origin_;
    const DVec3 across = glm::cross(offset, direction_);
    const double room = radius * (1 + 1e-6) + 1e-9 * glm::length(offset) + margin_;
    return !(glm::dot(across, across) > room * room * glm::dot(direction_, direction_));
  }

 private:
  const Query& query_;
  DVec3 origin_{0};
  DVec3 direction_{0};
  DVec3 inverse_direction_{0};

  double margin_ = 0;
  bool is_usable_ = false;
};

/// Looks for hits on one part of one mesh. Matrices are relative to the ray's origin.
struct PartSearch {
  Query& query;
  const MeshPart& part;
  const Material& material;
  const CookedTexture* base_color_texture;
  RayHit blank;

  [[nodiscard]] double threshold() const {
    return part.geometry->topology == Topology::triangles ? 0 : query.threshold;
  }

  void visit_block(const DAffine& matrix) {
    const LocalRay ray(query, matrix, threshold());
    const double reach = part.bounds.reach();
    double stretch = 0;  // Of the group that was entered last, which holds the instances.
    const auto enters = [&](const TreeBox& group) {
      stretch = group.stretch;
      return ray.may_hit(group.center, group.half_size_with(reach));
    };
    part.block->tree.search(enters, [&](std::uint32_t instance) {
      const DAffine own(part.block->matrices[instance]);
      if (!ray.may_hit_sphere(transform_point(own, part.bounds.center),
                              stretch * part.bounds.radius)) {
        return;
      }
      blank.instance = instance;
      visit_object(compose(matrix, own), part.pose_of(instance));
    });
  }

  void visit_object(const DAffine& matrix, const Pose& pose) const {
    const LocalRay ray(query, matrix, threshold());
    if (!ray.may_hit(part.bounds)) return;
    const CookedGeometry& geometry = query.last_pose.of(*part.geometry, pose);
    const std::uint32_t end = part.meshlets.first + part.meshlets.count;
    const auto visit = [&](std::uint32_t index) {
      if (index >= part.meshlets.first && index < end &&
          ray.may_hit(geometry.meshlets[index].bounds)) {
        visit_meshlet(matrix, geometry, geometry.meshlets[index]);
      }
    };
    if (pose.is_at_rest() && part.meshlets.count > BoundsTree::fan_out) {
      geometry.meshlet_tree().search(
          [&](const TreeBox& group) { return ray.may_hit(group.center, group.half_size); }, visit);
    } else {
      for (std::uint32_t index = part.meshlets.first; index < end; ++index) visit(index);
    }
  }

  void visit_meshlet(const DAffine& matrix, const CookedGeometry& geometry,
                     const Meshlet& meshlet) const {
    std::array<DVec3, Meshlet::max_vertices> vertices;
    for (std::size_t i = 0; i < meshlet.vertex_count; ++i) {
      vertices[i] = transform_point(
          matrix, geometry.positions[geometry.meshlet_vertices[meshlet.first_vertex + i]]);
    }
    for (std::size_t i = meshlet.first_triangle;
         i < meshlet.first_triangle + meshlet.triangle_count; ++i) {
      const MeshletTriangle& local = geometry.meshlet_triangles[i];
      const std::array corners = {vertices[local[0]], vertices[local[1]], vertices[local[2]]};
      const std::optional<Intersection> intersection =
          geometry.topology == Topology::triangles
              ? intersect_triangle(query.ray.direction, corners)
              : intersect_line(query.ray.direction, corners[0], corners[1], query.threshold);
      if (intersection && intersection->distance >= query.near &&
          intersection->distance <= query.far) {
        add_hit(glm::dmat3(matrix), geometry, corners, geometry.source_triangles[i], *intersection);
      }
    }
  }

  void add_hit(const glm::dmat3& linear, const CookedGeometry& geometry,
               const std::array<DVec3, 3>& corners, std::uint32_t primitive,
               const Intersection& intersection) const {
    const auto interpolated = [&]<class Vector>(std::span<const Vector> array) {
      Vector sum(0);
      for (int i = 0; i < 3 && !array.empty(); ++i) {
        sum += array[geometry.vertex_at(primitive, static_cast<std::size_t>(i))] *
               static_cast<float>(intersection.weights[i]);
      }
      return sum;
    };
    if (material.alpha_mode != AlphaMode::opaque && !query.ignores_alpha) {
      const bool reads_second = material.base_color_map.uv_set == 1 && !geometry.uvs[1].empty();
      if (!is_drawn_at(
              material, base_color_texture, interpolated(geometry.uvs[reads_second ? 1 : 0]),
              geometry.colors.empty() ? 1 : interpolated(geometry.colors).a, query.min_alpha)) {
        return;
      }
    }
    RayHit hit = blank;
    hit.distance = meters(intersection.distance);
    hit.point =
        query.ray.origin + glm::dmat3(corners[0], corners[1], corners[2]) * intersection.weights;
    hit.normal = -query.ray.direction;
    hit.uv = interpolated(geometry.uvs[0]);
    hit.triangle = primitive;
    if (geometry.topology == Topology::triangles) {
      const bool is_back = intersection.is_clockwise != is_mirrored(linear);
      if (material.side == (is_back ? Side::front : Side::back)) return;
      DVec3 normal = cofactors_of(linear) * DVec3(interpolated(geometry.normals));
      if (normal == DVec3(0)) normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
      hit.normal = direction_or_zero(intersection.is_clockwise ? -normal : normal);
    }
    query.add(hit);
  }
};

/// Adds the hits on a field's ground and plants (raycast_field.cpp).
void cast_at_field(Query& query, const SceneData& data, std::uint32_t node, const Field& field);

}  // namespace spinney::rays
