#pragma once

#include "spinney/core/units.hpp"

namespace spinney {

/// It bends a field's plants, as a pure function of the place and the time.
struct Wind {
  Angle direction = 270_deg;  ///< Where it comes from, as an azimuth in the field's space.
  double strength = 0;        ///< In metres a second: 3 is a breeze, 20 a gale. At most 40.
  double gusts = 0.5;         ///< From 0 for a steady wind to 1 for one that drops to a calm.
};

}  // namespace spinney
