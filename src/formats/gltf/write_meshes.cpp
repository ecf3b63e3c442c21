#include <algorithm>
#include <tuple>
#include <utility>

#include "core/affine.hpp"
#include "formats/common/write_extras.hpp"
#include "formats/gltf/writer.hpp"
#include "geometry/vertex_arrays.hpp"

namespace spinney::gltf::writer {
namespace {

using OptionalIndex = ModelData::OptionalIndex;

/// One set of vertex accessors.
struct Variant {
  std::size_t geometry = 0;
  bool is_skinned = false;
  bool is_inside_out = false;
  int uv_sets = 0;  ///< That its material reads.

  auto operator<=>(const Variant&) const = default;
};

int uv_sets_of(const ModelData::Surface& surface) {
  int count = 0;
  for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
    if (surface.textures[slot]) {
      count = std::max(count, (surface.material.*map_fields[slot].member).uv_set + 1);
    }
  }
  return count;
}

/// glTF wants unit vectors, also on vertices that show nowhere.
void complete_directions(GeometryData& data) {
  std::ranges::replace(data.normals, Vec3(0), Vec3(0, 1, 0));
  if (data.normals.empty()) data.tangents.clear();
  for (Vec4& tangent : data.tangents) {
    const Vec3 direction = direction_or_zero(DVec3(tangent));
    tangent = {direction == Vec3(0) ? Vec3(1, 0, 0) : direction, std::copysign(1.0f, tangent.w)};
  }
}

/// A vertex may name a joint only once.
void join_repeated_joints(GeometryData& data) {
  const std::size_t count = data.more_influences.empty() ? 4 : 8;
  for (std::size_t vertex = 0; vertex < data.influences.size(); ++vertex) {
    const auto entry = [&](std::size_t i) {
      Influences& set = (i < 4 ? data.influences : data.more_influences)[vertex];
      return std::tie(set.joints[i % 4], set.weights[i % 4]);
    };
    for (std::size_t later = 1; later < count; ++later) {
      auto [joint, weight] = entry(later);
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        if (std::get<0>(entry(earlier)) != joint || std::get<1>(entry(earlier)) == 0) continue;
        std::get<1>(entry(earlier)) += std::exchange(weight, 0.0f);
        joint = 0;
      }
    }
  }
}

GeometryData data_of(const Variant& variant, Document& document) {
  const Geometry& geometry = document.model.geometries[variant.geometry];
  GeometryData data = geometry.to_data();
  data.indices.assign(geometry.indices().begin(), geometry.indices().end());
  if (data.topology != Topology::triangles) data.normals.clear();
  if (variant.is_inside_out) turn_inside_out(data);
  complete_directions(data);
  if (variant.uv_sets > 0 || !data.second_uvs.empty()) {
    data.uvs.resize(data.positions.size(), Vec2(0));
  }
  if (variant.uv_sets > 1 && data.second_uvs.empty()) data.second_uvs = data.uvs;
  for (Vec4& color : data.colors) {
    if (const Vec4 given = std::exchange(color, glm::clamp(color, 0.0f, 1.0f));
        glm::distance(given, color) > 1e-3f) {
      document.output.lacks("vertex colours outside 0 to 1, so they are clamped");
    }
  }
  if (variant.is_skinned) join_repeated_joints(data);
  return data;
}

class MeshWriter {
 public:
  explicit MeshWriter(Document& document) : document_(document), model_(document.model) {}

  /// Nothing if it draws nothing.
  OptionalIndex number_of(std::size_t mesh, bool is_skinned) {
    const auto [entry, is_new] = numbers_.try_emplace({mesh, is_skinned});
    if (!is_new) return entry->second;
    JsonArray primitives;
    JsonArray names;
    for (const ModelData::Part& part : model_.meshes[mesh]) {
      const CookedGeometry& geometry = CookedGeometry::of(model_.geometries[part.geometry]);
      part.for_each_run(geometry, [&](OptionalIndex surface, PrimitiveRange range) {
        JsonObject primitive = primitive_of({part.geometry, is_skinned}, surface, range);
        // Without indices, smooth normals are flat ones.
        const bool is_smooth = geometry.makes_normals && geometry.is_indexed;
        if (is_smooth) {
          document_.output.lacks_for_others("smooth normals that are made for each pose");
        }
        primitive.add(
            "extras",
            with_users_extras(as_extras(JsonObject{{"smooth_normals", unless(is_smooth, false)}}),
                              part.extras, document_.output));
        primitives.add(primitive);
      });
      while (names.size() < geometry.morph_targets.size()) {
        names.add(geometry.morph_targets[names.size()].name);
      }
    }
    if (primitives.empty()) return std::nullopt;
    return entry->second = meshes.add(JsonObject{
               {"name", document_.name_of(Annotated::mesh, mesh)},
               {"primitives", primitives},
               {"extras",
                document_.extras_of(Annotated::mesh, mesh, JsonObject{{"targetNames", names}})}});
  }

