#include "effects/easing.hpp"

#include <algorithm>
#include <cmath>

namespace spinney::particles {
namespace {

/// A ball that is dropped at 0 and lies still at 1, each bounce a quarter as high as the last.
float fallen(float share) {
  const float time = 2.75f * share;
  if (time < 1) return time * time;
  const float half_width = time < 2 ? 0.5f : (time < 2.5f ? 0.25f : 0.125f);
  const float from_top = time - (3 - 3 * half_width);
  return 1 + from_top * from_top - half_width * half_width;
}

float eased_in(const Easing& easing, float share) {
  if (easing.shape == Easing::Shape::power) return std::pow(share, easing.power);
  if (easing.shape == Easing::Shape::bounce) return 1 - fallen(1 - share);
  constexpr float overshoot = 1.8f;
  return share * share * ((overshoot + 1) * share - overshoot);
}

}  // namespace

float Easing::at(float share) const {
  const float t = std::clamp(share, 0.0f, 1.0f);
  if (shape == Shape::cubic) {  // Hermite's.
    return t * t * (3 - 2 * t) + t * (1 - t) * (slopes.x * (1 - t) - slopes.y * t);
  }
  if (end == End::in) return eased_in(*this, t);
  if (end == End::out) return 1 - eased_in(*this, 1 - t);
  return t < 0.5f ? eased_in(*this, 2 * t) / 2 : 1 - eased_in(*this, 2 - 2 * t) / 2;
}

}  // namespace spinney::particles
