#pragma once

#include "physics/pieces.hpp"
#include "support/testing.hpp"

namespace spinney::test {

[[nodiscard]] inline std::vector<physics::Face> faces_in(const Geometry& geometry,
                                                         const Transform& transform = {}) {
  const DAffine matrix = to_matrix(transform);
  std::vector<physics::Face> faces(geometry.triangle_count());
  for (std::size_t i = 0; i < 3 * faces.size(); ++i) {
    faces[i / 3][i % 3] = matrix * glm::dvec4(geometry.positions()[geometry.indices()[i]], 1);
  }
  return faces;
}

/// A unit cube under each transform.
[[nodiscard]] inline std::vector<physics::Face> cube_faces(const std::vector<Transform>& cubes) {
  std::vector<physics::Face> faces;
  for (const Transform& cube : cubes) {
    std::ranges::copy(faces_in(make_box(), cube), std::back_inserter(faces));
  }
  return faces;
}

[[nodiscard]] inline Geometry geometry_of_faces(const std::vector<physics::Face>& faces) {
  GeometryData data;
  for (const physics::Face& face : faces) {
    for (const DVec3& corner : face) data.positions.emplace_back(corner);
  }
  return Geometry(std::move(data));
}

/// The lower half of a sphere, with no thickness.
[[nodiscard]] inline Geometry make_bowl(Length radius) {
  return make_sphere({.radius = radius, .theta_start = 90_deg, .theta_length = 90_deg});
}

}  // namespace spinney::test
