#include "geometry/stored_geometry.hpp"

#include "core/affine.hpp"
#include "core/bytes.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"

namespace spinney {
namespace {

void check_vertices(const StoredGeometry& stored) {
  const GeometryArrays& arrays = stored.arrays;
  const std::size_t vertices = arrays.positions.size();
  std::vector<std::pair<std::string_view, Bytes>> floats;
  const auto add = [&](std::string_view name, auto array) {
    if (!array.empty() && array.size() != vertices) {
      fail("there are {} {} for {} vertices", array.size(), name, vertices);
    }
    floats.emplace_back(name, std::as_bytes(array));
  };
  add("positions", arrays.positions);
  add("normals", arrays.normals);
  add("tangents", arrays.tangents);
  add("texture coordinates", arrays.uvs[0]);
  add("second texture coordinates", arrays.uvs[1]);
  add("colours", arrays.colors);
  for (const StoredGeometry::Target& target : stored.targets) {
    add("morphed positions", target.arrays.positions);
    add("morphed normals", target.arrays.normals);
    add("morphed tangents", target.arrays.tangents);
  }
  if (arrays.topology == Topology::triangles && arrays.normals.size() != vertices) {
    fail("its triangles have no normals");
  }
  if (arrays.topology != Topology::triangles && arrays.makes_normals) {
    fail("it asks for normals, but has no triangles");
  }
  parallel_for(floats.size(), [&](std::size_t i) {
    if (!are_finite_floats(floats[i].second)) fail("its {} are not finite", floats[i].first);
  });
}

void check_influences(const GeometryArrays& arrays) {
  const auto& [first, second] = arrays.influences;
  if ((!first.empty() && first.size() != arrays.positions.size()) ||
      (!second.empty() && second.size() != first.size())) {
    fail("its influences are not as many as its vertices");
  }
  for (std::size_t vertex = 0; vertex < first.size(); ++vertex) {
    float sum = 0;
    bool is_sound = true;
    for (const auto& [joints, weights] :
         {first[vertex], second.empty() ? Influences() : second[vertex]}) {
      for (std::size_t i = 0; i < joints.size(); ++i) {
        sum += weights[i];
        is_sound &= weights[i] > 0 || (weights[i] == 0 && joints[i] == 0);
      }
    }
    if (!is_sound || !(std::abs(sum - 1) < 1e-5f)) {
      fail("the weights of vertex {} do not sum to 1", vertex);
    }
  }
}

void check_primitives(const GeometryArrays& arrays) {
  const auto corners = static_cast<std::size_t>(arrays.topology);
  const std::size_t primitives = arrays.indices.size() / corners;
  if (std::max(arrays.positions.size(), arrays.indices.size()) > limits::elements) {
    fail(ErrorKind::limit, "its vertices or indices are more than the limit of {}",
         limits::elements);
  }
  std::uint32_t largest = 0;
  for (const std::uint32_t index : arrays.indices) largest = std::max(largest, index);
  if (!arrays.indices.empty() && largest >= arrays.positions.size()) {
    fail("index {} is past the last of {} vertices", largest, arrays.positions.size());
  }
  const auto is_misplaced = [&](const GeometryGroup& group) { return group.start % corners != 0; };
  const auto [first, end] = arrays.drawn_primitives;
  if (arrays.indices.size() % corners != 0 || first > end || end > primitives ||
      std::ranges::any_of(arrays.groups, is_misplaced)) {
    fail("its indices, groups or draw range do not hold whole primitives");
  }
}

void check_meshlet_ranges(const GeometryArrays& arrays) {
  std::size_t vertices = 0;
  std::size_t triangles = 0;
  for (const Meshlet& meshlet : arrays.meshlets) {
    if (meshlet.first_vertex != vertices || meshlet.first_triangle != triangles ||
        meshlet.vertex_count - 1 >= Meshlet::max_vertices ||
        meshlet.triangle_count - 1 >= Meshlet::max_triangles) {
      fail("meshlet {} is empty, too large or out of place", &meshlet - arrays.meshlets.data());
    }
    vertices += meshlet.vertex_count;
    triangles += meshlet.triangle_count;
  }
  if (vertices != arrays.meshlet_vertices.size() || triangles != arrays.meshlet_triangles.size() ||
      triangles != arrays.source_triangles.size() ||
      triangles * static_cast<std::size_t>(arrays.topology) != arrays.indices.size()) {
    fail("its meshlets do not add up to its vertices and primitives");
  }
}

/// Gathers how far points reach from the centre of some bounds.
class Reach {
 public:
  explicit Reach(const LocalBounds& bounds) : bounds_(bounds) {}

