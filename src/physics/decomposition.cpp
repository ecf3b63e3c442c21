// An approximate convex decomposition from the top down. The part whose hull holds the most air is
// cut in two, by the plane that leaves the least in the hulls of the halves. It works on surfaces
// and not on voxels, so walls may be of any thinness and need not be closed.

#include "physics/decomposition.hpp"

#include <algorithm>

#include "core/affine.hpp"
#include "core/volume.hpp"

namespace spinney::physics {
namespace {

struct CutPlane {
  DVec3 point{0};
  DVec3 normal{0, 1, 0};
};

struct HullPart {
  std::vector<Face> faces;
  bool is_two_sided = false;   ///< Otherwise there is air only in front of its faces.
  std::vector<Face> sample{};  ///< It stands for the faces in every choice.
  double air = 0;              ///< Roughly its volume in the hull. 0 if the hull is close enough.
  CutPlane deepest{};          ///< The face that is farthest inside the hull.
};

/// At even steps of area, so that no large face is missed.
std::vector<Face> sample_by_area(const std::vector<Face>& faces) {
  constexpr std::size_t count = 300;
  if (faces.size() <= count) return faces;
  double step = 0;
  for (const Face& face : faces) step += glm::length(area_vector(face)) / count;
  std::vector<Face> sample;
  double due = 0;
  for (const Face& face : faces) {
    due -= glm::length(area_vector(face));
    if (due > 0) continue;
    sample.push_back(face);
    // Uneven, so as not to fall in step with the rows of a grid.
    due = step * (0.5 + glm::fract(0.618034 * static_cast<double>(sample.size())));
    if (sample.size() == 2 * count) break;
  }
  return sample;
}

HullPart measured_part(std::vector<Face> faces, bool is_two_sided, double tolerance) {
  HullPart part = {std::move(faces), is_two_sided};
  part.sample = sample_by_area(part.faces);
  const RoughHull hull(part.sample);
  double max_depth = 0;
  double sample_area = 0;
  for (const Face& face : part.sample) {
    const DVec3 normal = direction_or_zero(area_vector(face));
    const double area = glm::length(area_vector(face));
    double depth = hull.way_out(centroid(face), normal);
    if (is_two_sided) depth = std::max(depth, hull.way_out(centroid(face), -normal));
    part.air += depth * area;
    sample_area += area;
    if (depth <= max_depth) continue;
    max_depth = depth;
    part.deepest = {centroid(face), normal};
  }
  double area = 0;
  for (const Face& face : part.faces) area += glm::length(area_vector(face));
  part.air = max_depth > tolerance && sample_area > 0 ? part.air * area / sample_area : 0;
  return part;
}

using Halves = std::array<std::vector<Face>, 2>;

/// Adds what is on the side where `heights` are negative.
void add_clipped(const Face& face, const DVec3& heights, std::vector<Face>& half) {
  std::array<DVec3, 4> polygon{};
  std::size_t count = 0;
  for (int i = 0; i < 3; ++i) {
    const int next = (i + 1) % 3;
    const DVec3& from = face[static_cast<std::size_t>(i)];
    if (heights[i] <= 0) polygon[count++] = from;
    if (heights[i] * heights[next] >= 0) continue;
    polygon[count++] = glm::mix(from, face[static_cast<std::size_t>(next)],
                                heights[i] / (heights[i] - heights[next]));
  }
  for (std::size_t i = 2; i < count; ++i) half.push_back({polygon[0], polygon[i - 1], polygon[i]});
}

/// A corner within `slack` of the plane is on it. A face in the plane goes with what is behind it.
Halves cut_faces(std::span<const Face> faces, const CutPlane& plane, double slack) {
  Halves halves;
  for (const Face& face : faces) {
    DVec3 heights(0);
    for (int i = 0; i < 3; ++i) {
      const double height = glm::dot(face[static_cast<std::size_t>(i)] - plane.point, plane.normal);
      if (std::abs(height) > slack) heights[i] = height;
    }
    const bool is_behind = std::min({heights.x, heights.y, heights.z}) < 0;
    const bool is_in_front = std::max({heights.x, heights.y, heights.z}) > 0;
    if (is_behind) add_clipped(face, heights, halves[0]);
    if (is_in_front) add_clipped(face, -heights, halves[1]);
    if (!is_behind && !is_in_front) {
      halves[glm::dot(area_vector(face), plane.normal) > 0 ? 0 : 1].push_back(face);
    }
  }
  return halves;
}

CutPlane best_cut(const HullPart& part, double slack) {
  const Box box = box_of(part.sample);
  std::vector<CutPlane> planes = {part.deepest};
  for (int axis = 0; axis < 3; ++axis) {
    const DVec3 normal = glm::dmat3(1)[axis];
    for (const double share : {0.5, 0.25, 0.75}) {
      planes.push_back({box.min + box.size() * share, normal});
    }
  }
  // No one cut takes air out of a bowl or a ring. Among such cuts, the most compact halves win.
  const double volume = RoughHull(part.sample).volume();
  const double size = glm::length(box.size());
  CutPlane best = part.deepest;
  double least = std::numeric_limits<double>::infinity();
  for (const CutPlane& plane : planes) {
    const Halves halves = cut_faces(part.sample, plane, slack);
    if (halves[0].empty() || halves[1].empty()) continue;
    const double longer =
        std::max(glm::length(box_of(halves[0]).size()), glm::length(box_of(halves[1]).size()));
    const double cost =
        RoughHull(halves[0]).volume() + RoughHull(halves[1]).volume() + volume * longer / size;
    if (cost >= least) continue;
    least = cost;
    best = plane;
  }
  return best;
}

/// The largest pieces get a part each. The others, such as leaves, start out in one.
std::vector<HullPart> first_parts(std::vector<Piece> pieces, double tolerance) {
  const std::size_t own = pieces.size() <= max_hulls / 2 ? pieces.size() : max_hulls / 4;
  std::vector<HullPart> parts;
  std::vector<Face> rest;
  for (Piece& piece : pieces) {
    if (parts.size() == own) {
      rest.insert(rest.end(), piece.faces.begin(), piece.faces.end());
      continue;
    }
    if (piece.volume < 0) {
      for (Face& face : piece.faces) std::swap(face[1], face[2]);
    }
    // Through any larger opening, something may fall in.
    const bool is_open = piece.cap_area > 0.03 * piece.area;
    parts.push_back(measured_part(std::move(piece.faces), is_open, tolerance));
  }
  if (!rest.empty()) parts.push_back(measured_part(std::move(rest), true, tolerance));
  return parts;
}

}  // namespace

std::vector<Hull> convex_decomposition(std::vector<Piece> pieces) {
  Box box;
  for (const Piece& piece : pieces) box = joined(box, piece.box);
  const double tolerance = 0.004 * glm::length(box.size());  // About 1 mm on a bowl.
  const double slack = 1e-6 * glm::length(box.size());       // The rounding of floats.
  std::vector<HullPart> parts = first_parts(std::move(pieces), tolerance);
  while (parts.size() < max_hulls) {
    HullPart& worst = *std::ranges::max_element(parts, {}, &HullPart::air);
    if (worst.air == 0) break;
    Halves halves = cut_faces(worst.faces, best_cut(worst, slack), slack);
    if (halves[0].empty() || halves[1].empty()) {
      worst.air = 0;
      continue;
    }
    const bool is_two_sided = worst.is_two_sided;
    worst = measured_part(std::move(halves[0]), is_two_sided, tolerance);
    parts.push_back(measured_part(std::move(halves[1]), is_two_sided, tolerance));
  }
  const std::size_t max_points = std::min(max_hull_points, 64 * max_hulls / parts.size());
  std::vector<Hull> hulls;
  hulls.reserve(parts.size());
  for (const HullPart& part : parts) hulls.push_back(hull_of(part.faces, max_points));
  return hulls;
}

}  // namespace spinney::physics
