#include "spinney/scene/raycast.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "assets/geometry_repair.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "scene/mesh_parts.hpp"
#include "scene/ray_primitives.hpp"

namespace spinney {
namespace {

/// The ray, with a unit direction, and what has been found.
struct Query {
  Ray ray;
  double near;
  double far;
  double threshold;
  std::vector<RayHit> hits{};
  PartFinder finder = PartFinder();
  LastPose last_pose{};
};

/// The ray in some local space, for testing boxes there. Its parameter is still the world distance.
class LocalRay {
 public:
  /// `matrix` is relative to the ray's origin, and `threshold` is in world space.
  LocalRay(const Query& query, const DAffine& matrix, double threshold)
      : near_(query.near), far_(query.far) {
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
    double enter = near_;
    double leave = far_;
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
  DVec3 origin_{0};
  DVec3 direction_{0};
  DVec3 inverse_direction_{0};
  double near_;
  double far_;
  double margin_ = 0;
  bool is_usable_ = false;
};

/// Looks for hits on one part of one mesh. Matrices are relative to the ray's origin.
struct PartSearch {
  Query& query;
  const MeshPart& part;
  Side side;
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
    std::array<DVec3, Meshlet::most_vertices> vertices;
    for (std::size_t i = 0; i < meshlet.vertex_count; ++i) {
      vertices[i] = transform_point(
          matrix, geometry.positions[geometry.meshlet_vertices[meshlet.first_vertex + i]]);
    }
    for (std::size_t i = meshlet.first_triangle;
         i < meshlet.first_triangle + meshlet.triangle_count; ++i) {
      const MeshletTriangle& local = geometry.meshlet_triangles[i];
      const std::array corners = {vertices[local[0]], vertices[local[1]], vertices[local[2]]};
      const std::optional<Meeting> meeting =
          geometry.topology == Topology::triangles
              ? meet_triangle(query.ray.direction, corners)
              : meet_line(query.ray.direction, corners[0], corners[1], query.threshold);
      if (meeting && meeting->distance >= query.near && meeting->distance <= query.far) {
        add_hit(glm::dmat3(matrix), geometry, corners, geometry.source_triangles[i], *meeting);
      }
    }
  }

  void add_hit(const glm::dmat3& linear, const CookedGeometry& geometry,
               const std::array<DVec3, 3>& corners, std::uint32_t primitive,
               const Meeting& meeting) const {
    const auto interpolated = [&]<class Vector>(std::span<const Vector> array) {
      Vector sum(0);
      for (int i = 0; i < 3 && !array.empty(); ++i) {
        sum += array[geometry.vertex_at(primitive, static_cast<std::size_t>(i))] *
               static_cast<float>(meeting.weights[i]);
      }
      return sum;
    };
    RayHit hit = blank;
    hit.distance = metres(meeting.distance);
    hit.point = query.ray.origin + glm::dmat3(corners[0], corners[1], corners[2]) * meeting.weights;
    hit.normal = -query.ray.direction;
    hit.uv = interpolated(geometry.uvs[0]);
    hit.triangle = primitive;
    if (geometry.topology == Topology::triangles) {
      const bool is_back = meeting.is_clockwise != is_mirrored(linear);
      if (side == (is_back ? Side::front : Side::back)) return;
      DVec3 normal = cofactors_of(linear) * DVec3(interpolated(geometry.normals));
      if (normal == DVec3(0)) normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
      hit.normal = direction_or_zero(meeting.is_clockwise ? -normal : normal);
    }
    query.hits.push_back(hit);
  }
};

void cast_at_mesh(Query& query, const SceneData& data, const Assets& assets, std::uint32_t mesh) {
  const Entity node = data.meshes[mesh].node;
  query.finder.for_each_part(data, assets, mesh, [&](const MeshPart& part) {
    DAffine matrix = part.matrix;
    matrix[3] -= query.ray.origin;
    const Material& material = data.material_of(mesh, part.material, assets);
    if (material.shading == Shading::shadow_catcher) return;
    PartSearch search{query,
                      part,
                      material.side,
                      {.entity = node, .mesh = data.mesh_at(mesh), .material = part.material}};
    if (part.block == nullptr) {
      search.visit_object(matrix, part.pose);
    } else {
      search.visit_block(matrix);
    }
  });
}

/// The nodes that are shown under `root`, with it, taking its LOD's level as the ray's origin
/// selects.
std::vector<std::uint32_t> nodes_under(const SceneData& data, std::uint32_t root,
                                       const DVec3& origin) {
  if (!data.hierarchy.is_shown(root)) return {};
  const Lod* lod = data.lods.find(root);
  const auto is_wanted = [&](std::uint32_t node) {
    if (lod == nullptr || data.hierarchy.parent(node) != root) {
      return data.hierarchy.is_visible(node);
    }
    const auto level = std::ranges::find(lod->levels(), data.entity_at(node), &LodLevel::node);
    if (level == lod->levels().end()) return data.hierarchy.is_visible(node);
    const Length distance = metres(glm::distance(origin, data.hierarchy.world_matrix(root)[3]));
    return lod->level_for(distance) == static_cast<std::size_t>(level - lod->levels().begin());
  };
  std::vector<std::uint32_t> nodes = {root};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    std::ranges::copy_if(data.hierarchy.children(nodes[i]), std::back_inserter(nodes), is_wanted);
  }
  return nodes;
}

Query make_query(const Ray& ray, const RaycastOptions& options) {
  Query query{{ray.origin, direction_or_zero(ray.direction)},
              options.near.in_metres(),
              options.far ? options.far->in_metres() : std::numeric_limits<double>::infinity(),
              options.threshold.in_metres()};
  if (!is_finite(ray.origin) || query.ray.direction == DVec3(0)) {
    fail("raycast: the ray is not finite, or has no direction");
  }
  if (!(query.near >= 0 && query.far >= query.near)) {
    fail("raycast: near is {} m and far is {} m, but 0 <= near <= far must hold", query.near,
         query.far);
  }
  if (!std::isfinite(query.threshold) || query.threshold < 0) {
    fail("raycast: threshold is {} m, but must be finite and not negative", query.threshold);
  }
  return query;
}

}  // namespace

std::vector<RayHit> raycast(const Scene& scene, const Assets& assets, const Ray& ray,
                            const RaycastOptions& options) {
  const SceneData& data = SceneData::of(scene);
  Query query = make_query(ray, options);
  if (options.root) {
    for (const std::uint32_t node :
         nodes_under(data, data.index_of(options.root, "raycast"), ray.origin)) {
      if ((data.nodes[node].layers & options.layers) == 0) continue;
      data.for_each_mesh_on(node,
                            [&](std::uint32_t mesh) { cast_at_mesh(query, data, assets, mesh); });
    }
  } else {
    const LocalRay world_ray(query, to_matrix({-ray.origin}), 0);
    const auto enters = [&](const TreeBox& box) {
      return world_ray.may_hit(box.center, box.half_size_with(query.threshold));
    };
    data.mesh_tree.search(data, assets, enters, [&](std::uint32_t mesh) {
      if (data.draws_mesh(mesh, options.layers)) cast_at_mesh(query, data, assets, mesh);
    });
  }
  std::ranges::sort(query.hits, {}, [](const RayHit& hit) {
    return std::tie(hit.distance, hit.mesh, hit.instance, hit.triangle, hit.material);
  });
  return std::move(query.hits);
}

}  // namespace spinney
