#pragma once

#include <cstdint>

#include "spinney/core/math.hpp"

namespace spinney::particles {

/// How far a value has come, from 0 to 1, by the share of its time that has passed.
struct Easing {
  enum class Shape : std::uint8_t { cubic, power, back, bounce };
  enum class End : std::uint8_t { in, out, both };

  Shape shape = Shape::cubic;
  End end = End::in;  ///< Which end is gentle, for all shapes but the cubic.
  Vec2 slopes{1};     ///< The cubic's, at its start and at its end.
  float power = 2;

  /// The share is clamped from 0 to 1.
  [[nodiscard]] float at(float share) const;
};

}  // namespace spinney::particles
