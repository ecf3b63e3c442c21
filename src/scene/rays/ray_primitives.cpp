#include "scene/rays/ray_primitives.hpp"

#include <algorithm>

namespace spinney {

// Each corner's weight is the volume that the ray spans with the opposite edge. Neighbours compute
// exactly opposite volumes for an edge that they share.
std::optional<Intersection> intersect_triangle(const DVec3& direction,
                                               const std::array<DVec3, 3>& corners) {
  const auto& [a, b, c] = corners;
  const DVec3 volumes(glm::dot(direction, glm::cross(b, c)), glm::dot(direction, glm::cross(c, a)),
                      glm::dot(direction, glm::cross(a, b)));
  const double total = volumes.x + volumes.y + volumes.z;
  const bool is_inside = total > 0 ? std::min({volumes.x, volumes.y, volumes.z}) >= 0
                                   : std::max({volumes.x, volumes.y, volumes.z}) <= 0;
  if (!is_inside || total == 0) return std::nullopt;
  const DVec3 weights = volumes / total;
  return Intersection{glm::dot(direction, a * weights.x + b * weights.y + c * weights.z), weights,
                      total > 0};
}

std::optional<Intersection> intersect_line(const DVec3& direction, const DVec3& from,
                                           const DVec3& to, double threshold) {
  const auto across = [&](const DVec3& vector) {
    return vector - direction * glm::dot(direction, vector);
  };
  const DVec3 start = across(from);
  const DVec3 edge = across(to - from);
  const double squared_length = glm::dot(edge, edge);
  const double share =
      squared_length > 0 ? std::clamp(-glm::dot(start, edge) / squared_length, 0.0, 1.0) : 0;
  if (glm::length(start + edge * share) > threshold) return std::nullopt;
  return Intersection{glm::dot(direction, from + (to - from) * share), {1 - share, share, 0}};
}

}  // namespace spinney
