// Bakes a model's rest pose into one geometry.

#include <algorithm>
#include <map>

#include "assets/deform.hpp"
#include "assets/geometry_repair.hpp"
#include "assets/model_data.hpp"
#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"

namespace spinney {
namespace {

using OptionalIndex = ModelData::OptionalIndex;

struct Piece {
  const ModelData::Node* node;
  const CookedGeometry* geometry;
  std::span<const std::uint32_t> indices;
};

/// What the pieces of a group share. A volume's thickness is in its mesh's units, which are about
/// to become the model's, so glass takes a material for each scale that it comes in.
struct Look {
  OptionalIndex surface;
  float thickness_scale = 1;

  auto operator<=>(const Look&) const = default;
};

/// Appends `value`, or `fallback` without one. An array that has had only fallbacks stays empty.
template <class Value>
void append(std::vector<Value>& array, std::size_t count, const Value* value,
            const Value& fallback) {
  if (value == nullptr && array.empty()) return;
  array.resize(count, fallback);
  array.push_back(value != nullptr ? *value : fallback);
}

template <class Value>
const Value* element(std::span<const Value> array, std::size_t index) {
  return array.empty() ? nullptr : &array[index];
}

void add_vertex(const CookedGeometry& from, std::uint32_t vertex, const DAffine& matrix,
                GeometryData& data) {
  const std::size_t count = data.positions.size();
  const glm::dmat3 linear(matrix);
  const double sign = is_mirrored(linear) ? -1 : 1;
  data.positions.emplace_back(transform_point(matrix, from.positions[vertex]));
  if (from.topology == Topology::triangles) {
    data.normals.emplace_back(
        direction_or_zero(cofactors_of(linear) * DVec3(from.normals[vertex]) * sign));
  }
  const Vec4* own = element(from.tangents, vertex);
  const Vec4 tangent =
      own != nullptr ? Vec4(direction_or_zero(linear * DVec3(*own)), own->w * sign) : Vec4(0);
  append(data.tangents, count, own != nullptr ? &tangent : nullptr, Vec4(0));
  append(data.uvs, count, element(from.uvs[0], vertex), Vec2(0));
  // The first set stands in for a second that a piece lacks.
  data.second_uvs.push_back(from.uvs[1].empty()
                                ? (from.uvs[0].empty() ? Vec2(0) : from.uvs[0][vertex])
                                : from.uvs[1][vertex]);
  append(data.colors, count, element(from.colors, vertex), Vec4(1));
}

class Baker {
 public:
  explicit Baker(const ModelData& model) : model_(model) {
    for (const ModelData::Node& node : model.nodes) {
      world_.push_back(
          compose(node.parent ? world_[*node.parent] : DAffine(1), to_matrix(node.transform)));
    }
    for (const ModelData::Node& node : model.nodes) {
      if (!node.mesh) continue;
      // Floats could not hold map coordinates, so those stay on the node.
      constexpr double far_off = 1e4;
      if (pieces_.empty() && glm::length(world_of(node)[3]) > far_off) origin_ = world_of(node)[3];
      for (const ModelData::Part& part : model.meshes[*node.mesh]) list_pieces(node, part);
    }
  }

  ModelData bake() {
    ModelData baked = model_;
    baked.lacks_units = false;
    baked.geometries.clear();
    baked.meshes.assign(1, {});
    baked.nodes = {{.name = model_.name, .transform = {origin_}, .mesh = 0}};
    baked.skins.clear();
    baked.clips.clear();
    baked.cameras.clear();
    baked.lights.clear();
    for (const auto& [topology, by_look] : pieces_) {
      ModelData::Part part{baked.geometries.size()};
      GeometryData data{.topology = topology};
      for (const auto& [look, pieces] : by_look) {
        const auto start = static_cast<std::uint32_t>(data.indices.size());
        for (const Piece& piece : pieces) add_piece(piece, data);
        data.groups.push_back({start, static_cast<std::uint32_t>(data.indices.size()) - start,
                               static_cast<std::uint32_t>(data.groups.size())});
        part.group_surfaces.push_back(look.surface);
        if (look.surface && look.thickness_scale != 1) {
          part.group_surfaces.back() = baked.surfaces.size();
          Material& scaled = baked.surfaces.emplace_back(model_.surfaces[*look.surface]).material;
          scaled.thickness = scaled.thickness * look.thickness_scale;
        }
      }
      if (data.uvs.empty()
              ? std::ranges::count(data.second_uvs, Vec2(0)) == std::ssize(data.second_uvs)
              : data.second_uvs == data.uvs) {
        data.second_uvs.clear();
      }
      baked.geometries.emplace_back(std::move(data));
      baked.meshes[0].push_back(part);
    }
    return baked;
  }

