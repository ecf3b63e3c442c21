#include "geometry/fans.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>

#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "core/random.hpp"
#include "geometry/triangulate.hpp"

namespace spinney {
namespace {

constexpr std::size_t fans_a_task = 4096;

/// Of 44 degrees: below an octagon's corner, so that bevels stay flat, and above that of any finer
/// round shape.
constexpr float crease_cosine = 0.7193398f;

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
    if (!(glm::dot(shapes.normals[face], shapes.normals[other->second]) < opposite_cosine)) {
      continue;
    }
    if (mesh.material_of(face) != mesh.material_of(other->second)) return Twin::other_material;
    twin = Twin::same_material;
  }
  return twin;
}

/// For each position, the first that equals it. Threads fill one open table, in which the lowest
/// index wins a slot, so the result does not depend on their order.
std::vector<std::uint32_t> first_equals(std::span<const DVec3> positions) {
  using Bits = std::array<std::uint64_t, 3>;
  std::vector<std::atomic<std::uint32_t>> table(std::bit_ceil(positions.size() * 3 / 2 + 1));
  std::vector<std::uint32_t> firsts(positions.size());
  parallel_for_in_chunks(positions.size(), fans_a_task, [&](std::size_t i) {
    const auto bits = std::bit_cast<Bits>(positions[i]);
    const auto own = static_cast<std::uint32_t>(i + 1);  // 0 is an empty slot.
    for (std::uint64_t slot = scrambled(scrambled(scrambled(bits[0]) + bits[1]) + bits[2]);;
         ++slot) {
      firsts[i] = static_cast<std::uint32_t>(slot & (table.size() - 1));
      std::atomic<std::uint32_t>& entry = table[firsts[i]];
      std::uint32_t held = entry.load(std::memory_order_relaxed);
      while (held == 0 || std::bit_cast<Bits>(positions[held - 1]) == bits) {
        if (held != 0 && held < own) return;
        if (entry.compare_exchange_weak(held, own, std::memory_order_relaxed)) return;
      }
    }
  });
  parallel_for_in_chunks(firsts.size(), fans_a_task, [&](std::size_t i) {
    firsts[i] = table[firsts[i]].load(std::memory_order_relaxed) - 1;
  });
  return firsts;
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
  if (!mesh.has_polygons()) return;
  places_ = first_equals(mesh.positions);
  starts_.resize(places_.size() + 2);
  for_each_corner([&](Corner at) { ++starts_[place_of(at.corner) + 2]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  corners_ = std::make_unique_for_overwrite<Corner[]>(starts_.back());
  for_each_corner([&](Corner at) { corners_[starts_[place_of(at.corner) + 1]++] = at; });
  starts_.pop_back();
}

std::vector<Twin> find_twins(const PolygonMesh& mesh, const Fans& fans, const FaceShapes& shapes) {
  std::vector<Twin> at_corners(fans.count() > 0 ? mesh.corners.size() : 0, Twin::none);
  parallel_for_runs(fans.count(), fans_a_task, [&](std::size_t first, std::size_t end) {
    std::vector<Arrival> arrivals;
    for (std::size_t place = first; place < end; ++place) {
      const std::span fan = fans[place];
      const auto leans_with_first = [&](Fans::Corner at) {
        return glm::dot(shapes.normals[at.face], shapes.normals[fan[0].face]) > 0.01f;
      };
      if (std::ranges::all_of(fan, leans_with_first)) continue;
      arrivals.clear();
      for (const Fans::Corner at : fan) {
        arrivals.emplace_back(fans.place_of(fans.neighbours_of(at)[0]), at.face);
      }
      std::ranges::sort(arrivals);
      for (const Fans::Corner at : fan) {
        at_corners[at.corner] =
            twin_among(arrivals, fans.place_of(fans.neighbours_of(at)[1]), at.face, mesh, shapes);
      }
    }
  });
  std::vector<Twin> twins(mesh.face_count(), Twin::none);
  parallel_for_in_chunks(at_corners.empty() ? 0 : twins.size(), fans_a_task, [&](std::size_t face) {
    for (std::size_t at = mesh.face_starts[face]; at < mesh.face_starts[face + 1]; ++at) {
      twins[face] = std::max(twins[face], at_corners[at]);
    }
  });
  return twins;
}

FaceShapes::FaceShapes(const PolygonMesh& mesh) {
  if (!mesh.has_polygons()) return;
  normals = std::make_unique_for_overwrite<Vec3[]>(mesh.face_count());
  angles = std::make_unique_for_overwrite<float[]>(mesh.corners.size());
  parallel_for_in_chunks(mesh.face_count(), fans_a_task, [&](std::size_t face) {
    const std::span polygon = mesh.corners_of(face);
    if (polygon.size() < 3) return;
    // Adding 0 turns -0 into 0.
    normals[face] = Vec3(direction_or_zero(area_vector(mesh.positions, polygon))) + 0.0f;
    const auto edge = [&](std::uint32_t from, std::uint32_t to) {
      return Vec3(direction_or_zero(mesh.positions[to] - mesh.positions[from]));
    };
    const Vec3 last = edge(polygon.back(), polygon[0]);
    Vec3 before = last;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
      const Vec3 after = i + 1 < polygon.size() ? edge(polygon[i], polygon[i + 1]) : last;
      angles[mesh.face_starts[face] + i] = rough_acos(-glm::dot(before, after));
      before = after;
    }
  });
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
  make_missing();
  return normals_;
}

FanNormals::Wedge FanNormals::wedge_at(Fans::Corner at) const {
  const PolygonMesh& mesh = source_.mesh;
  const Vec3& normal = source_.shapes.normals[at.face];
  const std::uint32_t group =
      mesh.smoothing_groups.empty() ? mesh.default_smoothing : mesh.smoothing_groups[at.face];
  if (group == smoothing::flat) return {normal, 0, group};
  // In one group, the two sides of a wall would cancel.
  const bool is_doubled = source_.twins[at.face] != Twin::none;
  return {normal, source_.shapes.angles[at.corner], is_doubled ? smoothing::by_angle : group};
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
  constexpr float half_crease_cosine = 0.9271839f;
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
