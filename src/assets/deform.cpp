#include "assets/deform.hpp"

#include <algorithm>
#include <cmath>

#include "core/ids.hpp"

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

/// The rest array itself if no target moves it.
template <class Vector>
std::span<const Vector> morphed(std::span<const Vector> rest, const CookedGeometry& source,
                                Offsets offsets, const Pose& pose, std::vector<Vector>& storage) {
  storage.clear();
  for (std::size_t i = 0; i < pose.weights.size() && !rest.empty(); ++i) {
    const std::span<const Vec3> moves = source.morph_targets[i].*offsets;
    if (pose.weights[i] == 0 || moves.empty()) continue;
    if (storage.empty()) {
      storage.assign(rest.data(), rest.data() + rest.size() + CookedGeometry::readable_after_end);
    }
    add_weighted(moves, pose.weights[i], storage);
  }
  return storage.empty() ? rest : std::span<const Vector>(storage.data(), rest.size());
}

}  // namespace

bool Pose::is_at_rest() const {
  return std::ranges::all_of(weights, [](float weight) { return weight == 0; });
}

bool Pose::is_same_as(const Pose& other) const {
  return std::ranges::equal(weights, other.weights);
}

LocalBounds bounds_in_pose(const CookedGeometry& geometry, const Pose& pose) {
  Vec3 growth(0);
  for (std::size_t i = 0; i < pose.weights.size(); ++i) {
    growth += std::abs(pose.weights[i]) * geometry.morph_targets[i].largest_move;
  }
  LocalBounds bounds = geometry.bounds;
  if (growth == Vec3(0)) return bounds;
  growth += 1e-6f * (bounds.reach() + growth);  // Each sum is rounded.
  bounds.half_size += growth;
  bounds.radius += glm::length(growth);
  return bounds;
}

void DeformedGeometry::deform(const CookedGeometry& source, const Pose& pose) {
  static_cast<GeometryArrays&>(cooked_) = source;
  cooked_.morph_targets = {};
  cooked_.positions =
      morphed(source.positions, source, &CookedMorphTarget::positions, pose, positions_);
  cooked_.normals = morphed(source.normals, source, &CookedMorphTarget::normals, pose, normals_);
  cooked_.tangents =
      morphed(source.tangents, source, &CookedMorphTarget::tangents, pose, tangents_);
  fit_meshlets(source);
  cooked_.version = unique_number();
}

void DeformedGeometry::fit_meshlets(const CookedGeometry& source) {
  meshlets_.assign(source.meshlets.begin(), source.meshlets.end());
  Box all;
  for (Meshlet& meshlet : meshlets_) {
    Vec3 low(std::numeric_limits<float>::infinity());
    Vec3 high = -low;
    for (const std::uint32_t vertex :
         source.meshlet_vertices.subspan(meshlet.first_vertex, meshlet.vertex_count)) {
      low = glm::min(low, cooked_.positions[vertex]);
      high = glm::max(high, cooked_.positions[vertex]);
    }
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
  if (pose.is_at_rest()) return source;
  if (source_ != &source || !pose.is_same_as(pose_)) deformed_.deform(source, pose);
  source_ = &source;
  pose_ = pose;
  return deformed_.cooked();
}

}  // namespace spinney
