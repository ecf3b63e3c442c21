#include "physics/hull.hpp"

#include <LinearMath/btConvexHullComputer.h>

#include <algorithm>

#include "core/affine.hpp"

namespace spinney::physics {
namespace {

/// The cube's 26, which find the corners of boxy things, and the rest on a Fibonacci spiral.
std::vector<DVec3> spread_directions(std::size_t count) {
  std::vector<DVec3> directions;
  for (int i = 0; i < 27; ++i) {
    const glm::ivec3 step(i % 3 - 1, i / 3 % 3 - 1, i / 9 - 1);
    if (step != glm::ivec3(0)) directions.emplace_back(step);
  }
  const std::size_t rest = count - directions.size();
  for (std::size_t i = 0; i < rest; ++i) {
    const double y = 1 - static_cast<double>(2 * i + 1) / static_cast<double>(rest);
    const double angle = static_cast<double>(i) * pi * (3 - std::sqrt(5.0));
    const double radius = std::sqrt(1 - y * y);
    directions.emplace_back(radius * std::cos(angle), y, radius * std::sin(angle));
  }
  return directions;
}

/// For each cell of a grid, the corner in it that is farthest from the middle.
Hull outermost_corners(std::span<const Face> faces, const Box& box) {
  constexpr std::size_t side = 48;
  Hull corners;
  if (faces.size() < 4096) {
    for (const Face& face : faces) corners.insert(corners.end(), face.begin(), face.end());
    return corners;
  }
  const DVec3 cells_per_unit = (side - 0.5) / glm::max(box.size(), 1e-100);
  const DVec3 middle = box.center();
  std::vector<const DVec3*> cells(side * side * side);
  for (const Face& face : faces) {
    for (const DVec3& corner : face) {
      const glm::u64vec3 at((corner - box.min) * cells_per_unit);
      const DVec3*& best = cells[(at.x * side + at.y) * side + at.z];
      if (best == nullptr || glm::distance(corner, middle) > glm::distance(*best, middle)) {
        best = &corner;
      }
    }
  }
  for (const DVec3* corner : cells) {
    if (corner != nullptr) corners.push_back(*corner);
  }
  return corners;
}

/// Directions are taken as if the box were a cube, or all would find the two ends of a rod.
Hull extreme_points(const Hull& points, const Box& box, std::span<const DVec3> directions) {
  const DVec3 size = glm::max(box.size(), 1e-3 * glm::length(box.size()) + 1e-100);
  Hull extremes;
  for (const DVec3& direction : directions) {
    const DVec3 along = direction / size;
    const DVec3* best = points.data();
    double farthest = glm::dot(*best, along);
    for (const DVec3& point : points) {
      const double distance = point.x * along.x + point.y * along.y + point.z * along.z;
      if (distance <= farthest) continue;
      farthest = distance;
      best = &point;
    }
    if (std::ranges::find(extremes, *best) == extremes.end()) extremes.push_back(*best);
  }
  return extremes;
}

/// Bullet rounds the points to a grid, so its own vertices are not used.
struct HullTopology : btConvexHullComputer {
  explicit HullTopology(const Hull& points) {
    compute(&points[0].x, sizeof(DVec3), static_cast<int>(points.size()), 0, 0);
  }
  [[nodiscard]] std::size_t source_of(int vertex) const {
    return static_cast<std::size_t>(original_vertex_index[vertex]);
  }
};

}  // namespace

Hull hull_of(std::span<const Face> faces, std::size_t max_points) {
  const Box box = box_of(faces);
  const Hull corners = outermost_corners(faces, box);
  const HullTopology topology(corners);
  Hull hull;
  for (int i = 0; i < topology.vertices.size(); ++i) hull.push_back(corners[topology.source_of(i)]);
  if (hull.size() <= max_points) return hull;
  // Many directions find the same point, so more are tried while the points stay few enough.
  Hull best = extreme_points(hull, box, spread_directions(max_points));
  for (std::size_t count = 2 * max_points; count <= 8 * max_points; count *= 2) {
    Hull finer = extreme_points(hull, box, spread_directions(count));
    if (finer.size() > max_points) break;
    best = std::move(finer);
  }
  return best;
}

RoughHull::RoughHull(std::span<const Face> faces) {
  const Box box = box_of(faces);
  const Hull points = extreme_points(outermost_corners(faces, box), box, spread_directions(44));
  const HullTopology topology(points);
  for (int i = 0; i < topology.faces.size(); ++i) {
    const btConvexHullComputer::Edge* first = &topology.edges[topology.faces[i]];
    const DVec3& origin = points[topology.source_of(first->getSourceVertex())];
    DVec3 area(0);
    for (const auto* edge = first->getNextEdgeOfFace(); edge != first;
         edge = edge->getNextEdgeOfFace()) {
      area += area_vector({origin, points[topology.source_of(edge->getSourceVertex())],
                           points[topology.source_of(edge->getTargetVertex())]});
    }
    volume_ += glm::dot(area, origin - points[0]) / 3;
    const DVec3 normal = direction_or_zero(area);
    planes_.emplace_back(normal, glm::dot(normal, origin));
  }
}

double RoughHull::way_out(const DVec3& point, const DVec3& direction) const {
  double way = std::numeric_limits<double>::infinity();
  for (const glm::dvec4& plane : planes_) {
    const double approach = glm::dot(DVec3(plane), direction);
    if (approach > 1e-6) way = std::min(way, (plane.w - glm::dot(DVec3(plane), point)) / approach);
  }
  return std::isfinite(way) ? std::max(way, 0.0) : 0;
}

}  // namespace spinney::physics
