#include "formats/threemf/mesh.hpp"

#include <algorithm>

#include "core/parallel.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney::threemf {
namespace {

constexpr std::size_t elements_a_task = 4096;

void drop_modifiers(Xml settings, std::vector<Xml>& triangles) {
  std::vector<int> changes(settings ? triangles.size() + 1 : 0);
  for (const Xml volume : children_of(settings, "volume")) {
    const Xml type = volume.find_child_by_attribute("key", "volume_type");
    const std::size_t first = volume.attribute("firstid").as_uint();
    const std::size_t last = volume.attribute("lastid").as_uint();
    if (!type || attribute_of(type, "value") == "ModelPart") continue;
    if (first > last || last >= triangles.size()) continue;
    ++changes[first];
    --changes[last + 1];
  }
  int depth = 0;
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    depth += changes[i];
    if (depth > 0) triangles[i] = {};
  }
  std::erase(triangles, Xml());
}

/// A triangle that names no entry has its object's. Its second and third corners follow its first.
void paint_triangles(const Document& document, Xml object, std::span<const Xml> triangles,
                     PropertyGroups& groups, PolygonMesh& mesh) {
  const std::string_view objects_id = attribute_of(object, "pid");
  const double objects_index = to_double(attribute_of(object, "pindex")).value_or(0);
  std::string_view last_id;
  std::span<const Paint> group;
  const auto set = [&](auto& attribute, std::size_t corner, const auto& value) {
    if (!value) return;
    attribute.indices.resize(mesh.corners.size(), no_index);
    if (attribute.values.empty() || attribute.values.back() != *value) {
      attribute.values.push_back(*value);
    }
    attribute.indices[corner] = static_cast<std::uint32_t>(attribute.values.size() - 1);
  };
  mesh.materials.assign(triangles.size(), no_index);
  for (std::size_t face = 0; face < triangles.size(); ++face) {
    const Xml triangle = triangles[face];
    const std::optional<double> first = to_double(attribute_of(triangle, "p1"));
    const std::string_view own_id = first ? attribute_of(triangle, "pid") : "";
    const std::string_view id = own_id.empty() ? objects_id : own_id;
    if (std::exchange(last_id, id) != id) group = groups.find(document, id);
    for (std::size_t i = 0; i < 3 && !group.empty(); ++i) {
      const double index =
          first
              ? to_double(attribute_of(triangle, std::array{"p1", "p2", "p3"}[i])).value_or(*first)
              : objects_index;
      const std::uint32_t entry = index_below(index, group.size());
      if (entry == no_index) continue;
      const Paint& paint = group[entry];
      if (i == 0) mesh.materials[face] = paint.material;
      set(mesh.colors, 3 * face + i, paint.color);
      set(mesh.uvs[0], 3 * face + i, paint.uv);
    }
  }
  // Or the default material would turn white under the faces that have no colour.
  for (std::size_t face = 0; face < triangles.size() && !mesh.colors.indices.empty(); ++face) {
    if (mesh.materials[face] == no_index && mesh.colors.indices[3 * face] != no_index) {
      --mesh.materials[face];
    }
  }
}

}  // namespace

PolygonMesh read_mesh(const Document& document, Xml object, Xml settings, PropertyGroups& groups,
                      Budget& budget) {
  const Xml own = child_of(object, "mesh");
  const std::vector<Xml> vertices = children_of(child_of(own, "vertices"), "vertex");
  std::vector<Xml> triangles = children_of(child_of(own, "triangles"), "triangle");
  budget.spend_geometry(vertices.size(), 3 * triangles.size(), 0);
  drop_modifiers(settings, triangles);

  PolygonMesh mesh;
  mesh.positions.resize(vertices.size());
  parallel_for_in_chunks(vertices.size(), elements_a_task, [&](std::size_t i) {
    mesh.positions[i] = {document.number_of(vertices[i], "x"), document.number_of(vertices[i], "y"),
                         document.number_of(vertices[i], "z")};
  });
  mesh.corners.resize(3 * triangles.size());
  parallel_for_in_chunks(mesh.corners.size(), elements_a_task, [&](std::size_t i) {
    const double index = document.number_of(triangles[i / 3], std::array{"v1", "v2", "v3"}[i % 3]);
    mesh.corners[i] = index_below(index, vertices.size());
    if (mesh.corners[i] != no_index) return;
    document.fail_at(triangles[i / 3], out_of_range(index, vertices.size()));
  });
  mesh.set_face_size(3);
  paint_triangles(document, object, triangles, groups, mesh);
  return mesh;
}

}  // namespace spinney::threemf
