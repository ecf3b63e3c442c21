#pragma once

#include <array>
#include <span>
#include <vector>

#include "spinney/core/math.hpp"

namespace spinney::physics {

/// Counter-clockwise from the front.
using Face = std::array<DVec3, 3>;

/// As long as the face's area, and toward its front.
[[nodiscard]] inline DVec3 area_vector(const Face& face) {
  return glm::cross(face[1] - face[0], face[2] - face[0]) / 2.0;
}
[[nodiscard]] inline DVec3 centroid(const Face& face) {
  return (face[0] + face[1] + face[2]) / 3.0;
}
/// Signed, of the tetrahedron between the face and `apex`.
[[nodiscard]] inline double volume_under(const Face& face, const DVec3& apex) {
  return glm::dot(area_vector(face), face[0] - apex) / 3;
}
[[nodiscard]] Box box_of(std::span<const Face> faces);

/// Faces that hang together by their corners.
struct Piece {
  std::vector<Face> faces;
  std::vector<Face> caps;  ///< A fan over each hole, with which the faces enclose a volume.
  Box box;
  double area = 0;
  double cap_area = 0;
  double volume = 0;  ///< Negative if it is inside out.
};

/// The largest in area come first. Corners are joined by place, whatever their normals and
/// materials were. The faces' box must have a size.
[[nodiscard]] std::vector<Piece> pieces_of(std::span<const Face> faces);

}  // namespace spinney::physics
