#include <algorithm>
#include <cmath>
#include <numeric>

#include "formats/common/write_extras.hpp"
#include "formats/three/writer.hpp"

namespace spinney::three::writer {
namespace {

void append(const Affine& affine, std::vector<float>& numbers) {
  const glm::mat4 matrix(affine);
  numbers.insert(numbers.end(), &matrix[0].x, &matrix[0].x + 16);
}

std::string_view type_of(const ModelData::Node& node, const Geometry& geometry) {
  if (geometry.topology() == Topology::points) return "Points";
  if (geometry.topology() == Topology::lines) return "LineSegments";
  if (node.instances) return "InstancedMesh";
  return node.skin && geometry.is_skinned() ? "SkinnedMesh" : "Mesh";
}

/// A batch's geometries end to end, as three.js keeps them.
class BatchBuffers {
 public:
  BatchBuffers(const ModelData& model, const ModelData::Batch& batch) {
    std::vector<ModelData::Batch::Range> ranges = batch.ranges;
    for (std::size_t i = 0; i < ranges.size(); ++i) places[ranges[i].geometry] = i;
    for (const ModelData::Batch::Slot& slot : batch.slots) {
      if (slot.geometry && places.emplace(*slot.geometry, ranges.size()).second) {
        ranges.push_back({*slot.geometry});
      }
    }
    is_indexed_ = std::ranges::any_of(ranges, [&](const ModelData::Batch::Range& range) {
      const Geometry& geometry = model.geometries[range.geometry];
      return geometry.is_indexed() || geometry.draw_range() ||
             CookedGeometry::of(geometry).has_flat_faces();
    });
    for (const ModelData::Batch::Range& range : ranges) {
      add(drawn_data_of(model.geometries[range.geometry]), range);
    }
    used_vertices = data.positions.size();
    used_indices = data.indices.size();
    grow(with_room(used_vertices, batch.max_vertices), with_room(used_indices, batch.max_indices));
  }

  /// Unused room is written out as zeros, so there is a bound on it.
  static std::size_t with_room(std::size_t used, std::optional<std::size_t> wanted) {
    constexpr std::size_t max_spare = 1 << 20;
    return std::clamp(wanted.value_or(used), used, used + max_spare);
  }

  GeometryData data;
  JsonArray infos;
  std::map<std::size_t, std::size_t> places;  ///< In `infos`, by the model's geometry.
  std::size_t used_vertices = 0;
  std::size_t used_indices = 0;

 private:
  void add(GeometryData part, const ModelData::Batch::Range& range) {
    const std::size_t vertex = data.positions.size();
    const std::size_t index = data.indices.size();
    const std::size_t count = part.positions.size();
    if (is_indexed_ && part.indices.empty()) {
      part.indices.resize(count);
      std::iota(part.indices.begin(), part.indices.end(), 0u);
    }
    const auto join = [&](auto& whole, const auto& more, auto fill) {
      if (!more.empty()) whole.resize(vertex, fill);
      whole.insert(whole.end(), more.begin(), more.end());
    };
    join(data.positions, part.positions, Vec3(0));
    join(data.normals, part.normals, Vec3(0));
    join(data.tangents, part.tangents, Vec4(0));
    join(data.uvs, part.uvs, Vec2(0));
    join(data.second_uvs, part.second_uvs, Vec2(0));
    join(data.colors, part.colors, Vec4(1));
    for (const std::uint32_t corner : part.indices) {
      data.indices.push_back(static_cast<std::uint32_t>(vertex) + corner);
    }

    const std::size_t vertex_room = with_room(count, range.reserved_vertices);
    const std::size_t index_room = with_room(part.indices.size(), range.reserved_indices);
    grow(vertex + vertex_room, index + index_room);
    const auto if_indexed = [&](std::size_t value) {
      return is_indexed_ ? JsonText(value) : JsonText(-1);
    };
    infos.add(JsonObject{{"vertexStart", vertex},
                         {"vertexCount", count},
                         {"reservedVertexCount", vertex_room},
                         {"indexStart", if_indexed(index)},
                         {"indexCount", if_indexed(part.indices.size())},
                         {"reservedIndexCount", if_indexed(index_room)},
                         {"start", is_indexed_ ? index : vertex},
                         {"count", is_indexed_ ? part.indices.size() : count},
                         {"active", true}});
  }

  void grow(std::size_t vertices, std::size_t indices) {
    const auto pad = [&](auto& array, auto fill) {
      array.resize(array.empty() ? 0 : vertices, fill);
    };
    data.positions.resize(vertices, Vec3(0));
    pad(data.normals, Vec3(0));
    pad(data.tangents, Vec4(0));
    pad(data.uvs, Vec2(0));
    pad(data.second_uvs, Vec2(0));
    pad(data.colors, Vec4(1));
    if (is_indexed_) data.indices.resize(indices);
  }

