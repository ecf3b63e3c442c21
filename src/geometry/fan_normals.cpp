#include "geometry/fan_normals.hpp"

#include <algorithm>

#include "core/affine.hpp"
#include "core/float4.hpp"
#include "core/parallel.hpp"
#include "geometry/triangulate.hpp"

namespace spinney {
namespace {

constexpr std::size_t fans_a_task = 4096;

/// Of 44 degrees: below an octagon's corner, so that bevels stay flat, and above that of any finer
/// round shape.
constexpr float crease_cosine = 0.7193398f;
constexpr float half_crease_cosine = 0.9271839f;

/// The place that a face comes from before a corner of a fan, and the face.
using Arrival = std::pair<std::uint32_t, std::uint32_t>;

Twin twin_among(std::span<const Arrival> arrivals, std::uint32_t next_place, std::uint32_t face,
                const PolygonMesh& mesh, const FaceShapes& shapes) {
  constexpr float opposite_cosine = -0.99999f;
  constexpr int most_faces_at_an_edge = 16;
  Twin twin = Twin::none;
  auto other = std::ranges::lower_bound(arrivals, Arrival(next_place, 0));
  for (int i = 0;
       i < most_faces_at_an_edge && other != arrivals.end() && other->first == next_place;
       ++i, ++other) {
    if (!(glm::dot(shapes.normal_of(face), shapes.normal_of(other->second)) < opposite_cosine)) {
      continue;
    }
    if (mesh.material_of(face) != mesh.material_of(other->second)) return Twin::other_material;
    twin = Twin::same_material;
  }
  return twin;
}

/// Good to 7e-5: Abramowitz and Stegun, formula 4.4.45.
float rough_acos(float cosine) {
  const float x = std::min(std::abs(cosine), 1.0f);
  const float angle =
      std::sqrt(1 - x) * (1.5707288f + x * (-0.2121144f + x * (0.0742610f - 0.0187293f * x)));
  return cosine < 0 ? pi_f - angle : angle;
}

/// Good to 2e-5: their formula 4.4.47, for what is left after taking off 45 degrees.
Float4 rough_acot(Float4 cotangents) {
  const Float4 x = 2.0f / (1.0f + max_of_lanes(cotangents, -cotangents)) - 1.0f;
  const Float4 xx = x * x;
  const Float4 tail = 0.1801410f + xx * (-0.0851330f + xx * 0.0208351f);
  const Float4 acute = pi_f / 4 + x * (0.9998660f + xx * (-0.3302995f + xx * tail));
  return cotangents < Float4{} ? pi_f - acute : max_of_lanes(acute, -acute);
}

/// Returns its normal. Its corners all span the same area, so their angles need no lengths.
Vec3 measure_triangle(std::span<const DVec3> positions, std::span<const std::uint32_t> corners,
                      float* angles) {
  const DVec3 a_to_b = positions[corners[1]] - positions[corners[0]];
  const DVec3 a_to_c = positions[corners[2]] - positions[corners[0]];
  const DVec3 b_to_c = positions[corners[2]] - positions[corners[1]];
  const DVec3 cross = glm::cross(a_to_b, a_to_c);
  const double area = glm::length(cross);
  if (!(area > 0 && std::isfinite(area))) return Vec3(0);
  const double inverse_area = 1 / area;
  const auto cotangent = [&](double dot) {
    return static_cast<float>(std::max(-1e30, std::min(1e30, dot * inverse_area)));
  };
  const Float4 three =
      rough_acot(Float4{cotangent(glm::dot(a_to_b, a_to_c)), cotangent(-glm::dot(a_to_b, b_to_c)),
                        cotangent(glm::dot(a_to_c, b_to_c)), 0});
  for (int i = 0; i < 3; ++i) angles[i] = three[i];
  return cross * inverse_area;
}

/// Likewise, for any number of corners.
Vec3 measure_polygon(std::span<const DVec3> positions, std::span<const std::uint32_t> corners,
                     float* angles) {
  const auto edge = [&](std::uint32_t from, std::uint32_t to) {
    return Vec3(direction_or_zero(positions[to] - positions[from]));
  };
  const Vec3 last = edge(corners.back(), corners[0]);
  Vec3 before = last;
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const Vec3 after = i + 1 < corners.size() ? edge(corners[i], corners[i + 1]) : last;
    angles[i] = rough_acos(-glm::dot(before, after));
    before = after;
  }
  return direction_or_zero(area_vector(positions, corners));
}

Vec3 unit_or(const Vec3& sum, const Vec3& fallback) {
  const float squared = glm::dot(sum, sum);
  return squared > 1e-12f ? sum / std::sqrt(squared) : fallback;
}

}  // namespace

