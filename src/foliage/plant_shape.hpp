#pragma once

#include "foliage/cooked_type.hpp"

// What a plant's model is, told from its shape, since files do not say.

namespace spinney {

/// It has two sides, and is a cut-out or open sheets.
[[nodiscard]] bool looks_like_leaves(const PlantPart& part);

/// It has leaves, or stands on a trunk. A rock or a house does neither.
[[nodiscard]] bool looks_alive(const CookedLevel& level);

}  // namespace spinney
