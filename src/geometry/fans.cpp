#include "geometry/fans.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "geometry/triangulate.hpp"

namespace spinney {
namespace {

constexpr std::size_t fans_a_task = 4096;

/// Of 44 degrees: below an octagon's corner, so that bevels stay flat, and above that of any finer
/// round shape.
constexpr float crease_cosine = 0.7193398f;

/// What is the same for a face in either direction, from its corner with the lowest place.
struct Outline {
  std::uint32_t low_neighbour;
  std::uint32_t high_neighbour;
  std::uint64_t hash;  ///< Of the set of its places.

  auto operator<=>(const Outline&) const = default;
};

struct OutlinedFace {
  Outline outline;
  bool rises;
  std::uint32_t face;
};

void mark_twins(std::span<OutlinedFace> faces, const PolygonMesh& mesh, std::span<Twin> twins) {
  std::ranges::sort(faces, {}, &OutlinedFace::outline);
  while (faces.size() > 1) {
    const OutlinedFace& first = faces[0];
    std::size_t count = 1;
    bool has_both_directions = false;
    bool has_other_material = false;
    for (; count < faces.size() && faces[count].outline == first.outline; ++count) {
      has_both_directions |= faces[count].rises != first.rises;
      has_other_material |= mesh.material_of(faces[count].face) != mesh.material_of(first.face);
    }
    for (const OutlinedFace& twin : faces.first(has_both_directions ? count : 0)) {
      twins[twin.face] = has_other_material ? Twin::other_material : Twin::same_material;
    }
    faces = faces.subspan(count);
  }
}

/// Good to 7e-5: Abramowitz and Stegun, formula 4.4.45.
float rough_acos(float cosine) {
  const float x = std::min(std::abs(cosine), 1.0f);
  const float angle =
      std::sqrt(1 - x) * (1.5707288f + x * (-0.2121144f + x * (0.0742610f - 0.0187293f * x)));
  return cosine < 0 ? pi_f - angle : angle;
}

Vec3 unit_or(const Vec3& sum, const Vec3& fallback) {
  const float squared = glm::dot(sum, sum);
  return squared > 1e-12f ? sum / std::sqrt(squared) : fallback;
}

}  // namespace

Fans::Fans(const PolygonMesh& mesh) : mesh_(mesh), starts_(1) {
  const auto for_each_corner = [&](const auto& visit) {
    for (std::uint32_t face = 0; face < mesh.face_count(); ++face) {
      if (mesh.size_of(face) < 3) continue;
      for (std::uint32_t at = mesh.face_starts[face]; at < mesh.face_starts[face + 1]; ++at) {
        visit(Corner{at, face});
      }
    }
  };
  if (mesh.corners.size() <= mesh.face_count()) return;  // A cloud.
  places_.resize(mesh.positions.size());
  starts_.resize(2 + meshopt_generateVertexRemap(places_.data(), nullptr, places_.size(),
                                                 mesh.positions.data(), places_.size(),
                                                 sizeof(DVec3)));
  for_each_corner([&](Corner at) { ++starts_[place_of(at.corner) + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  corners_ = std::make_unique_for_overwrite<Corner[]>(starts_.back());
  for_each_corner([&](Corner at) { corners_[starts_[place_of(at.corner) + 1]++] = at; });
  starts_.pop_back();
}

std::vector<Twin> find_twins(const PolygonMesh& mesh, const Fans& fans) {
  std::vector<Twin> twins(mesh.face_count(), Twin::none);
  // Each face is looked at in one fan only, that of its lowest place.
  std::vector<std::uint32_t> lowest_corners(mesh.face_count());
  parallel_for_in_chunks(fans.count() > 0 ? mesh.face_count() : 0, fans_a_task, [&](std::size_t i) {
    std::uint32_t lowest = mesh.face_starts[i];
    for (std::uint32_t at = lowest + 1; at < mesh.face_starts[i + 1]; ++at) {
      if (fans.place_of(at) < fans.place_of(lowest)) lowest = at;
    }
    lowest_corners[i] = lowest;
  });
  parallel_for_runs(fans.count(), fans_a_task, [&](std::size_t first, std::size_t end) {
    std::vector<OutlinedFace> faces;
    for (std::size_t place = first; place < end; ++place, faces.clear()) {
      for (const Fans::Corner at : fans[place]) {
        if (lowest_corners[at.face] != at.corner) continue;
        std::uint64_t hash = 0;
        for (std::size_t i = mesh.face_starts[at.face]; i < mesh.face_starts[at.face + 1]; ++i) {
          const std::uint64_t mixed = (fans.place_of(i) + 1ull) * 0x9e3779b97f4a7c15;
          hash += mixed ^ mixed >> 29;
        }
        const std::uint32_t before = fans.place_of(fans.neighbours_of(at)[0]);
        const std::uint32_t after = fans.place_of(fans.neighbours_of(at)[1]);
        faces.push_back(
            {{std::min(before, after), std::max(before, after), hash}, before < after, at.face});
      }
      if (faces.size() > 1) mark_twins(faces, mesh, twins);
    }
  });
  return twins;
}

std::vector<Vec3> normals_of_faces(const PolygonMesh& mesh) {
  std::vector<Vec3> normals(mesh.corners.size() > mesh.face_count() ? mesh.face_count() : 0);
  parallel_for_in_chunks(normals.size(), fans_a_task, [&](std::size_t face) {
    if (mesh.size_of(face) < 3) return;
    // Adding 0 turns -0 into 0.
    normals[face] =
        Vec3(direction_or_zero(area_vector(mesh.positions, mesh.corners_of(face)))) + 0.0f;
  });
  return normals;
}

std::span<const Vec3> FanNormals::of(std::span<const Fans::Corner> fan) {
  const PolygonMesh& mesh = source_.mesh;
  normals_.resize(fan.size());
  bool lacks_any = false;
  for (std::size_t i = 0; i < fan.size(); ++i) {
    const Vec3* given = mesh.normals.at(fan[i].corner, mesh.corners[fan[i].corner]);
    normals_[i] = given != nullptr && is_finite(*given) ? *given : Vec3(0);
    lacks_any |= normals_[i] == Vec3(0);
  }
  if (!lacks_any) return normals_;
  wedges_.resize(fan.size());
  for (std::size_t i = 0; i < fan.size(); ++i) wedges_[i] = wedge_at(fan[i]);
  constexpr std::size_t largest_fan = 64;  // Each of its corners looks at each other one.
  fan.size() <= largest_fan ? make_missing() : make_missing_at_hub();
  return normals_;
}

FanNormals::Wedge FanNormals::wedge_at(Fans::Corner at) const {
  const PolygonMesh& mesh = source_.mesh;
  const Vec3& normal = source_.face_normals[at.face];
  std::uint32_t group =
      mesh.smoothing_groups.empty() ? mesh.default_smoothing : mesh.smoothing_groups[at.face];
  if (group == smoothing::flat) return {normal, 0, group};
  // In one group, the two sides of a wall would cancel.
  if (source_.twins[at.face] != Twin::none) group = smoothing::by_angle;
  const auto [before, after] = source_.fans.neighbours_of(at);
  const DVec3& tip = mesh.positions[mesh.corners[at.corner]];
  const DVec3 back = mesh.positions[mesh.corners[before]] - tip;
  const DVec3 ahead = mesh.positions[mesh.corners[after]] - tip;
  const double lengths = std::sqrt(glm::dot(back, back) * glm::dot(ahead, ahead));
  return {normal, lengths > 0 ? rough_acos(static_cast<float>(glm::dot(back, ahead) / lengths)) : 0,
          group};
}

/// Each face counts by its angle, as in repair.cpp.
void FanNormals::make_missing() {
  for (std::size_t i = 0; i < wedges_.size(); ++i) {
    if (normals_[i] != Vec3(0)) continue;
    const Wedge& own = wedges_[i];
    const float min_cosine = own.group == smoothing::by_angle ? crease_cosine : -2;
    Vec3 sum(0);
    for (const Wedge& other : wedges_) {
      if (other.group == own.group && glm::dot(own.normal, other.normal) >= min_cosine) {
        sum += other.normal * other.angle;
      }
    }
    normals_[i] = unit_or(sum, own.normal);
  }
}

/// The faces round a sphere's pole take the mean of all, and those round a cone's tip stay flat.
void FanNormals::make_missing_at_hub() {
  Vec3 sum(0);
  for (const Wedge& wedge : wedges_) sum += wedge.normal * wedge.angle;
  const Vec3 mean = unit_or(sum, Vec3(0));
  const bool is_smooth = std::ranges::all_of(wedges_, [&](const Wedge& wedge) {
    constexpr float half_crease_cosine = 0.9271839f;
    return wedge.group == wedges_[0].group &&
           (wedge.normal == Vec3(0) || glm::dot(wedge.normal, mean) >= half_crease_cosine);
  });
  for (std::size_t i = 0; i < wedges_.size(); ++i) {
    if (normals_[i] == Vec3(0)) normals_[i] = is_smooth ? mean : wedges_[i].normal;
  }
}

}  // namespace spinney
