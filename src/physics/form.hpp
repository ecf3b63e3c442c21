#pragma once

#include "physics/hull.hpp"
#include "physics/mass.hpp"
#include "spinney/physics/physics.hpp"

namespace spinney::physics {

/// All that is costly to know of a body, as plain numbers that threads can share.
struct Form {
  BodyShape shape = BodyShape::box;
  Box box{};
  MassProperties mass{};  ///< Of a box, a sphere or a capsule, only the centre.
  std::vector<Hull> hulls{};
  std::vector<Face> faces{};  ///< Of a concave mesh.
};

/// Throws if the faces have no area.
[[nodiscard]] Form form_of(std::vector<Face> faces, BodyShape shape);

}  // namespace spinney::physics
