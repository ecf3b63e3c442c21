#pragma once

#include <span>

#include "spinney/assets/clip.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// The numbers in one value of the keys.
[[nodiscard]] inline std::size_t value_width(const Keyframes& keys) {
  return keys.values.size() / keys.times.size() /
         (keys.interpolation == Interpolation::cubic_spline ? 3 : 1);
}

/// `value` has as many numbers as one value of the keys.
void sample(const Keyframes& keys, double seconds, std::span<float> value);

/// A unit quaternion.
[[nodiscard]] Quat sample_rotation(const Keyframes& keys, double seconds);

/// Makes each value a unit quaternion. A spline's tangents stay.
void normalize_rotations(Keyframes& keys);

/// The short way round. Either may have any length; zero counts as no rotation.
[[nodiscard]] Quat blend_rotations(const Quat& from, const Quat& to, float share);

}  // namespace spinney
