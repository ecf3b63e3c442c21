#include <algorithm>
#include <numeric>

#include "assets/tangents.hpp"
#include "core/parallel.hpp"
#include "loaders/gltf_accessor.hpp"
#include "loaders/gltf_parts.hpp"

namespace spinney::gltf {
namespace {

enum Mode : std::uint8_t { triangle_list = 4, triangle_strip = 5, triangle_fan = 6 };

struct Primitive {
  const Json* json = nullptr;
  std::size_t mesh = 0;
  ModelData::OptionalIndex surface{};
  std::optional<Geometry> geometry{};
  Warnings warnings{};
};

std::vector<std::uint32_t> read_corners(const File& file, const Json& json, std::size_t vertices) {
  if (!json["indices"]) {
    std::vector<std::uint32_t> corners(vertices);
    std::iota(corners.begin(), corners.end(), 0u);
    return corners;
  }
  std::vector<std::uint32_t> corners = Accessor(file, json["indices"], 1, 1).indices();
  for (const std::uint32_t corner : corners) {
    if (corner >= vertices) json.fail("index {} is past the last of {} vertices", corner, vertices);
  }
  return corners;
}

std::vector<std::uint32_t> unroll(const std::vector<std::uint32_t>& corners, std::size_t mode) {
  std::vector<std::uint32_t> list;
  for (std::size_t i = 0; i + 2 < corners.size(); ++i) {
    if (mode == triangle_fan) {
      list.insert(list.end(), {corners[i + 1], corners[i + 2], corners[0]});
    } else {
      list.insert(list.end(), {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
    }
  }
  return list;
}

/// Many primitives may each use a little of one huge vertex array. For such a one, renumbers the
/// indices and returns the vertices that it needs; otherwise returns none, which means all.
std::vector<std::uint32_t> select_vertices(std::vector<std::uint32_t>& indices,
                                           std::size_t vertices) {
  if (indices.size() >= vertices) return {};
  std::vector<std::uint32_t> used = indices;
  std::ranges::sort(used);
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (std::uint32_t& index : indices) {
    index = static_cast<std::uint32_t>(std::ranges::lower_bound(used, index) - used.begin());
  }
  return used;
}

void read_vertices(const File& file, const Json& attributes, const Accessor& positions,
                   GeometryData& data) {
  const std::vector<std::uint32_t> selection = select_vertices(data.indices, positions.count());
  data.positions = positions.vectors<Vec3>(selection);
  const auto read = [&]<class Vector>(std::string_view name, std::size_t fewest, Vector fill) {
    if (!attributes[name]) return std::vector<Vector>();
    Accessor accessor(file, attributes[name], fewest, 4);
    if (accessor.count() != positions.count()) {
      attributes[name].fail("its count is {}, but POSITION's is {}", accessor.count(),
                            positions.count());
    }
    // Of these attributes, only texture coordinates make sense as whole numbers.
    if (!name.starts_with("TEXCOORD")) accessor.assume_normalized();
    return accessor.vectors(selection, fill);
  };
  data.normals = read("NORMAL", 3, Vec3(0));
  if (attributes["NORMAL"]) data.tangents = read("TANGENT", 3, Vec4(0, 0, 0, 1));
  data.uvs = read("TEXCOORD_0", 2, Vec2(0));
  data.second_uvs = read("TEXCOORD_1", 2, Vec2(0));
  data.colors = read("COLOR_0", 3, Vec4(1));
}

void add_missing_tangents(const ModelData::Surface& surface, GeometryData& data) {
  if (!surface.textures[normal_slot]) return;
  const auto has_direction = [](const Vec4& tangent) { return glm::length(Vec3(tangent)) > 0; };
  if (std::ranges::any_of(data.tangents, has_direction)) return;
  const int uv_set = data.second_uvs.empty() ? 0 : surface.material.normal_map.uv_set;
  if (uv_set == 1 || !data.uvs.empty()) make_tangents(data, uv_set);
}

void read_primitive(const File& file, const ModelData& model, Primitive& primitive) {
  const Json& json = *primitive.json;
  const Json& attributes = json.required("attributes");
  const std::size_t mode = json["mode"].count_or(triangle_list);
  if (mode > triangle_fan) json.fail("mode {} is not one of glTF's", mode);
  if (json["material"]) primitive.surface = file.index(json["material"], "materials");
  if (mode < triangle_list) {
    primitive.warnings.emplace_back("lines and points are not supported, and are left out");
    return;
  }
  if (!attributes["POSITION"]) {
    primitive.warnings.push_back(json.message("it has no positions, so it is left out"));
    return;
  }

  const Accessor positions(file, attributes["POSITION"], 3, 4);
  GeometryData data{.indices = read_corners(file, json, positions.count())};
  if (mode != triangle_list) data.indices = unroll(data.indices, mode);
  if (data.indices.size() % 3 != 0) {
    primitive.warnings.push_back(json.message("its last triangle is incomplete, and is left out"));
    data.indices.resize(data.indices.size() / 3 * 3);
  }
  if (data.indices.empty()) return;
  read_vertices(file, attributes, positions, data);
  primitive.geometry = with_place(json.place(), [&] {
    if (primitive.surface) add_missing_tangents(model.surfaces[*primitive.surface], data);
    return Geometry(std::move(data));
  });
}

}  // namespace

void read_meshes(const File& file, ModelData& model) {
  const std::span meshes = file.root()["meshes"].items();
  std::vector<bool> is_used(meshes.size());
  for (const ModelData::Node& node : model.nodes) {
    if (node.mesh) is_used[*node.mesh] = true;
  }
  std::vector<Primitive> primitives;
  for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh) {
    if (!is_used[mesh]) continue;
    for (const Json& json : meshes[mesh]["primitives"].items()) primitives.push_back({&json, mesh});
  }
  parallel_for(primitives.size(),
               [&](std::size_t i) { read_primitive(file, model, primitives[i]); });

  model.meshes.resize(meshes.size());
  for (const Primitive& primitive : primitives) {
    model.warnings.insert(model.warnings.end(), primitive.warnings.begin(),
                          primitive.warnings.end());
    if (!primitive.geometry) continue;
    model.meshes[primitive.mesh].push_back({model.geometries.size(), primitive.surface});
    model.geometries.push_back(*primitive.geometry);
  }
}

}  // namespace spinney::gltf
