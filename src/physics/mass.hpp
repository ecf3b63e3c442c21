#pragma once

#include "physics/pieces.hpp"

namespace spinney::physics {

struct MassProperties {
  DVec3 center{0};
  glm::dmat3 axes{1};  ///< The principal ones, as the columns of a rotation.
  DVec3 moments{0};    ///< Of inertia about them, for a mass of 1.
};

/// Whether it is closed but for small holes. Otherwise it is a thin shell.
[[nodiscard]] bool is_solid(const Piece& piece);

/// At one density throughout. Some piece must have an area.
[[nodiscard]] MassProperties mass_properties_of(std::span<const Piece> pieces);

}  // namespace spinney::physics
