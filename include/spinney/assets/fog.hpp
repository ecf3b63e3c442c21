#pragma once

#include <variant>

#include "spinney/core/color.hpp"
#include "spinney/core/units.hpp"

namespace spinney {

/// three.js's `Fog`: a smooth step from clear at `near` to opaque at `far`.
struct LinearFog {
  Length near = 1_m;
  Length far = 1000_m;
};

/// three.js's `FogExp2`: it lets through exp(-(density × metres)²).
struct ExponentialFog {
  double density = 0.00025;
};

/// Surfaces fade into a colour with their distance along the view axis. Like a background's, the
/// colour is neither exposed nor tone mapped, so what is lost in fog matches a background of that
/// colour exactly. Its channels are from 0 to 1.
struct Fog {
  Color color{1, 1, 1};
  std::variant<LinearFog, ExponentialFog> thickness{};
};

}  // namespace spinney
