#include "spinney/assets/geometry.hpp"

#include <algorithm>

#include "assets/cooked_geometry.hpp"
#include "assets/geometry_repair.hpp"
#include "assets/meshlets.hpp"
#include "core/ids.hpp"

namespace spinney {
namespace {

struct Storage {
  GeometryData data;
  Meshlets meshlets;
};

template <class Element>
std::span<const Element> with_readable_end(std::vector<Element>& array) {
  const std::size_t count = array.size();
  if (count == 0) return {};
  array.reserve(count + CookedGeometry::readable_after_end);
  array.resize(count + CookedGeometry::readable_after_end);
  return {array.data(), count};
}

}  // namespace

Geometry::Geometry(GeometryData data) {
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
  cooked->topology = kept.topology;
  cooked->meshlets = meshlets.meshlets;
  cooked->meshlet_vertices = with_readable_end(meshlets.vertices);
  cooked->meshlet_triangles = with_readable_end(meshlets.triangles);
  cooked->source_triangles = meshlets.source_triangles;
  cooked->box = box_around(cooked->positions, cooked->meshlet_vertices);
  cooked->bounds = bounds_around(cooked->positions, cooked->meshlet_vertices);
  cooked->version = unique_number();
  cooked->owner = storage;
  cooked_ = cooked;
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

MeshletRange CookedGeometry::meshlets_of(const GeometryGroup& group) const {
  // Meshlets reorder primitives only between group boundaries, so there the two numberings agree.
  const auto meshlet_at = [&](std::size_t primitive) {
    return static_cast<std::uint32_t>(
        std::ranges::lower_bound(meshlets, primitive, {}, &Meshlet::first_triangle) -
        meshlets.begin());
  };
  const PrimitiveRange range = primitives_of(group, topology, indices.size());
  return {meshlet_at(range.first), meshlet_at(range.end) - meshlet_at(range.first)};
}

}  // namespace spinney
