#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <variant>
#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

/// A place on the ground, as x and z in a field's space.
using GroundPoint = glm::dvec2;

struct Disc {
  GroundPoint center{0};
  Length radius{};
};

/// It holds its lower edges, but not its upper ones.
struct Rectangle {
  GroundPoint min{0};
  GroundPoint max{0};
};

using Area = std::variant<Rectangle, Disc>;

template <class Value>
struct Between {
  Value min{};
  Value max{};
};

/// Where on the ground something belongs.
struct Habitat {
  Between<Length> height = {meters(-1e9), meters(1e9)};
  Between<Angle> slope = {0_deg, 90_deg};
};

/// Patches of smooth noise, whose values are spread evenly from 0 to 1. Scatters with the same size
/// and seed see the same noise, so that one can fill the clearings of another.
struct Patches {
  Length size = 100_m;
  Between<double> values = {0, 1};
  std::uint32_t seed = 0;
};

/// Shares from 0 to 1, stretched over a rectangle with the top row at the least z. Outside is 0.
struct DensityMap {
  Raster<float> shares{};
  Rectangle place{};
};

/// How far new plants keep from the stored ones that are there already.
struct Clearance {
  std::optional<std::size_t> type{};  ///< Without it, from every type.
  Length distance{};
};

/// How a brush lays plants on the ground. The same numbers give the same plants.
struct Scatter {
  double density = 0.05;  ///< Plants to the square metre, where all else allows. At most 1000.
  Between<double> scale = {1, 1};
  Angle spin = 360_deg;  ///< The most that a plant is turned about its own axis.
  Angle tilt{};          ///< The most that it leans, any way.
  double alignment = 0;  ///< From 0 for upright to 1 for square to the ground.
  Length lift{};         ///< Above the ground.
  Habitat habitat{};
  Color color{1, 1, 1};
  double color_variation = 0;  ///< From 0 to 1.
  Patches patches{};
  std::shared_ptr<const DensityMap> density_map{};
  std::uint32_t seed = 0;
  /// From each other, and from the stored plants of their type. Distances are between origins, as
  /// seen from above, and at most 1 km, or for a meadow 16 m. What is too near is left out, so
  /// fewer plants grow than `density` says.
  Length min_distance{};
  std::vector<Clearance> clearances{};
  /// Plants thin out where these layers are painted, and none grows where they have half the
  /// ground.
  std::vector<std::size_t> avoided_layers{};
};

}  // namespace spinney
