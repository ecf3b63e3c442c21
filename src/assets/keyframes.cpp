// The glTF 2.0 specification's Appendix C.

#include "assets/keyframes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/affine.hpp"

namespace spinney {
namespace {

/// Two keys, and how far a time is from the first to the second.
struct Between {
  std::size_t from = 0;
  std::size_t to = 0;
  double share = 0;
  double span = 0;
};

Between keys_around(const Keyframes& keys, double seconds) {
  // Compared as a float, a time that was typed as a key's is that key's.
  const auto after = static_cast<std::size_t>(
      std::ranges::upper_bound(keys.times, static_cast<float>(seconds)) - keys.times.begin());
  if (after == 0) return {};
  const std::size_t from = after - 1;
  if (after == keys.times.size() || keys.interpolation == Interpolation::step) return {from, from};
  const double span = double{keys.times[after]} - keys.times[from];
  return {from, after, std::clamp((seconds - keys.times[from]) / span, 0.0, 1.0), span};
}

Quat unit(const Quat& rotation) {
  const glm::dquat exact(rotation);
  const double length = glm::length(exact);
  return length > 0 ? Quat(exact / length) : Quat(1, 0, 0, 0);
}

Quat from_xyzw(const float* numbers) { return {numbers[3], numbers[0], numbers[1], numbers[2]}; }

}  // namespace

void sample(const Keyframes& keys, double seconds, std::span<float> value) {
  const auto [from, to, t, span] = keys_around(keys, seconds);
  const std::size_t width = value.size();
  for (std::size_t i = 0; i < width; ++i) {
    const auto at = [&](std::size_t row) { return double{keys.values[row * width + i]}; };
    double result = 0;
    if (keys.interpolation == Interpolation::cubic_spline) {
      const double rest = 1 - t;
      result = std::lerp(at(3 * from + 1), at(3 * to + 1), t * t * (3 - 2 * t)) +
               span * t * rest * (rest * at(3 * from + 2) - t * at(3 * to));
    } else {
      result = std::lerp(at(from), at(to), t);
    }
    constexpr double largest = std::numeric_limits<float>::max();  // A spline can overshoot it.
    value[i] = static_cast<float>(std::clamp(result, -largest, largest));
  }
}

Quat sample_rotation(const Keyframes& keys, double seconds) {
  if (keys.interpolation == Interpolation::cubic_spline) {
    std::array<float, 4> numbers{};
    sample(keys, seconds, numbers);
    return unit(from_xyzw(numbers.data()));
  }
  const Between between = keys_around(keys, seconds);
  return blend_rotations(from_xyzw(&keys.values[4 * between.from]),
                         from_xyzw(&keys.values[4 * between.to]),
                         static_cast<float>(between.share));
}

Quat blend_rotations(const Quat& from, const Quat& to, float share) {
  return share == 0 ? unit(from) : glm::slerp(unit(from), unit(to), share);
}

void normalize_rotations(Keyframes& keys) {
  const bool is_spline = keys.interpolation == Interpolation::cubic_spline;
  const std::size_t stride = is_spline ? 12 : 4;
  for (std::size_t first = is_spline ? 4 : 0; first < keys.values.size(); first += stride) {
    float* xyzw = &keys.values[first];
    const Vec4 unit = unit_xyzw(Quat(xyzw[3], xyzw[0], xyzw[1], xyzw[2]));
    std::copy_n(&unit.x, 4, xyzw);
  }
}

}  // namespace spinney