  bool is_indexed_ = false;
};

std::size_t side_for(std::size_t texels) {
  return static_cast<std::size_t>(std::ceil(std::sqrt(texels)));
}

/// Matrices and colours lie in square textures, with room for `capacity` instances.
void add_batch_instances(const ModelData::Batch& batch, const BatchBuffers& buffers,
                         Document& document, JsonObject& json) {
  const std::size_t capacity =
      std::max<std::size_t>(BatchBuffers::with_room(batch.slots.size(), batch.max_instances), 1);
  JsonArray infos;
  JsonArray deleted;
  std::vector<float> matrices;
  std::vector<float> colors;
  for (const ModelData::Batch::Slot& slot : batch.slots) {
    if (!slot.geometry) deleted.add(infos.size());
    infos.add(JsonObject{{"visible", slot.is_visible},
                         {"active", slot.geometry.has_value()},
                         {"geometryIndex", slot.geometry ? buffers.places.at(*slot.geometry) : 0}});
    append(slot.matrix, matrices);
    colors.insert(colors.end(), {slot.color.red, slot.color.green, slot.color.blue, 1});
  }
  const std::size_t side = side_for(capacity);
  const std::size_t matrix_side = (side_for(4 * capacity) + 3) / 4 * 4;
  matrices.resize(4 * matrix_side * matrix_side);
  colors.resize(4 * side * side, 1);
  json.add("maxInstanceCount", capacity);
  json.add("instanceInfo", infos.even_if_empty());
  json.add("availableInstanceIds", deleted.even_if_empty());
  json.add("matricesTexture", add_float_texture(matrices, matrix_side, 4, document));
  json.add("indirectTexture", add_index_texture(side, document));
  if (std::ranges::count(colors, 1.0f) != std::ssize(colors)) {
    json.add("colorsTexture", add_float_texture(colors, side, 4, document));
  }
}

}  // namespace

const std::string& MeshWriter::uuid_of_geometry(std::size_t geometry, std::size_t mesh) {
  const auto [entry, is_new] = geometries_.try_emplace(geometry);
  if (is_new) {
    entry->second = add_geometry(
        drawn_data_of(document_.model.geometries[geometry]), document_,
        {{"name", unless(document_.model.annotations.of(Annotated::mesh, mesh).name, "")},
         {"userData", document_.user_data_of(Annotated::mesh, mesh)}});
  }
  return entry->second;
}

const std::string& MeshWriter::uuid_of_skin(std::size_t skin) {
  const auto [entry, is_new] = skeletons_.try_emplace(skin);
  if (!is_new) return entry->second;
  const auto& [joints, inverse_binds] = document_.model.skins[skin];
  JsonArray bones;
  JsonArray inverses;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    std::vector<float> numbers;
    append(inverse_binds.empty() ? Affine(1) : inverse_binds[i], numbers);
    bones.add(document_.uuid_of(Document::Kind::node, joints[i]));
    inverses.add(JsonText(numbers));
  }
  return entry->second =
             document_.add(document_.skeletons, {{"bones", bones}, {"boneInverses", inverses}});
}

void MeshWriter::add_instances(const Instances& instances, JsonObject& json) {
  std::vector<float> matrices;
  for (const Affine& matrix : instances.matrices()) append(matrix, matrices);
  json.add("count", instances.count());
  json.add("instanceMatrix", attribute_of(matrices, 16));
  if (const std::span colors = instances.colors(); !colors.empty()) {
    json.add("instanceColor", attribute_of({&colors[0].red, 3 * colors.size()}, 3));
  }
  if (instances.morph_weights().empty()) return;
  std::vector<float> rows;
  for (std::size_t i = 0; i < instances.count(); ++i) {
    rows.push_back(1);  // The weight of the geometry itself.
    std::ranges::copy(instances.morph_weights(i), std::back_inserter(rows));
  }
  json.add("morphTexture", add_float_texture(rows, rows.size() / instances.count(), 1, document_));
}

JsonObject MeshWriter::write(const ModelData::Node& node, const ModelData::Part& part) {
  const Geometry& geometry = document_.model.geometries[part.geometry];
  const auto material = [&](OptionalIndex surface) {
    return materials_.uuid_of(surface, geometry.topology(), !geometry.colors().empty());
  };
  JsonArray list;
  for (const OptionalIndex surface : part.group_surfaces) list.add(material(surface));
  const std::string_view type = type_of(node, geometry);
  JsonObject json = {{"type", type},
                     {"geometry", uuid_of_geometry(part.geometry, node.mesh.value_or(0))},
                     {"material", list.empty() ? JsonText(material(part.surface)) : JsonText(list)},
                     {"morphTargetInfluences",
                      only_if(!node.morph_weights.empty(), JsonText(node.morph_weights))}};
  if (node.instances) add_instances(*node.instances, json);
  if (node.skin && geometry.is_skinned()) {
    if (type != "SkinnedMesh") {
      document_.output.lacks_for_others("skins on instances, lines or points");
    }
    json.add("bindMode", "attached");
    json.add("skeleton", uuid_of_skin(*node.skin));
  }
  return json;
}

JsonObject MeshWriter::write(const ModelData::Batch& batch) {
  const BatchBuffers buffers(document_.model, batch);

  JsonObject json = {{"type", "BatchedMesh"},
                     {"geometry", add_geometry(buffers.data, document_)},
                     {"material", materials_.uuid_of(batch.surface, Topology::triangles,
                                                     !buffers.data.colors.empty())},
                     {"perObjectFrustumCulled", batch.culls_each_instance},
                     {"sortObjects", true},
                     {"geometryInfo", buffers.infos.even_if_empty()},
                     {"availableGeometryIds", JsonArray().even_if_empty()},
                     {"geometryCount", buffers.infos.size()},
                     {"geometryInitialized", !buffers.infos.empty()},
                     {"nextVertexStart", buffers.used_vertices},
                     {"nextIndexStart", buffers.used_indices},
                     {"maxVertexCount", buffers.data.positions.size()},
                     {"maxIndexCount", buffers.data.indices.size()}};
  add_batch_instances(batch, buffers, document_, json);
  return json;
}

}  // namespace spinney::three::writer
