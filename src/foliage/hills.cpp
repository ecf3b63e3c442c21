// Octaves of noise, of which the finer fade where the coarser are already steep, so that slopes are
// smooth and crests are rough: Quilez, "Value noise derivatives", 2008.

#include <cmath>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "foliage/noise.hpp"
#include "spinney/foliage/terrain.hpp"

namespace spinney {
namespace {

/// From 0 to 1. `place` is in features.
double height_at(const Hills& hills, glm::dvec2 place, int octaves) {
  const glm::dmat2 finer(1.6, 1.2, -1.2, 1.6);  // Turned, so that the lattices do not line up.
  const std::uint64_t seed = hash_of(hills.seed, 0);
  const double range = glm::smoothstep(-0.12, 0.42, noise_at(seed - 1, place * 0.43 + 0.37).value);
  glm::dvec2 steepness(0);
  double sum = 0;
  double strength = 0.56;
  for (int octave = 0; octave < octaves; ++octave, place = finer * place + 0.31, strength *= 0.5) {
    const Noise noise = noise_at(seed + static_cast<std::uint64_t>(octave), place);
    steepness += noise.slope;
    const double creased = 1 - 2.2 * std::abs(noise.value);
    const double shape = glm::mix(0.5 + 0.8 * noise.value, creased, hills.ridges * range);
    sum += strength * shape / (1 + (octave > 1 ? 0.22 : 0) * glm::dot(steepness, steepness));
  }
  return glm::clamp(sum * glm::mix(1.0, 0.22 + 0.72 * range, hills.ridges), 0.0, 1.0);
}

}  // namespace

Raster<float> make_hills(const Hills& hills, glm::ivec2 first, Size size, Length spacing) {
  const double step = spacing.in_meters() / hills.feature_size.in_meters();
  with_place("make_hills", [&] {
    limits::checked_picture_size(size.width, size.height, limits::terrain_side);
    if (!(step > 0 && step < 1e3) || !(std::abs(hills.height.in_meters()) < 1e9) ||
        !(hills.ridges >= 0 && hills.ridges <= 1)) {
      fail(
          "the spacing and the feature size must be above 0, the height finite, and ridges from 0 "
          "to 1");
    }
  });
  const int octaves = static_cast<int>(glm::clamp(-std::log2(2 * step) + 1, 1.0, 12.0));
  Raster<float> heights = {size, std::vector<float>(size.area())};
  parallel_for(static_cast<std::size_t>(size.height), [&](std::size_t row) {
    for (int x = 0; x < size.width; ++x) {
      const glm::dvec2 place = (glm::dvec2(first) + glm::dvec2(x, row)) * step;
      heights.at(x, static_cast<int>(row)) =
          static_cast<float>(hills.height.in_meters() * height_at(hills, place, octaves));
    }
  });
  return heights;
}

}  // namespace spinney
