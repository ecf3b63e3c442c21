#include "foliage/noise.hpp"

namespace spinney {

Noise noise_at(std::uint64_t seed, const glm::dvec2& place, std::int64_t period) {
  const glm::dvec2 corner = glm::floor(place);
  const glm::dvec2 within = place - corner;
  const auto at_corner = [&](int dx, int dz) {
    const auto wrapped = [&](double first, int step) {
      const std::int64_t whole = static_cast<std::int64_t>(first) + step;
      return period > 0 ? whole % period : whole;
    };
    const std::uint64_t bits = hash_of(seed, wrapped(corner.x, dx), wrapped(corner.y, dz));
    const glm::dvec2 gradient =
        glm::dvec2(static_cast<std::int32_t>(bits), static_cast<std::int32_t>(bits >> 32)) *
        0x1p-31;
    return DVec3(gradient, glm::dot(gradient, within - glm::dvec2(dx, dz)));
  };
  const DVec3 a = at_corner(0, 0);
  const DVec3 b = at_corner(1, 0);
  const DVec3 c = at_corner(0, 1);
  const DVec3 d = at_corner(1, 1);
  const glm::dvec2 ease = within * within * (3.0 - 2.0 * within);
  const glm::dvec2 ease_slope = 6.0 * within * (1.0 - within);
  const DVec3 twist = a - b - c + d;
  const DVec3 mixed = a + (b - a) * ease.x + (c - a) * ease.y + twist * (ease.x * ease.y);
  return {mixed.z, glm::dvec2(mixed) + ease_slope * glm::dvec2(b.z - a.z + twist.z * ease.y,
                                                               c.z - a.z + twist.z * ease.x)};
}

double fractal_at(std::uint64_t seed, glm::dvec2 place, int octaves, double gain,
                  std::int64_t period) {
  double sum = 0;
  double strength = 1;
  for (int octave = 0; octave < octaves; ++octave, place *= 2, period *= 2, strength *= gain) {
    sum += strength * noise_at(seed++, place, period).value;
  }
  return sum;
}

}  // namespace spinney
