// Ambient occlusion of a plane. Along each of a few bearings, the sky from the horizon to the
// zenith is cut into sectors of equal light, and every slab on the way marks those that it hides.

#include "engine/contact_shadow.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/affine.hpp"
#include "core/parallel.hpp"

namespace spinney {
namespace {

constexpr int bearings = 12;
constexpr int steps = 12;
constexpr int sectors = 32;
/// Neighbours in a square of this side look different ways, and the blur averages them.
constexpr int pattern_side = 4;

struct Step {
  int x;
  int y;
  /// The squares of the distances between which this step stands for the ground.
  float near;
  float far;
  float weight;
};

using Bearing = std::array<Step, steps>;
using Pattern = std::array<Bearing, bearings>;

/// Steps lengthen with distance. `variant` is from 0 to the pattern's area.
Pattern make_pattern(int variant, float reach) {
  constexpr float variants = pattern_side * pattern_side;
  const float turn = (static_cast<float>(variant) + 0.5f) / variants;
  Pattern pattern{};
  for (int bearing = 0; bearing < bearings; ++bearing) {
    const float angle = 2 * pi_f * (static_cast<float>(bearing) + turn) / bearings;
    const float shift = glm::fract(0.618034f * static_cast<float>(variant * bearings + bearing));
    const auto distance_at = [&](float step) { return reach * std::pow(step / steps, 2.0f); };
    for (int step = 0; step < steps; ++step) {
      const auto start = static_cast<float>(step);
      const float distance = distance_at(start + shift);
      pattern[static_cast<std::size_t>(bearing)][static_cast<std::size_t>(step)] = {
          static_cast<int>(std::lround(distance * std::cos(angle))),
          static_cast<int>(std::lround(distance * std::sin(angle))),
          std::pow(distance_at(start), 2.0f) + 1e-6f, std::pow(distance_at(start + 1), 2.0f),
          1 - glm::smoothstep(0.0f, reach, distance)};
    }
  }
  return pattern;
}

/// The light from under an elevation grows as the square of its sine.
std::size_t sector_at(float height, float squared_distance) {
  const float sector = sectors * height * height / (height * height + squared_distance);
  return (static_cast<std::size_t>(2 * sector) + 1) / 2;  // The nearest, without a call.
}

float hidden_along(const Bearing& bearing, const Raster<Slab>& slabs, int x, int y, float reach) {
  std::array<float, sectors> hidden{};
  for (const Step& step : bearing) {
    if (std::min(x + step.x, y + step.y) < 0 || x + step.x >= slabs.size.width ||
        y + step.y >= slabs.size.height) {
      break;
    }
    const Slab& slab = slabs.at(x + step.x, y + step.y);
    if (slab.empty()) continue;
    const float weight = step.weight * std::max(1 - slab.low / (2 * reach), 0.0f);
    const std::size_t end = sector_at(slab.high, step.near);
    for (std::size_t sector = sector_at(slab.low, step.far); sector < end; ++sector) {
      hidden[sector] = std::max(hidden[sector], weight);
    }
    // What lies on the ground hides all of it, however thin.
    if (step.x == 0 && step.y == 0 && slab.low < 0.5f) return 1;
  }
  float sum = 0;
  for (const float share : hidden) sum += share;
  return sum / sectors;
}

/// Along rows, and turned, so that doing it twice blurs both ways. Each of the pattern's places
/// gets the same weight in all.
Raster<float> blurred_and_turned(const Raster<float>& source) {
  constexpr std::array<float, 2 * pattern_side - 1> tent = {1, 2, 3, 4, 3, 2, 1};
  Raster<float> result{{source.size.height, source.size.width},
                       std::vector<float>(source.size.area())};
  for (int y = 0; y < source.size.height; ++y) {
    for (int x = 0; x < source.size.width; ++x) {
      int from = x - (pattern_side - 1);
      for (const float weight : tent) {
        result.at(y, x) += source.at(std::clamp(from++, 0, source.size.width - 1), y) * weight /
                           (pattern_side * pattern_side);
      }
    }
  }
  return result;
}

}  // namespace

Raster<float> contact_shadow(const Raster<Slab>& slabs, float reach) {
  std::vector<Pattern> patterns(std::size_t{pattern_side} * pattern_side);
  for (std::size_t i = 0; i < patterns.size(); ++i) {
    patterns[i] = make_pattern(static_cast<int>(i), reach);
  }

  Raster<float> shadow{slabs.size, std::vector<float>(slabs.size.area())};
  parallel_for(static_cast<std::size_t>(slabs.size.height), [&](std::size_t row) {
    const auto y = static_cast<int>(row);
    for (int x = 0; x < slabs.size.width; ++x) {
      for (const Bearing& bearing :
           patterns[Size{pattern_side, pattern_side}.index(x % pattern_side, y % pattern_side)]) {
        shadow.at(x, y) += hidden_along(bearing, slabs, x, y, reach) / bearings;
      }
    }
  });
  return blurred_and_turned(blurred_and_turned(shadow));
}

}  // namespace spinney
