#include "spinney/scene/raycast.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "assets/geometry_repair.hpp"
#include "assets/instance_block.hpp"
#include "assets/meshlet_tree.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "scene/ray_primitives.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// The ray, with a unit direction, and what has been found.
struct Query {
  Ray ray;
  double near;
  double far;
  double threshold;
  std::vector<RayHit> hits;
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
      if (direction_[axis] == 0) {
        if (std::abs(offset) > half) return false;
        continue;
      }
      const double inverse = 1 / direction_[axis];
      enter = std::max(enter, offset * inverse - half * std::abs(inverse));
      leave = std::min(leave, offset * inverse + half * std::abs(inverse));
    }
    return enter <= leave;
  }

 private:
  DVec3 origin_{0};
  DVec3 direction_{0};
  double near_;
  double far_;
  double margin_ = 0;
  bool is_usable_ = false;
};

/// Looks for hits on one part of one mesh. Matrices are relative to the ray's origin.
struct PartSearch {
  Query& query;
  const CookedGeometry& geometry;
  MeshletRange meshlets;
  Side side;
  RayHit blank;

  [[nodiscard]] double threshold() const {
    return geometry.topology == Topology::triangles ? 0 : query.threshold;
  }

  void visit_block(const DAffine& matrix, const LocalRay& ray, const InstanceBlock& block,
                   std::uint32_t level, std::uint32_t index) {
    const InstanceGroup& group = block.levels[level][index];
    if (!ray.may_hit(group.center,
                     DVec3(group.half_size) + double{group.stretch} * geometry.bounds.reach())) {
      return;
    }
    for (std::uint32_t i = 0; i < block.child_count(level, index); ++i) {
      const std::uint32_t child = index * InstanceBlock::fan_out + i;
      if (level > 0) {
        visit_block(matrix, ray, block, level - 1, child);
      } else {
        blank.instance = block.order[child];
        visit_object(compose(matrix, DAffine(block.matrices[block.order[child]])));
      }
    }
  }

  void visit_object(const DAffine& matrix) const {
    const LocalRay ray(query, matrix, threshold());
    if (!ray.may_hit(geometry.bounds.center, geometry.bounds.half_size)) return;
    const MeshletTree& tree = MeshletTree::of(geometry);
    visit_box(matrix, ray, tree, tree.levels.size() - 1, 0);
  }

  void visit_box(const DAffine& matrix, const LocalRay& ray, const MeshletTree& tree,
                 std::size_t level, std::size_t index) const {
    const Box& box = tree.levels[level][index];
    if (!ray.may_hit(box.center(), box.size() / 2.0)) return;
    if (level == 0) {
      const std::uint32_t meshlet = tree.order[index];
      if (meshlet >= meshlets.first && meshlet < meshlets.first + meshlets.count) {
        visit_meshlet(matrix, geometry.meshlets[meshlet]);
      }
      return;
    }
    const std::size_t end =
        std::min((index + 1) * MeshletTree::fan_out, tree.levels[level - 1].size());
    for (std::size_t child = index * MeshletTree::fan_out; child < end; ++child) {
      visit_box(matrix, ray, tree, level - 1, child);
    }
  }

  void visit_meshlet(const DAffine& matrix, const Meshlet& meshlet) const {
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
        add_hit(glm::dmat3(matrix), corners, geometry.source_triangles[i], *meeting);
      }
    }
  }

  void add_hit(const glm::dmat3& linear, const std::array<DVec3, 3>& corners,
               std::uint32_t primitive, const Meeting& meeting) const {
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
      const glm::dmat3 cofactors(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                                 glm::cross(linear[0], linear[1]));
      DVec3 normal = cofactors * DVec3(interpolated(geometry.normals));
      if (normal == DVec3(0)) normal = glm::cross(corners[1] - corners[0], corners[2] - corners[0]);
      hit.normal = direction_or_zero(meeting.is_clockwise ? -normal : normal);
    }
    query.hits.push_back(hit);
  }
};

void cast_at_mesh(Query& query, const SceneData& data, const Assets& assets, std::uint32_t mesh) {
  const CookedGeometry& geometry = CookedGeometry::of(data.geometry_of(mesh, assets));
  const Entity node = data.meshes[mesh].node;
  DAffine matrix = data.hierarchy.world_matrix(node.index());
  matrix[3] -= query.ray.origin;
  data.for_each_part(mesh, geometry, [&](MaterialId material, MeshletRange meshlets) {
    PartSearch search{query,
                      geometry,
                      meshlets,
                      data.material_of(mesh, material, assets).side,
                      {.entity = node, .mesh = data.mesh_at(mesh), .material = material}};
    const Instances* instances = data.instances.find(mesh);
    if (instances == nullptr) {
      search.visit_object(matrix);
    } else if (instances->count() > 0) {
      const InstanceBlock& block = InstanceBlock::of(*instances);
      search.visit_block(matrix, LocalRay(query, matrix, search.threshold()), block,
                         block.root_level(), 0);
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
              options.threshold.in_metres(),
              {}};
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
      for (const MeshId mesh : scene.meshes(data.entity_at(node))) {
        cast_at_mesh(query, data, assets, mesh.index());
      }
    }
  } else {
    for (std::uint32_t mesh = 0; mesh < data.meshes.size(); ++mesh) {
      if (data.draws_mesh(mesh, options.layers)) cast_at_mesh(query, data, assets, mesh);
    }
  }
  std::ranges::sort(query.hits, {}, [](const RayHit& hit) {
    return std::tie(hit.distance, hit.mesh, hit.instance, hit.triangle, hit.material);
  });
  return std::move(query.hits);
}

}  // namespace spinney
