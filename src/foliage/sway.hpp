#pragma once

#include "assets/plant_sway.hpp"
#include "foliage/cooked_type.hpp"
#include "spinney/foliage/wind.hpp"

// From a wind and a time to what `lean_of` takes. Phases are reduced in doubles, so that plants
// move as smoothly a day on and far from the origin.

namespace spinney {

/// `origin` is the block's, in the field's space.
[[nodiscard]] BlockWind wind_over(const DVec3& origin, const Wind& wind, Duration time);
[[nodiscard]] TypeSway sway_of(const CookedType& type, Duration time);

/// Around a type however that wind bends it.
[[nodiscard]] LocalBounds swaying_bounds(const CookedType& type, const Wind& wind);

}  // namespace spinney
