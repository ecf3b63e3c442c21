#include <algorithm>
#include <map>
#include <numeric>

#include "assets/tangents.hpp"
#include "core/parallel.hpp"
#include "loaders/gltf_accessor.hpp"
#include "loaders/gltf_parts.hpp"

namespace spinney::gltf {
namespace {

enum Mode : std::uint8_t {
  point_list,
  line_list,
  line_loop,
  line_strip,
  triangle_list,
  triangle_strip,
  triangle_fan
};

Topology topology_of(std::size_t mode) {
  if (mode == point_list) return Topology::points;
  return mode < triangle_list ? Topology::lines : Topology::triangles;
}

/// A geometry to make, from the first primitive that needs it.
struct Primitive {
  const Json* json = nullptr;
  std::optional<int> tangent_uv_set{};  ///< Of its material's normal map, if there is one.
  std::optional<Geometry> geometry{};
  Warnings warnings{};

  /// Equal for primitives that differ only in their material, as recoloured copies of a part do.
  [[nodiscard]] std::vector<double> key() const {
    std::vector<double> numbers = {(*json)["indices"].number_or(-1),
                                   (*json)["mode"].number_or(triangle_list),
                                   static_cast<double>(tangent_uv_set.value_or(-1))};
    for (const char* name :
         {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0"}) {
      numbers.push_back(json->required("attributes")[name].number_or(-1));
    }
    return numbers;
  }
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

/// Turns strips, loops and fans into lists.
std::vector<std::uint32_t> unroll(std::vector<std::uint32_t> corners, std::size_t mode) {
  if (mode == point_list || mode == line_list || mode == triangle_list) return corners;
  if (mode == line_loop && corners.size() > 2) corners.push_back(corners[0]);
  std::vector<std::uint32_t> list;
  for (std::size_t i = 0; i + static_cast<std::size_t>(topology_of(mode)) <= corners.size(); ++i) {
    if (mode == triangle_fan) {
      list.insert(list.end(), {corners[i + 1], corners[i + 2], corners[0]});
    } else if (mode == triangle_strip) {
      list.insert(list.end(), {corners[i], corners[i + 1 + i % 2], corners[i + 2 - i % 2]});
    } else {
      list.insert(list.end(), {corners[i], corners[i + 1]});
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

void add_missing_tangents(int wanted_uv_set, GeometryData& data) {
  if (data.topology != Topology::triangles) return;
  const auto has_direction = [](const Vec4& tangent) { return glm::length(Vec3(tangent)) > 0; };
  if (std::ranges::any_of(data.tangents, has_direction)) return;
  const int uv_set = data.second_uvs.empty() ? 0 : wanted_uv_set;
  if (uv_set == 1 || !data.uvs.empty()) make_tangents(data, uv_set);
}

void read_primitive(const File& file, Primitive& primitive) {
  const Json& json = *primitive.json;
  const Json& attributes = json.required("attributes");
  const std::size_t mode = json["mode"].count_or(triangle_list);
  if (mode > triangle_fan) json.fail("mode {} is not one of glTF's", mode);
  if (!attributes["POSITION"]) {
    primitive.warnings.push_back(json.message("it has no positions, so it is left out"));
    return;
  }

  const Accessor positions(file, attributes["POSITION"], 3, 4);
  GeometryData data{.indices = unroll(read_corners(file, json, positions.count()), mode),
                    .topology = topology_of(mode)};
  if (const std::size_t spare = data.indices.size() % static_cast<std::size_t>(data.topology);
      spare != 0) {
    primitive.warnings.push_back(
        json.message("its last triangle or line is incomplete, and is left out"));
    data.indices.resize(data.indices.size() - spare);
  }
  if (data.indices.empty()) return;
  read_vertices(file, attributes, positions, data);
  primitive.geometry = with_place(json.place(), [&] {
    if (primitive.tangent_uv_set) add_missing_tangents(*primitive.tangent_uv_set, data);
    return Geometry(std::move(data));
  });
}

/// Fills the model's meshes with parts whose geometries are for now indices into the result.
std::vector<Primitive> plan_primitives(const File& file, ModelData& model) {
  const std::span meshes = file.root()["meshes"].items();
  model.meshes.resize(meshes.size());
  std::vector<Primitive> primitives;
  std::map<std::vector<double>, std::size_t> numbers;
  for (const ModelData::Node& node : model.nodes) {
    if (!node.mesh || !model.meshes[*node.mesh].empty()) continue;
    for (const Json& json : meshes[*node.mesh]["primitives"].items()) {
      const ModelData::OptionalIndex surface = file.optional_index(json["material"], "materials");
      Primitive primitive{&json};
      if (surface && model.surfaces[*surface].textures[normal_slot]) {
        primitive.tangent_uv_set = model.surfaces[*surface].material.normal_map.uv_set;
      }
      const auto [entry, is_new] = numbers.emplace(primitive.key(), primitives.size());
      if (is_new) primitives.push_back(primitive);
      model.meshes[*node.mesh].push_back({entry->second, surface});
    }
  }
  return primitives;
}

}  // namespace

void read_meshes(const File& file, ModelData& model) {
  std::vector<Primitive> primitives = plan_primitives(file, model);
  parallel_for(primitives.size(), [&](std::size_t i) { read_primitive(file, primitives[i]); });

  std::vector<std::size_t> numbers;
  for (const Primitive& primitive : primitives) {
    model.warnings.insert(model.warnings.end(), primitive.warnings.begin(),
                          primitive.warnings.end());
    numbers.push_back(model.geometries.size());
    if (primitive.geometry) model.geometries.push_back(*primitive.geometry);
  }
  for (std::vector<ModelData::Part>& parts : model.meshes) {
    std::erase_if(parts,
                  [&](const ModelData::Part& part) { return !primitives[part.geometry].geometry; });
    for (ModelData::Part& part : parts) part.geometry = numbers[part.geometry];
  }
}

}  // namespace spinney::gltf
