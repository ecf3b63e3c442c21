#pragma once

#include "core/random.hpp"

namespace spinney {

struct Noise {
  double value;  ///< From -1 to 1, and mostly within half of that.
  glm::dvec2 slope;
};

/// Perlin's gradient noise on the integer lattice. With a period, it repeats.
[[nodiscard]] Noise noise_at(std::uint64_t seed, const glm::dvec2& place, std::int64_t period = 0);

/// Octaves, each twice as fine and `gain` times as strong as the last.
[[nodiscard]] double fractal_at(std::uint64_t seed, glm::dvec2 place, int octaves,
                                double gain = 0.5, std::int64_t period = 0);

}  // namespace spinney
