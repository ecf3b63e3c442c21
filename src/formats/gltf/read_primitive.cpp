#include "formats/gltf/read_primitive.hpp"

#include <algorithm>
#include <numeric>

#include "assets/material_maps.hpp"
#include "formats/gltf/draco.hpp"
#include "geometry/repair.hpp"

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

constexpr std::string_view draco_extension = "KHR_draco_mesh_compression";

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

/// Reads one primitive's arrays, wherever they are kept.
class ArrayReader {
 public:
  ArrayReader(const File& file, const Json& json)
      : file_(file), json_(json), attributes_(json.required("attributes")) {
    if (json.extension(draco_extension)) draco_.emplace(file, json.extension(draco_extension));
    vertex_count_ = open(attributes_, "POSITION", 3).count();
  }

  /// Draco holds only lists.
  [[nodiscard]] std::vector<std::uint32_t> read_indices(std::size_t mode) const {
    std::vector<std::uint32_t> corners;
    if (draco_) {
      corners = draco_->indices();
    } else if (json_["indices"]) {
      corners = Accessor(file_, json_["indices"], 1, 1).indices();
    } else {
      corners.resize(vertex_count_);
      std::iota(corners.begin(), corners.end(), 0u);
    }
    for (const std::uint32_t corner : corners) {
      if (corner >= vertex_count_) {
        json_.fail("index {} is past the last of {} vertices", corner, vertex_count_);
      }
    }
    return draco_ ? corners : unroll(std::move(corners), mode);
  }

  void read_vertices(GeometryData& data) {
    selection_ = select_vertices(data.indices, vertex_count_);
    data.positions = read(attributes_, "POSITION", 3, Vec3(0));
    data.normals = read(attributes_, "NORMAL", 3, Vec3(0));
    if (attributes_["NORMAL"]) data.tangents = read(attributes_, "TANGENT", 3, Vec4(0, 0, 0, 1));
    data.uvs = read(attributes_, "TEXCOORD_0", 2, Vec2(0));
    data.second_uvs = read(attributes_, "TEXCOORD_1", 2, Vec2(0));
    data.colors = read(attributes_, "COLOR_0", 3, Vec4(1));
    data.influences = read_influences(0);
    if (!data.influences.empty()) data.more_influences = read_influences(1);
    const std::span targets = json_["targets"].items();
    for (std::size_t i = 0; i < targets.size(); ++i) {
      data.morph_targets[i].positions = read(targets[i], "POSITION", 3, Vec3(0));
      if (!data.normals.empty()) {
        data.morph_targets[i].normals = read(targets[i], "NORMAL", 3, Vec3(0));
      }
      if (!data.tangents.empty()) {
        data.morph_targets[i].tangents = read(targets[i], "TANGENT", 3, Vec3(0));
      }
    }
  }

 private:
  [[nodiscard]] Accessor open(const Json& owner, std::string_view name, std::size_t fewest) const {
    return {file_, owner[name], fewest, 4,
            draco_ && &owner == &attributes_ ? draco_->attribute(name) : std::nullopt};
  }

  template <class Vector>
  [[nodiscard]] std::vector<Vector> read(const Json& owner, std::string_view name,
                                         std::size_t fewest, Vector fill) const {
    if (!owner[name]) return {};
    Accessor accessor = open(owner, name, fewest);
    if (accessor.count() != vertex_count_) {
      owner[name].fail("its count is {}, but POSITION's is {}", accessor.count(), vertex_count_);
    }
    // Only these make sense as whole numbers, and joints only so.
    if (name != "POSITION" && !name.starts_with("TEXCOORD")) {
      accessor.set_normalized(!name.starts_with("JOINTS"));
    }
    return accessor.vectors(selection_, fill);
  }

  [[nodiscard]] std::vector<Influences> read_influences(int set) const {
    const std::string name = fmt::format("JOINTS_{}", set);
    const std::vector<Vec4> joints = read(attributes_, name, 1, Vec4(0));
    const std::vector<Vec4> weights = read(attributes_, fmt::format("WEIGHTS_{}", set), 1, Vec4(0));
    return attributes_[name].with_place([&] { return to_influences(joints, weights); });
  }

  const File& file_;
  const Json& json_;
  const Json& attributes_;
  std::optional<DracoMesh> draco_;
  std::size_t vertex_count_ = 0;
  std::vector<std::uint32_t> selection_;
};

}  // namespace

std::vector<double> Primitive::key() const {
  std::vector<double> numbers = {
      (*json)["indices"].number_or(-1), (*json)["mode"].number_or(triangle_list),
      json->extension(draco_extension)["bufferView"].number_or(-1),
      static_cast<double>(target_names.size()), smooth_normals ? 1.0 : 0.0};
  const TextureMap map = normal_map != nullptr ? *normal_map : TextureMap{.uv_set = -1};
  numbers.insert(numbers.end(), {static_cast<double>(map.uv_set), map.rotation.in_radians(),
                                 map.scale.x, map.scale.y});
  for (const char* name : {"POSITION", "NORMAL", "TANGENT", "TEXCOORD_0", "TEXCOORD_1", "COLOR_0",
                           "JOINTS_0", "WEIGHTS_0", "JOINTS_1", "WEIGHTS_1"}) {
    numbers.push_back(json->required("attributes")[name].number_or(-1));
  }
  for (const Json& target : (*json)["targets"].items()) {
    for (const char* name : {"POSITION", "NORMAL", "TANGENT"}) {
      numbers.push_back(target[name].number_or(-1));
    }
  }
  return numbers;
}

std::optional<Geometry> Primitive::read(const File& file, Warnings& warnings) const {
  const Json& attributes = json->required("attributes");
  const std::size_t mode = (*json)["mode"].count_or(triangle_list);
  if (mode > triangle_fan) json->fail("mode {} is not one of glTF's", mode);
  if (!attributes["POSITION"]) {
    warnings.push_back(json->message("it has no positions, so it is left out"));
    return std::nullopt;
  }
  if (attributes["JOINTS_2"]) {
    warnings.push_back(json->message("only the first eight joints of a vertex are read"));
  }

  ArrayReader reader(file, *json);
  GeometryData data{.indices = reader.read_indices(mode),
                    .topology = topology_of(mode),
                    .flat_shading = !smooth_normals && !attributes["NORMAL"]};
  if (const std::size_t spare = data.indices.size() % static_cast<std::size_t>(data.topology);
      spare != 0) {
    warnings.push_back(json->message("its last triangle or line is incomplete, and is left out"));
    data.indices.resize(data.indices.size() - spare);
  }
  if (data.indices.empty()) return std::nullopt;
  for (const std::string& name : target_names) data.morph_targets.push_back({name});
  reader.read_vertices(data);
  return json->with_place([&] {
    if (normal_map != nullptr) add_missing_tangents(uv_mapping_of(*normal_map), data);
    return Geometry(std::move(data));
  });
}

}  // namespace spinney::gltf