  void include(const DVec3& point) {
    const DVec3 offset = point - DVec3(bounds_.center);
    along_axes_ = glm::max(along_axes_, glm::abs(offset));
    squared_ = std::max(squared_, glm::dot(offset, offset));
  }

  [[nodiscard]] bool is_within() const {
    constexpr double rounding = 1 + 1e-6;
    constexpr double tiniest = std::numeric_limits<float>::min();
    return is_finite(bounds_.center) && is_finite(bounds_.half_size) &&
           std::sqrt(squared_) <= bounds_.radius * rounding + tiniest &&
           glm::all(glm::lessThanEqual(along_axes_, DVec3(bounds_.half_size) * rounding + tiniest));
  }

 private:
  LocalBounds bounds_;
  DVec3 along_axes_{0};
  double squared_ = 0;
};

void check_meshlet(const GeometryArrays& arrays, std::size_t number) {
  const Meshlet& meshlet = arrays.meshlets[number];
  const std::span vertices =
      arrays.meshlet_vertices.subspan(meshlet.first_vertex, meshlet.vertex_count);
  Reach own(meshlet.bounds);
  Reach whole(arrays.bounds);
  Box box;
  for (const std::uint32_t vertex : vertices) {
    if (vertex >= arrays.positions.size()) fail("meshlet {} has a vertex past the last", number);
    own.include(arrays.positions[vertex]);
    whole.include(arrays.positions[vertex]);
    box.include(arrays.positions[vertex]);
  }
  if (!own.is_within() || !whole.is_within() || !is_finite(arrays.box.size()) ||
      glm::any(glm::lessThan(box.min, arrays.box.min)) ||
      glm::any(glm::greaterThan(box.max, arrays.box.max)) ||
      !is_finite(Vec4(meshlet.cone_axis, meshlet.cone_cutoff))) {
    fail("meshlet {} is outside its bounds", number);
  }

  for (std::size_t i = 0; i < meshlet.triangle_count; ++i) {
    const MeshletTriangle& corners = arrays.meshlet_triangles[meshlet.first_triangle + i];
    const std::size_t source = arrays.source_triangles[meshlet.first_triangle + i];
    bool agrees = source < arrays.source_triangles.size() && corners[3] == 0;
    for (std::size_t corner = 0; corner < 3 && agrees; ++corner) {
      agrees = corners[corner] < vertices.size() &&
               vertices[corners[corner]] == arrays.vertex_at(source, corner);
    }
    if (!agrees) fail("meshlet {} has a triangle that the indices do not", number);
  }
}

}  // namespace

void check_stored(const StoredGeometry& stored) {
  const GeometryArrays& arrays = stored.arrays;
  check_vertices(stored);
  check_influences(arrays);
  check_primitives(arrays);
  check_meshlet_ranges(arrays);
  if (arrays.meshlets.empty() && !arrays.box.empty()) fail("it has bounds, but no primitives");
  constexpr std::size_t chunk = 128;
  parallel_for_in_chunks(arrays.meshlets.size(), chunk,
                         [&](std::size_t i) { check_meshlet(arrays, i); });
}

}  // namespace spinney
