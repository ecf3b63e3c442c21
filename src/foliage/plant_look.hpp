#pragma once

#include "foliage/cooked_type.hpp"

namespace spinney {

/// Gives a type's parts what keeps a plant alike at every distance: anisotropic filtering, and mips
/// that neither bleed nor lose coverage. It also lets light through the leaves.
void dress(CookedType& type, const std::deque<CookedType>& others);

}  // namespace spinney