std::vector<Twin> find_twins(const PolygonMesh& mesh, const Fans& fans, const FaceShapes& shapes) {
  // What each run of fans finds: faces, and their twins.
  std::vector<std::vector<std::pair<std::uint32_t, Twin>>> found(fans.count() / fans_a_task + 1);
  parallel_for_runs(fans.count(), fans_a_task, [&](std::size_t first, std::size_t end) {
    std::vector<Arrival> arrivals;
    for (std::size_t place = first; place < end; ++place) {
      const Fans::Fan fan = fans[place];
      if (fan.empty()) continue;
      const Vec3 first_normal = shapes.normal_of(fans.face_of(fan[0]));
      bool lean_together = true;
      for (const std::uint32_t corner : fan) {
        lean_together &= glm::dot(shapes.normal_of(fans.face_of(corner)), first_normal) > 0.01f;
      }
      if (lean_together) continue;
      arrivals.clear();
      for (const std::uint32_t corner : fan) {
        arrivals.emplace_back(fans.place_of(fans.neighbours_of(corner)[0]), fans.face_of(corner));
      }
      std::ranges::sort(arrivals);
      for (const std::uint32_t corner : fan) {
        const std::uint32_t face = fans.face_of(corner);
        const std::uint32_t next_place = fans.place_of(fans.neighbours_of(corner)[1]);
        const Twin twin = twin_among(arrivals, next_place, face, mesh, shapes);
        if (twin != Twin::none) found[first / fans_a_task].emplace_back(face, twin);
      }
    }
  });
  std::vector<Twin> twins;
  for (const auto& run : found) {
    if (!run.empty()) twins.resize(mesh.face_count(), Twin::none);
    for (const auto& [face, twin] : run) twins[face] = std::max(twins[face], twin);
  }
  return twins;
}

FaceShapes::FaceShapes(const PolygonMesh& mesh) {
  if (!mesh.has_polygons()) return;
  normals.resize(3 * mesh.face_count());
  angles.resize(mesh.corners.size());
  parallel_for_in_chunks(mesh.face_count(), 4 * fans_a_task, [&](std::size_t face) {
    const std::span corners = mesh.corners_of(face);
    if (corners.size() < 3) return;
    float* own = &angles[mesh.face_starts[face]];
    const Vec3 normal = corners.size() == 3 ? measure_triangle(mesh.positions, corners, own)
                                            : measure_polygon(mesh.positions, corners, own);
    // Adding 0 turns -0 into 0.
    std::ranges::copy(std::array{normal.x + 0.0f, normal.y + 0.0f, normal.z + 0.0f},
                      &normals[3 * face]);
  });
}

std::optional<Vec3> FanNormals::shared_by(Fans::Fan fan) const {
  const auto& [mesh, fans, shapes, twins] = source_;
  if (!mesh.normals.values.empty() || !mesh.smoothing_groups.empty() ||
      mesh.default_smoothing != smoothing::by_angle) {
    return std::nullopt;
  }
  Vec3 sum(0);
  for (const std::uint32_t corner : fan) {
    sum += shapes.normal_of(fans.face_of(corner)) * shapes.angles[corner];
  }
  const Vec3 mean = unit_or(sum, Vec3(0));
  for (const std::uint32_t corner : fan) {
    if (!(glm::dot(shapes.normal_of(fans.face_of(corner)), mean) >= half_crease_cosine)) {
      return std::nullopt;
    }
  }
  return mean;
}

std::span<const Vec3> FanNormals::of(Fans::Fan fan) {
  const PolygonMesh& mesh = source_.mesh;
  normals_.resize(fan.size());
  bool lacks_any = false;
  for (std::size_t i = 0; i < fan.size(); ++i) {
    const Vec3* given = mesh.normals.at(fan[i], mesh.corners[fan[i]]);
    normals_[i] = given != nullptr && is_finite(*given) ? *given : Vec3(0);
    lacks_any |= normals_[i] == Vec3(0);
  }
  if (!lacks_any) return normals_;
  wedges_.resize(fan.size());
  for (std::size_t i = 0; i < fan.size(); ++i) wedges_[i] = wedge_at(fan[i]);
  make_missing();
  return normals_;
}

FanNormals::Wedge FanNormals::wedge_at(std::uint32_t corner) const {
  const PolygonMesh& mesh = source_.mesh;
  const std::uint32_t face = source_.fans.face_of(corner);
  const Vec3 normal = source_.shapes.normal_of(face);
  const std::uint32_t group =
      mesh.smoothing_groups.empty() ? mesh.default_smoothing : mesh.smoothing_groups[face];
  if (group == smoothing::flat) return {normal, 0, group};
  // In one group, the two sides of a wall would cancel.
  const bool is_doubled = source_.twin_of(face) != Twin::none;
  return {normal, source_.shapes.angles[corner], is_doubled ? smoothing::by_angle : group};
}

/// Each face counts by its angle, as in repair.cpp.
Vec3 FanNormals::mean_near(const Wedge& own) const {
  const float min_cosine = own.group == smoothing::by_angle ? crease_cosine : -2;
  Vec3 sum(0);
  for (const Wedge& other : wedges_) {
    if (other.group == own.group && glm::dot(own.normal, other.normal) >= min_cosine) {
      sum += other.normal * other.angle;
    }
  }
  return unit_or(sum, own.normal);
}

/// In most fans all faces are near their mean, and so near each other. Of the others, a large one
/// stays flat, as a cone's tip should.
void FanNormals::make_missing() {
  constexpr std::size_t largest_fan = 256;
  Vec3 sum(0);
  for (const Wedge& wedge : wedges_) sum += wedge.normal * wedge.angle;
  const Vec3 mean = unit_or(sum, Vec3(0));
  bool is_smooth = true;
  for (const Wedge& wedge : wedges_) {
    is_smooth &= wedge.group == wedges_[0].group &&
                 (glm::dot(wedge.normal, mean) >= half_crease_cosine || wedge.normal == Vec3(0));
  }
  for (std::size_t i = 0; i < wedges_.size(); ++i) {
    if (normals_[i] != Vec3(0)) continue;
    const bool stays_flat = wedges_[i].group == smoothing::flat || wedges_.size() > largest_fan;
    normals_[i] = is_smooth ? mean : (stays_flat ? wedges_[i].normal : mean_near(wedges_[i]));
  }
}

}  // namespace spinney
