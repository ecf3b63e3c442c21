#include "formats/fbx/geometry.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "formats/common/source_material.hpp"

namespace spinney::fbx {
namespace {

/// Version 6's layers of textures, with the diffuse one first.
constexpr auto texture_layers = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"LayerElementTexture", "DiffuseColor"},
     {"LayerElementEmissive_Textures", "EmissiveColor"},
     {"LayerElementSpecularTextures", "SpecularColor"},
     {"LayerElementTransparentTextures", "TransparentColor"},
     {"LayerElementNormalMapTextures", "NormalMap"},
     {"LayerElementBumpTextures", "Bump"}});

const Record& positions_of(const Record& geometry) {
  return geometry["Points"] ? geometry["Points"] : geometry["Vertices"];
}

class ShapeReader {
 public:
  ShapeReader(const Document& document, const Record& geometry, PolygonMesh& mesh)
      : document_(document), geometry_(geometry), mesh_(mesh) {}

  /// A face's last index is stored as its complement.
  void read_faces() {
    const bool is_line = static_cast<bool>(geometry_["PointsIndex"]);
    const Record& record = geometry_[is_line ? "PointsIndex" : "PolygonVertexIndex"];
    std::array<std::vector<double>, 2> arrays;
    parallel_for(arrays.size(), [&](std::size_t i) {
      arrays[i] = document_.numbers_of(i == 0 ? positions_of(geometry_) : record);
    });
    mesh_.positions = to_vectors<DVec3>(arrays[0]);
    mesh_.corners.reserve(arrays[1].size());
    std::uint32_t last = no_index;
    for (const double number : arrays[1]) {
      const double given = number < 0 ? -1 - number : number;
      const std::uint32_t index = index_below(given, mesh_.positions.size());
      if (index == no_index) document_.fail_at(record, out_of_range(given, mesh_.positions.size()));
      if (!is_line) {
        mesh_.corners.push_back(index);
        if (number < 0) mesh_.end_face();
      } else if (last != no_index) {
        mesh_.corners.insert(mesh_.corners.end(), {last, index});
        mesh_.end_face();
      }
      last = number < 0 ? no_index : index;
    }
    if (mesh_.face_starts.back() < mesh_.corners.size()) mesh_.end_face();
  }

  void read_attributes(Shape& shape) {
    const std::vector<const Record*> uvs = layers_named("LayerElementUV");
    const std::vector<const Record*> colors = layers_named("LayerElementColor");
    if (uvs.size() > 1) shape.second_uv_set = document_.value_of((*uvs[1])["Name"]).text;
    parallel_for(4, [&](std::size_t i) {
      if (i < 2 && i < uvs.size()) mesh_.uvs[i] = attribute<Vec2>(*uvs[i], "UV", "UVIndex", 2);
      if (i == 2) {
        mesh_.normals =
            attribute<Vec3>(geometry_["LayerElementNormal"], "Normals", "NormalsIndex", 3);
      }
      if (i == 3 && !colors.empty()) {
        mesh_.colors = attribute<Vec3>(*colors[0], "Colors", "ColorIndex", 4);
        decode_colors(mesh_.colors.values);
      }
    });
    const Record& smoothing = geometry_["LayerElementSmoothing"];
    if (mesh_.normals.values.empty() && mapping_of(smoothing) == Mapping::face) {
      mesh_.smoothing_groups = of_faces(smoothing, "Smoothing");
    }
  }

  void read_slots(Shape& shape) {
    const std::vector<std::uint32_t> materials =
        of_faces(geometry_["LayerElementMaterial"], "Materials");
    std::array<std::vector<std::uint32_t>, texture_layers.size()> textures;
    for (std::size_t i = 0; i < textures.size() && document_.version() < 7000; ++i) {
      textures[i] = of_faces(geometry_[texture_layers[i].first], "TextureId");
    }
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> numbers;
    mesh_.materials.resize(mesh_.face_count());
    for (std::size_t face = 0; face < mesh_.face_count(); ++face) {
      const std::uint32_t material = materials.empty() ? 0 : materials[face];
      const auto [entry, is_new] = numbers.try_emplace(
          {material, textures[0].empty() ? 0 : textures[0][face]}, numbers.size());
      mesh_.materials[face] = entry->second;
      if (!is_new) continue;
      MaterialSlot& slot = shape.slots.emplace_back(MaterialSlot{material});
      for (std::size_t i = 0; i < textures.size(); ++i) {
        if (!textures[i].empty()) {
          slot.textures.emplace_back(texture_layers[i].second, textures[i][face]);
        }
      }
    }
  }

