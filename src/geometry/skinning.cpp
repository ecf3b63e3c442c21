// Linear blend skinning, with a matrix's column in each vector.

#include "geometry/skinning.hpp"

#include "core/float4.hpp"
#include "core/parallel.hpp"

namespace spinney {
namespace {

struct SkinMatrix {
  Float4Axes axes;
  Float4 origin;
};

Float4 cross(Float4 a, Float4 b) {
  const auto rolled = [](Float4 c) { return __builtin_shufflevector(c, c, 1, 2, 0, 3); };
  return rolled(a * rolled(b) - rolled(a) * b);
}

/// They turn a normal so that it stays square to a surface that a joint stretches.
Float4Axes cofactors(const Float4Axes& axes) {
  return {cross(axes.y, axes.z), cross(axes.z, axes.x), cross(axes.x, axes.y)};
}

[[gnu::always_inline]] inline void add_joints(const Influences& influences,
                                              std::span<const glm::mat4> joints, SkinMatrix& sum) {
  for (std::size_t i = 0; i < influences.joints.size(); ++i) {
    const glm::mat4& joint = joints[influences.joints[i]];
    const float weight = influences.weights[i];
    sum.axes.x += to_float4(joint[0]) * weight;
    sum.axes.y += to_float4(joint[1]) * weight;
    sum.axes.z += to_float4(joint[2]) * weight;
    sum.origin += to_float4(joint[3]) * weight;
  }
}

[[gnu::always_inline]] inline SkinMatrix matrix_at(const GeometryArrays& geometry,
                                                   std::span<const glm::mat4> joints,
                                                   std::size_t i) {
  SkinMatrix matrix{};
  add_joints(geometry.influences[0][i], joints, matrix);
  if (!geometry.influences[1].empty()) add_joints(geometry.influences[1][i], joints, matrix);
  return matrix;
}

void skin_run(const GeometryArrays& geometry, std::span<const glm::mat4> joints,
              const SkinnedArrays& vertices, std::size_t first, std::size_t end) {
  const auto [positions, normals, tangents] = vertices;
  for (std::size_t i = first; i < end; ++i) {
    const auto [axes, origin] = matrix_at(geometry, joints, i);
    positions[i] = to_vec3(axes.turn(positions[i]) + origin);
    if (!normals.empty()) normals[i] = to_vec3(cofactors(axes).turn(normals[i]));
    if (!tangents.empty()) tangents[i] = {to_vec3(axes.turn(Vec3(tangents[i]))), tangents[i].w};
  }
  if (normals.empty()) return;
  // In a short loop of their own, many square roots and divisions are under way at once.
  for (Vec3& normal : normals.subspan(first, end - first)) {
    normal = to_vec3(to_float4(normal) / (glm::length(normal) + 1e-30f));
  }
}

}  // namespace

Vec3 skinned_position(const GeometryArrays& geometry, std::span<const glm::mat4> joints,
                      std::uint32_t vertex, const Vec3& position) {
  const auto [axes, origin] = matrix_at(geometry, joints, vertex);
  return to_vec3(axes.turn(position) + origin);
}

void skin(const GeometryArrays& geometry, std::span<const glm::mat4> joints,
          const SkinnedArrays& vertices) {
  constexpr std::size_t chunk = 8192;  // About 100 microseconds.
  parallel_for_runs(vertices.positions.size(), chunk, [&](std::size_t first, std::size_t end) {
    skin_run(geometry, joints, vertices, first, end);
  });
}

}  // namespace spinney
