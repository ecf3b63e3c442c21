#pragma once

#include <optional>

#include "spinney/core/math.hpp"

namespace spinney {

/// A matrix as transforms. Shear needs two: the matrix is `outer` applied after `inner`.
struct Decomposition {
  Transform outer;
  std::optional<Transform> inner;
};

/// Takes any finite matrix, also a mirrored, sheared or singular one.
[[nodiscard]] Decomposition decompose(const DAffine& matrix);

}  // namespace spinney
