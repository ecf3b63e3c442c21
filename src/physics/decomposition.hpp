#pragma once

#include "physics/hull.hpp"

namespace spinney::physics {

inline constexpr std::size_t max_hulls = 64;

/// Convex hulls that together follow the pieces, which are as `pieces_of` gives them.
[[nodiscard]] std::vector<Hull> convex_decomposition(std::vector<Piece> pieces);

}  // namespace spinney::physics