  JsonArray meshes;

 private:
  JsonObject primitive_of(Variant variant, OptionalIndex surface, PrimitiveRange range) {
    const CookedGeometry& geometry = CookedGeometry::of(model_.geometries[variant.geometry]);
    const Material& material = model_.material_of(surface);
    const Topology topology = geometry.topology;
    variant.is_inside_out = material.side == Side::back && topology == Topology::triangles;
    const int uv_sets = surface ? uv_sets_of(model_.surfaces[*surface]) : 0;
    if (uv_sets > 0 && geometry.uvs[static_cast<std::size_t>(uv_sets - 1)].empty()) {
      variant.uv_sets = uv_sets;
    }
    if (topology != Topology::triangles &&
        (topology == Topology::lines ? material.line_width : material.point_size) != 1) {
      document_.output.lacks_for_others("width for lines and points");
    }

    const auto [entry, is_new] = vertices_.try_emplace(variant);
    if (is_new) entry->second = write_vertices(data_of(variant, document_), variant.is_skinned);
    JsonObject primitive = entry->second;
    primitive.add("indices", indices_of(variant, geometry.indices_of(range), range));
    primitive.add("mode",
                  only_if(topology != Topology::triangles, topology == Topology::lines ? 1 : 0));
    if (surface) primitive.add("material", *surface);
    return primitive;
  }

  std::size_t indices_of(const Variant& variant, std::span<const std::uint32_t> given,
                         PrimitiveRange range) {
    const auto [entry, is_new] =
        indices_.try_emplace({variant.geometry, variant.is_inside_out, range.first, range.end});
    if (!is_new) return entry->second;
    GeometryData data = {.indices = {given.begin(), given.end()}};
    if (variant.is_inside_out) turn_inside_out(data);
    return entry->second = document_.add_indices(data.indices);
  }

  JsonObject write_vertices(GeometryData data, bool is_skinned) {
    const auto add = [&](const auto& vectors) {
      return document_.add_vectors(vectors, Use::vertices);
    };
    JsonObject attributes = {
        {"POSITION", document_.add_vectors(data.positions, Use::vertices, true)},
        {"NORMAL", add(data.normals)},
        {"TANGENT", add(data.tangents)},
        {"TEXCOORD_0", add(data.uvs)},
        {"TEXCOORD_1", add(data.second_uvs)},
        {"COLOR_0", add(data.colors)}};
    if (is_skinned) {
      add_influences(data.influences, "JOINTS_0", "WEIGHTS_0", attributes);
      add_influences(data.more_influences, "JOINTS_1", "WEIGHTS_1", attributes);
    }
    JsonArray targets;
    for (MorphTarget& target : data.morph_targets) {
      target.positions.resize(data.positions.size(), Vec3(0));  // A target may not be empty.
      targets.add(
          JsonObject{{"POSITION", document_.add_vectors(target.positions, Use::vertices, true)},
                     {"NORMAL", data.normals.empty() ? JsonText() : add(target.normals)},
                     {"TANGENT", data.tangents.empty() ? JsonText() : add(target.tangents)}});
    }
    return {{"attributes", attributes}, {"targets", targets}};
  }

  void add_influences(std::span<const Influences> set, std::string_view joints_name,
                      std::string_view weights_name, JsonObject& attributes) {
    if (set.empty()) return;
    std::vector<std::array<std::uint16_t, 4>> joints;
    std::vector<float> weights;
    for (const Influences& vertex : set) {
      joints.push_back(vertex.joints);
      weights.insert(weights.end(), vertex.weights.begin(), vertex.weights.end());
    }
    attributes.add(joints_name, document_.add_joints(joints));
    attributes.add(weights_name, document_.add_floats(weights, 4, Use::vertices));
  }

  Document& document_;
  const ModelData& model_;
  std::map<std::pair<std::size_t, bool>, OptionalIndex> numbers_;
  std::map<Variant, JsonObject> vertices_;
  std::map<std::tuple<std::size_t, bool, std::size_t, std::size_t>, std::size_t> indices_;
};

}  // namespace

std::vector<OptionalIndex> write_meshes(Document& document, JsonObject& root) {
  MeshWriter writer(document);
  std::vector<OptionalIndex> numbers;
  numbers.reserve(document.model.nodes.size());
  for (const ModelData::Node& node : document.model.nodes) {
    numbers.push_back(node.mesh ? writer.number_of(*node.mesh, node.skin.has_value())
                                : std::nullopt);
  }
  root.add("meshes", writer.meshes);
  return numbers;
}

}  // namespace spinney::gltf::writer
