#pragma once

#include <span>

#include "spinney/assets/clip.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// `value` has as many numbers as one value of the keys.
void sample(const Keyframes& keys, double seconds, std::span<float> value);

/// A unit quaternion.
[[nodiscard]] Quat sample_rotation(const Keyframes& keys, double seconds);

/// The short way round. Either may have any length; zero counts as no rotation.
[[nodiscard]] Quat blend_rotations(const Quat& from, const Quat& to, float share);

}  // namespace spinney
