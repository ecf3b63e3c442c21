#include "geometry/deform.hpp"

#include <algorithm>
#include <cmath>

#include "core/float4.hpp"
#include "core/ids.hpp"
#include "core/volume.hpp"
#include "geometry/skinning.hpp"

namespace spinney {
namespace {

using Offsets = std::span<const Vec3> CookedMorphTarget::*;

/// As flat arrays, which compilers vectorise.
void add_weighted(std::span<const Vec3> offsets, float weight, std::vector<Vec3>& sums) {
  const auto* from = reinterpret_cast<const float*>(offsets.data());
  auto* to = reinterpret_cast<float*>(sums.data());
  for (std::size_t i = 0; i < 3 * offsets.size(); ++i) to[i] += weight * from[i];
}

void add_weighted(std::span<const Vec3> offsets, float weight, std::vector<Vec4>& sums) {
  for (std::size_t i = 0; i < offsets.size(); ++i) sums[i] += Vec4(weight * offsets[i], 0);
}

/// Fills `storage` and returns it, or returns nothing if the pose leaves the array as it is.
template <class Vector>
std::span<Vector> morphed(std::span<const Vector> rest, const CookedGeometry& source,
                          Offsets offsets, const Pose& pose, bool is_skinned,
                          std::vector<Vector>& storage) {
  const auto moves = [&](std::size_t target) {
    return pose.weights[target] != 0 && !(source.morph_targets[target].*offsets).empty();
  };
  std::size_t target = 0;
  while (target < pose.weights.size() && !moves(target)) ++target;
  if (rest.empty() || (target == pose.weights.size() && !is_skinned)) return {};

  storage.assign(rest.data(), rest.data() + rest.size() + CookedGeometry::readable_after_end);
  for (; target < pose.weights.size(); ++target) {
    if (moves(target)) {
      add_weighted(source.morph_targets[target].*offsets, pose.weights[target], storage);
    }
  }
  return {storage.data(), rest.size()};
}

/// Whether any is not zero. Zeros stand for each triangle's own normal, and no joint changes them.
bool has_vertex_normals(const CookedGeometry& geometry) {
  return std::ranges::any_of(geometry.normals,
                             [](const Vec3& normal) { return normal != Vec3(0); });
}

/// A skinned vertex is a weighted mean of where its joints would each put it.
LocalBounds bounds_around_joints(const CookedGeometry& geometry, const Pose& pose,
                                 const DVec3& growth) {
  Box all;
  double magnitude = 0;
  for (std::size_t i = 0; i < pose.joints.size(); ++i) {
    const Box& box = geometry.joint_boxes[i];
    if (box.empty()) continue;
    const DAffine matrix(pose.joints[i]);
    const Box moved = Volume::of(matrix, box.center(), box.size() / 2.0 + growth).box();
    all = joined(all, moved);
    magnitude = std::max(magnitude, glm::length(matrix[3]) + glm::length(moved.center()) +
                                        glm::length(moved.size()));
  }
  const double rounding = 4e-6 * magnitude;
  return LocalBounds::around({all.min - rounding, all.max + rounding});
}

}  // namespace

bool Pose::is_at_rest() const {
  return joints.empty() && std::ranges::all_of(weights, [](float weight) { return weight == 0; });
}

[[gnu::flatten]] DAffine pose_joints(const CookedGeometry& geometry,
                                     FunctionRef<DAffine(std::size_t)> world_from_joint,
                                     std::span<const Affine> inverse_binds, const DAffine* frame,
                                     std::vector<glm::mat4>& joints) {
  const auto world_from_geometry = [&](std::size_t joint) {
    return inverse_binds.empty() ? world_from_joint(joint)
                                 : compose(world_from_joint(joint), DAffine(inverse_binds[joint]));
  };
  DAffine space(1);
  if (frame != nullptr) {
    space = *frame;
  } else {
    const auto first = static_cast<std::size_t>(
        std::ranges::find_if_not(geometry.joint_boxes, &Box::empty) - geometry.joint_boxes.begin());
    const glm::dmat3 linear(world_from_geometry(first));
    const double scale = largest_stretch(linear);
    space = DAffine(scale > 1e-6 && scale < 1e6 ? scale : 1);  // Clips hide joints by scaling them.
    space[3] = world_from_joint(first)[3];
    if (is_mirrored(linear)) space[0].x *= -1;
  }
  glm::dmat3 inverse = glm::inverse(glm::dmat3(space));
  if (!is_finite(inverse[0] + inverse[1] + inverse[2])) inverse = glm::dmat3(0);

  joints.resize(geometry.joint_boxes.size());
  for (std::size_t i = 0; i < joints.size(); ++i) {
    DAffine matrix = geometry.joint_boxes[i].empty() ? space : world_from_geometry(i);
    matrix[3] -= space[3];
    joints[i] = glm::dmat4(inverse * matrix);
  }
  return space;
}

LocalBounds bounds_in_pose(const CookedGeometry& geometry, const Pose& pose) {
  Vec3 growth(0);
  for (std::size_t i = 0; i < pose.weights.size(); ++i) {
    growth += std::abs(pose.weights[i]) * geometry.morph_targets[i].largest_move;
  }
  if (!pose.joints.empty()) return bounds_around_joints(geometry, pose, growth);
  LocalBounds bounds = geometry.bounds;
  if (growth == Vec3(0)) return bounds;
  growth += 1e-6f * (bounds.reach() + growth);  // Each sum is rounded.
  bounds.half_size += growth;
  bounds.radius += glm::length(growth);
  return bounds;
}

Vec3 posed_position(const CookedGeometry& geometry, const Pose& pose, std::uint32_t vertex) {
  Vec3 position = geometry.positions[vertex];
  for (std::size_t target = 0; target < pose.weights.size(); ++target) {
    const std::span<const Vec3> offsets = geometry.morph_targets[target].positions;
    if (!offsets.empty()) position += pose.weights[target] * offsets[vertex];
  }
  return pose.joints.empty() ? position : skinned_position(geometry, pose.joints, vertex, position);
}

void DeformedGeometry::deform(const CookedGeometry& source, const Pose& pose) {
  const bool is_skinned = !pose.joints.empty();
  const SkinnedArrays moved = {
      morphed(source.positions, source, &CookedMorphTarget::positions, pose, is_skinned,
              positions_),
      source.makes_normals ? std::span<Vec3>()
                           : morphed(source.normals, source, &CookedMorphTarget::normals, pose,
                                     is_skinned && has_vertex_normals(source), normals_),
      morphed(source.tangents, source, &CookedMorphTarget::tangents, pose, is_skinned, tangents_)};
  if (is_skinned) skin(source, pose.joints, moved);

  static_cast<GeometryArrays&>(cooked_) = source;
  if (!moved.positions.empty()) cooked_.positions = moved.positions;
  if (!moved.normals.empty()) cooked_.normals = moved.normals;
  if (!moved.tangents.empty()) cooked_.tangents = moved.tangents;
  if (source.makes_normals) make_normals();
  fit_meshlets(source);
  cooked_.rest_version = source.version;
  cooked_.version = unique_number();
}

/// Weighted by angle, as those at rest are, but in floats.
void DeformedGeometry::make_normals() {
  normals_.assign(cooked_.positions.size() + CookedGeometry::readable_after_end, Vec3(0));
  for (std::size_t first = 0; first < cooked_.indices.size(); first += 3) {
    const std::span corners = cooked_.indices.subspan(first, 3);
    const auto edge = [&](std::size_t from, std::size_t to) {
      return cooked_.positions[corners[to % 3]] - cooked_.positions[corners[from]];
    };
    const Vec3 across = glm::cross(edge(0, 1), edge(0, 2));
    const float length = glm::length(across);
    if (!std::isnormal(length)) continue;
    for (std::size_t i = 0; i < 3; ++i) {
      const float angle =
          cooked_.is_indexed ? std::atan2(length, glm::dot(edge(i, i + 1), edge(i, i + 2))) : 1;
      normals_[corners[i]] += across * (angle / length);
    }
  }
  for (Vec3& normal : std::span(normals_).first(cooked_.is_indexed ? normals_.size() : 0)) {
    const float length = glm::length(normal);
    normal = length > 1e-5f ? normal / length : Vec3(0);
  }
  cooked_.normals = {normals_.data(), cooked_.positions.size()};
}

void DeformedGeometry::fit_meshlets(const CookedGeometry& source) {
  meshlets_.assign(source.meshlets.begin(), source.meshlets.end());
  Box all;
  for (Meshlet& meshlet : meshlets_) {
    Float4 least = to_float4(Vec3(std::numeric_limits<float>::infinity()));
    Float4 most = -least;
    for (const std::uint32_t vertex :
         source.meshlet_vertices.subspan(meshlet.first_vertex, meshlet.vertex_count)) {
      const Float4 position = load_float4(cooked_.positions.data() + vertex);
      least = min_of_lanes(least, position);
      most = max_of_lanes(most, position);
    }
    const Vec3 low = to_vec3(least);
    const Vec3 high = to_vec3(most);
    meshlet.bounds = LocalBounds::around({low, high});
    // Fitting a cone again would cost more than it could save in one frame.
    meshlet.cone_axis = Vec3(0);
    meshlet.cone_cutoff = 1;
    all.include(low);
    all.include(high);
  }
  cooked_.meshlets = meshlets_;
  cooked_.box = all;
  cooked_.bounds = LocalBounds::around(all);
}

const CookedGeometry& LastPose::of(const CookedGeometry& source, const Pose& pose) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a temporary is refused.
  if (pose.is_at_rest()) return source;
  if (source_ != &source || !std::ranges::equal(pose.weights, weights_) ||
      !std::ranges::equal(pose.joints, joints_)) {
    deformed_.deform(source, pose);
    source_ = &source;
    weights_.assign(pose.weights.begin(), pose.weights.end());
    joints_.assign(pose.joints.begin(), pose.joints.end());
  }
  return deformed_.cooked();
}

}  // namespace spinney
