#include "assets/rest_pose.hpp"

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"

namespace spinney {
namespace {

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
                const Color& tint, GeometryData& data) {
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
  const Vec4 color =
      (from.colors.empty() ? Vec4(1) : from.colors[vertex]) * Vec4(to_vector(tint), 1);
  append(data.colors, count, color != Vec4(1) ? &color : nullptr, Vec4(1));
}

}  // namespace

RestPose::RestPose(const ModelData& model) : model_(model), world_(model.world_matrices()) {
  constexpr double far_off = 1e4;
  for (const ModelData::Node& node : model.nodes) {
    if (!node.mesh) continue;
    if (pieces_.empty() && glm::length(world_of(node)[3]) > far_off) origin_ = world_of(node)[3];
    for (const ModelData::Part& part : model.meshes[*node.mesh]) list_pieces(node, part);
  }
}

void RestPose::list_pieces(const ModelData::Node& node, const ModelData::Part& part) {
  const CookedGeometry& geometry = CookedGeometry::of(model_.geometries[part.geometry]);
  const auto add = [&](ModelData::OptionalIndex surface, PrimitiveRange range) {
    const std::span indices = geometry.indices_of(range);
    index_count_ += indices.size() * (node.instances ? node.instances->count() : 1);
    if (index_count_ > limits::elements) {
      fail(ErrorKind::limit, "as one mesh, it would have more than {} indices", limits::elements);
    }
    pieces_.push_back({&node, &geometry, indices, surface});
  };
  part.for_each_run(geometry, add);
}

const DAffine& RestPose::world_of(const ModelData::Node& node) const {
  return world_[static_cast<std::size_t>(&node - model_.nodes.data())];
}

DAffine RestPose::pose(const Piece& piece) {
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

double RestPose::scale_of(const Piece& piece) { return largest_stretch(glm::dmat3(pose(piece))); }

void RestPose::add_piece(const Piece& piece, GeometryData& data, FunctionRef<void()> after_each) {
  const ModelData::Node& node = *piece.node;
  DAffine frame = pose(piece);
  frame[3] -= origin_;
  const auto posed = [&](std::span<const float> weights) -> const CookedGeometry& {
    return last_pose_.of(*piece.geometry, {weights, joints_});
  };
  if (!node.instances) {
    add_copy(posed(node.morph_weights), piece.indices, frame, {1, 1, 1}, data);
    after_each();
    return;
  }
  const Instances& instances = *node.instances;
  for (std::size_t i = 0; i < instances.count(); ++i) {
    add_copy(
        posed(instances.morph_weights().empty() ? node.morph_weights : instances.morph_weights(i)),
        piece.indices, compose(frame, DAffine(instances.matrix(i))), instances.color(i), data);
    after_each();
  }
}

void RestPose::add_copy(const CookedGeometry& from, std::span<const std::uint32_t> indices,
                        const DAffine& matrix, const Color& tint, GeometryData& data) {
  constexpr std::uint32_t unused = UINT32_MAX;
  const bool swaps = from.topology == Topology::triangles && is_mirrored(glm::dmat3(matrix));
  numbers_.assign(from.positions.size(), unused);
  for (std::size_t i = 0; i < indices.size(); ++i) {
    const std::uint32_t vertex = indices[swaps ? i - i % 3 + (3 - i % 3) % 3 : i];
    if (numbers_[vertex] == unused) {
      numbers_[vertex] = static_cast<std::uint32_t>(data.positions.size());
      add_vertex(from, vertex, matrix, tint, data);
    }
    data.indices.push_back(numbers_[vertex]);
  }
}

}  // namespace spinney
