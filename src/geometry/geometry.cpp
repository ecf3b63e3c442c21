#include "spinney/geometry/geometry.hpp"

#include <algorithm>

#include "core/ids.hpp"
#include "geometry/cooked_geometry.hpp"
#include "geometry/meshlet_bounds.hpp"
#include "geometry/meshlets.hpp"
#include "geometry/repair.hpp"
#include "geometry/stored_geometry.hpp"
#include "geometry/vertex_arrays.hpp"

namespace spinney {
namespace {

struct Storage {
  GeometryData data;
  Meshlets meshlets;
  std::vector<CookedMorphTarget> morph_targets;
  std::vector<Box> joint_boxes;
};

bool any_is_zero(std::span<const Vec3> normals) {
  return std::ranges::find(normals, Vec3(0)) != normals.end();
}

std::vector<Box> joint_boxes_of(const GeometryArrays& data) {
  std::vector<Box> boxes;
  for (const std::span<const Influences> set : data.influences) {
    for (std::size_t vertex = 0; vertex < set.size(); ++vertex) {
      const auto& [joints, weights] = set[vertex];
      for (std::size_t i = 0; i < joints.size(); ++i) {
        if (weights[i] == 0) continue;
        if (joints[i] >= boxes.size()) boxes.resize(std::size_t{joints[i]} + 1);
        boxes[joints[i]].include(data.positions[vertex]);
      }
    }
  }
  return boxes;
}

template <class Arrays>
CookedMorphTarget cook(std::string_view name, const Arrays& target) {
  CookedMorphTarget cooked{name, target.positions, target.normals, target.tangents};
  for (const Vec3& move : target.positions) {
    cooked.largest_move = glm::max(cooked.largest_move, glm::abs(move));
  }
  return cooked;
}

bool must_make_normals_in_each_pose(const GeometryData& data) {
  const auto has_normals = [](const MorphTarget& target) { return !target.normals.empty(); };
  return data.topology == Topology::triangles && data.normals.empty() && !data.flat_shading &&
         (!data.morph_targets.empty() || !data.influences.empty()) &&
         std::ranges::none_of(data.morph_targets, has_normals);
}

}  // namespace

Geometry::Geometry(GeometryData data) {
  const bool was_indexed = !data.indices.empty();
  const bool makes_normals = must_make_normals_in_each_pose(data);
  check_and_repair(data);
  const auto storage = std::make_shared<Storage>();
  storage->meshlets = build_meshlets(data);
  storage->data = std::move(data);
  GeometryData& kept = storage->data;
  Meshlets& meshlets = storage->meshlets;

  const auto cooked = std::make_shared<CookedGeometry>();
  cooked->positions = with_readable_end(kept.positions);
  cooked->normals = with_readable_end(kept.normals);
  cooked->tangents = with_readable_end(kept.tangents);
  cooked->uvs = {with_readable_end(kept.uvs), with_readable_end(kept.second_uvs)};
  cooked->colors = with_readable_end(kept.colors);
  cooked->indices = kept.indices;
  cooked->groups = kept.groups;
  for (const MorphTarget& target : kept.morph_targets) {
    storage->morph_targets.push_back(cook(target.name, target));
  }
  cooked->morph_targets = storage->morph_targets;
  cooked->influences = {kept.influences, kept.more_influences};
  storage->joint_boxes = joint_boxes_of(*cooked);
  cooked->joint_boxes = storage->joint_boxes;
  cooked->topology = kept.topology;
  cooked->is_indexed = was_indexed;
  cooked->makes_normals = makes_normals;
  cooked->has_zero_normals = any_is_zero(cooked->normals);
  cooked->drawn_primitives = drawn_primitives_of(kept);
  cooked->meshlets = meshlets.meshlets;
  cooked->meshlet_vertices = with_readable_end(meshlets.vertices);
  cooked->meshlet_triangles = with_readable_end(meshlets.triangles);
  cooked->source_triangles = meshlets.source_triangles;
  fit_geometry(*cooked);
  cooked->version = unique_number();
  cooked->owner = storage;
  cooked_ = cooked;
}

Geometry CookedGeometry::seal(std::shared_ptr<const CookedGeometry> cooked) {
  return {std::in_place, std::move(cooked)};
}

Geometry adopt_geometry(StoredGeometry stored, std::shared_ptr<const void> owner) {
  check_stored(stored);
  struct Derived {
    std::shared_ptr<const void> owner;
    std::vector<StoredGeometry::Target> names;
    std::vector<Box> joint_boxes;
    std::vector<CookedMorphTarget> morph_targets{};
  };
  const auto derived = std::make_shared<Derived>(
      Derived{std::move(owner), std::move(stored.targets), joint_boxes_of(stored.arrays)});
  for (const StoredGeometry::Target& target : derived->names) {
    derived->morph_targets.push_back(cook(target.name, target.arrays));
  }
  const auto cooked = std::make_shared<CookedGeometry>();
  static_cast<GeometryArrays&>(*cooked) = stored.arrays;
  cooked->morph_targets = derived->morph_targets;
  cooked->joint_boxes = derived->joint_boxes;
  cooked->has_zero_normals = any_is_zero(cooked->normals);
  cooked->version = unique_number();
  cooked->owner = derived;
  return CookedGeometry::seal(cooked);
}

std::span<const Vec3> Geometry::positions() const { return cooked_->positions; }
std::span<const Vec3> Geometry::normals() const { return cooked_->normals; }
std::span<const Vec4> Geometry::tangents() const { return cooked_->tangents; }
std::span<const Vec2> Geometry::uvs() const { return cooked_->uvs[0]; }
std::span<const Vec2> Geometry::second_uvs() const { return cooked_->uvs[1]; }
std::span<const Vec4> Geometry::colors() const { return cooked_->colors; }
std::span<const std::uint32_t> Geometry::indices() const { return cooked_->indices; }
std::span<const GeometryGroup> Geometry::groups() const { return cooked_->groups; }
Topology Geometry::topology() const { return cooked_->topology; }
Box Geometry::bounds() const { return cooked_->box; }

bool Geometry::is_indexed() const { return cooked_->is_indexed; }
std::size_t Geometry::morph_target_count() const { return cooked_->morph_targets.size(); }

std::optional<DrawRange> Geometry::draw_range() const {
  const auto corners = static_cast<std::size_t>(topology());
  const auto [first, end] = cooked_->drawn_primitives;
  if (corners * (end - first) == indices().size()) return std::nullopt;
  return DrawRange{static_cast<std::uint32_t>(corners * first),
                   static_cast<std::uint32_t>(corners * (end - first))};
}

bool Geometry::is_skinned() const { return cooked_->is_skinned(); }

GeometryData without_vertices(const GeometryArrays& source) {
  GeometryData data{.topology = source.topology, .flat_shading = true};
  for (const CookedMorphTarget& target : source.morph_targets) {
    data.morph_targets.push_back({.name = std::string(target.name)});
  }
  return data;
}

void turn_inside_out(GeometryData& data) {
  const auto negate = [](auto& vectors) {
    for (auto& vector : vectors) vector = -vector;
  };
  for (std::size_t first = 0; first < data.indices.size(); first += 3) {
    std::swap(data.indices[first + 1], data.indices[first + 2]);
  }
  negate(data.normals);
  negate(data.tangents);
  for (MorphTarget& target : data.morph_targets) {
    negate(target.normals);
    negate(target.tangents);
  }
}

GeometryData Geometry::to_data() const {
  const auto copy = [](auto from, auto& to) { to.assign(from.begin(), from.end()); };
  GeometryData data = without_vertices(*cooked_);
  for_each_vertex_array(*cooked_, data, copy);
  data.flat_shading = cooked_->has_flat_faces();
  const bool is_all_flat =
      data.flat_shading && std::ranges::count(normals(), Vec3(0)) == std::ssize(normals());
  if (cooked_->makes_normals || is_all_flat) data.normals.clear();
  if (is_indexed()) copy(indices(), data.indices);
  copy(groups(), data.groups);
  data.draw_range = draw_range();
  return data;
}

LocalBounds LocalBounds::around(const Box& box) {
  if (box.empty()) return {};
  const TreeBox rounded = TreeBox::around(box);
  return {.center = rounded.center,
          .radius = static_cast<float>(glm::length(DVec3(rounded.half_size))),
          .half_size = rounded.half_size};
}

bool GeometryArrays::has_flat_faces() const {
  return topology == Topology::triangles && !makes_normals && has_zero_normals &&
         std::ranges::any_of(indices,
                             [&](std::uint32_t vertex) { return normals[vertex] == Vec3(0); });
}

MeshletRange GeometryArrays::meshlets_of(PrimitiveRange primitives) const {
  // Meshlets reorder primitives only between boundaries, so there the two numberings agree.
  const auto meshlet_at = [&](std::size_t primitive) {
    return static_cast<std::uint32_t>(
        std::ranges::lower_bound(meshlets, primitive, {}, &Meshlet::first_triangle) -
        meshlets.begin());
  };
  const std::uint32_t first = meshlet_at(primitives.first);
  return {first, meshlet_at(primitives.end) - first};
}

const BoundsTree& CookedGeometry::meshlet_tree() const {
  tree_refresh_.ensure([&] {
    BoundsTree tree;
    BoundsTree::Places places;
    for (std::uint32_t i = 0; i < meshlets.size(); ++i) tree.insert(i, places);
    tree.refit(
        [&](std::uint32_t i) {
          return TreeBox{.center = meshlets[i].bounds.center,
                         .half_size = meshlets[i].bounds.half_size};
        },
        places);
    tree_ = std::move(tree);
  });
  return tree_;
}

}  // namespace spinney