 private:
  void list_pieces(const ModelData::Node& node, const ModelData::Part& part) {
    const CookedGeometry& geometry = CookedGeometry::of(model_.geometries[part.geometry]);
    const auto corners = static_cast<std::size_t>(geometry.topology);
    const auto add = [&](OptionalIndex surface, PrimitiveRange range) {
      const std::span indices =
          geometry.indices.subspan(corners * range.first, corners * (range.end - range.first));
      index_count_ += indices.size() * (node.instances ? node.instances->count() : 1);
      if (index_count_ > limits::elements) {
        fail("as one mesh, it would have more than {} indices", limits::elements);
      }
      const Piece piece = {&node, &geometry, indices};
      Look look = {surface};
      if (surface && model_.surfaces[*surface].material.thickness > Length()) {
        look.thickness_scale =
            static_cast<float>(std::min(largest_stretch(glm::dmat3(pose(piece))), 1e30));
      }
      pieces_[geometry.topology][look].push_back(piece);
    };
    if (part.group_surfaces.empty()) add(part.surface, geometry.drawn_primitives);
    for (const GeometryGroup& group : geometry.groups) {
      if (group.material < part.group_surfaces.size()) {
        add(part.group_surfaces[group.material], geometry.primitives_in(group));
      }
    }
  }

  [[nodiscard]] const DAffine& world_of(const ModelData::Node& node) const {
    return world_[static_cast<std::size_t>(&node - model_.nodes.data())];
  }

  /// Fills `joints_`, and returns the matrix from their space to the world's.
  DAffine pose(const Piece& piece) {
    const ModelData::Node& node = *piece.node;
    DAffine frame = world_of(node);
    joints_.clear();
    if (node.skin && piece.geometry->is_skinned()) {
      const ModelData::Skin& skin = model_.skins[*node.skin];
      const auto world_from_joint = [&](std::size_t joint) { return world_[skin.joints[joint]]; };
      frame = pose_joints(*piece.geometry, world_from_joint, skin.inverse_binds,
                          node.instances ? &frame : nullptr, joints_);
    }
    return frame;
  }

  void add_piece(const Piece& piece, GeometryData& data) {
    const ModelData::Node& node = *piece.node;
    DAffine frame = pose(piece);
    frame[3] -= origin_;
    const CookedGeometry& posed = last_pose_.of(*piece.geometry, {node.morph_weights, joints_});
    if (!node.instances) add_copy(posed, piece.indices, frame, data);
    for (const Affine& instance :
         node.instances ? node.instances->matrices() : std::span<const Affine>()) {
      add_copy(posed, piece.indices, compose(frame, DAffine(instance)), data);
    }
  }

  void add_copy(const CookedGeometry& from, std::span<const std::uint32_t> indices,
                const DAffine& matrix, GeometryData& data) {
    constexpr std::uint32_t unused = UINT32_MAX;
    const bool swaps = from.topology == Topology::triangles && is_mirrored(glm::dmat3(matrix));
    numbers_.assign(from.positions.size(), unused);
    for (std::size_t i = 0; i < indices.size(); ++i) {
      const std::uint32_t vertex = indices[swaps ? i - i % 3 + (3 - i % 3) % 3 : i];
      if (numbers_[vertex] == unused) {
        numbers_[vertex] = static_cast<std::uint32_t>(data.positions.size());
        add_vertex(from, vertex, matrix, data);
      }
      data.indices.push_back(numbers_[vertex]);
    }
  }

  const ModelData& model_;
  std::vector<DAffine> world_;
  DVec3 origin_{0};
  /// Triangles first.
  std::map<Topology, std::map<Look, std::vector<Piece>>, std::greater<>> pieces_;
  std::size_t index_count_ = 0;
  std::vector<glm::mat4> joints_;
  LastPose last_pose_;
  std::vector<std::uint32_t> numbers_;
};

}  // namespace

Model to_static(const Model& model) {
  return ModelData::seal(
      with_place("to_static", [&] { return Baker(ModelData::of(model)).bake(); }));
}

}  // namespace spinney