 private:
  enum class Mapping : std::uint8_t { none, corner, position, face, all };

  /// In the order of their numbers.
  [[nodiscard]] std::vector<const Record*> layers_named(std::string_view name) const {
    std::multimap<double, const Record*> sorted;
    for (const Record& layer : geometry_.children) {
      if (layer.name != name) continue;
      sorted.emplace(static_cast<double>(document_.value_of(layer).integer), &layer);
    }
    std::vector<const Record*> layers;
    for (const auto& [number, layer] : sorted) layers.push_back(layer);
    return layers;
  }

  [[nodiscard]] Mapping mapping_of(const Record& layer) const {
    const std::string_view name = document_.value_of(layer["MappingInformationType"]).text;
    if (name == "ByPolygonVertex") return Mapping::corner;
    if (name.starts_with("ByVert") || name == "ByControlPoint") return Mapping::position;
    if (name == "ByPolygon") return Mapping::face;
    return name == "AllSame" ? Mapping::all : Mapping::none;
  }

  /// Empty if the layer has none. Where it has too few, the last stands for the rest.
  [[nodiscard]] std::vector<std::uint32_t> of_faces(const Record& layer,
                                                    std::string_view name) const {
    const std::vector<double> numbers = document_.numbers_of(layer[name]);
    const Mapping mapping = mapping_of(layer);
    if (numbers.empty() || mapping == Mapping::none) return {};
    std::vector<std::uint32_t> own(mesh_.face_count());
    for (std::size_t face = 0; face < own.size(); ++face) {
      const std::size_t place = mapping == Mapping::corner ? mesh_.face_starts[face] : face;
      own[face] = index_below(
          numbers[mapping == Mapping::all ? 0 : std::min(place, numbers.size() - 1)], no_index);
    }
    return own;
  }

  template <class Value>
  [[nodiscard]] CornerAttribute<Value> attribute(const Record& layer, std::string_view name,
                                                 std::string_view index_name,
                                                 std::size_t stride) const {
    const Mapping mapping = mapping_of(layer);
    if (mapping == Mapping::none) return {};
    CornerAttribute<Value> attribute = {
        to_vectors<Value>(document_.numbers_of(layer[name]), stride)};
    if (attribute.values.empty()) return {};
    const bool is_direct = document_.value_of(layer["ReferenceInformationType"]).text == "Direct";
    const std::vector<double> indices =
        is_direct ? std::vector<double>() : document_.numbers_of(layer[index_name]);
    // Some exporters say that there is one for each corner, and give one for each position.
    const std::size_t count = indices.empty() ? attribute.values.size() : indices.size();
    const bool is_by_position = mapping == Mapping::position ||
                                (mapping == Mapping::corner && count < mesh_.corners.size() &&
                                 count == mesh_.positions.size());
    attribute.indices = is_by_position ? mesh_.corners : mesh_.face_of_each_corner();
    for (std::uint32_t corner = 0; std::uint32_t& index : attribute.indices) {
      if (mapping == Mapping::all) index = 0;
      if (mapping == Mapping::corner && !is_by_position) index = corner++;
      if (!indices.empty()) {
        index = index < count ? index_below(indices[index], no_index) : no_index;
      }
    }
    return attribute;
  }

  const Document& document_;
  const Record& geometry_;
  PolygonMesh& mesh_;
};

}  // namespace

void spend_shape(const Objects& objects, const Object& geometry, Budget& budget) {
  const Document& document = objects.document;
  budget.spend_geometry(document.count_of(positions_of(geometry.record)) / 3,
                        document.count_of(geometry.record["PolygonVertexIndex"]), 0);
}

Shape read_shape(const Objects& objects, const Object& geometry, bool as_cloud) {
  Shape shape;
  PolygonMesh mesh;
  ShapeReader reader(objects.document, geometry.record, mesh);
  reader.read_faces();
  if (mesh.corners.empty() && as_cloud) mesh.make_points();
  reader.read_attributes(shape);
  reader.read_slots(shape);
  read_deformers(objects, geometry, mesh, shape);
  shape.pieces = to_pieces(std::move(mesh));
  return shape;
}

}  // namespace spinney::fbx
