#pragma once

#include <span>

#include "core/random.hpp"
#include "spinney/assets/material.hpp"
#include "spinney/assets/model.hpp"
#include "spinney/geometry/geometry.hpp"

// The built-in plants are plain triangles with vertex colours. With no alpha to test, what is
// behind a tree is hidden at the speed of a wall.

namespace spinney::world {

inline constexpr DVec3 up(0, 1, 0);

/// One level of a plant in the making. The plant is 1 high.
class PlantBuilder {
 public:
  struct Vertex {
    DVec3 position;
    DVec3 normal;
    DVec3 color;
  };
  struct Ring {
    DVec3 center;
    double radius;
    DVec3 color;
  };

  void add_fan(std::initializer_list<Vertex> corners) { add_fan(std::span(corners)); }
  void add_fan(std::span<const Vertex> corners);
  void add_tube(std::span<const Ring> rings, std::uint32_t sides);

  /// Grown to its height, in metres, with a matt material that shows from both sides.
  [[nodiscard]] Model finish(double height);

 private:
  void add(const Vertex& vertex);

  GeometryData data_;
};

[[nodiscard]] inline DVec3 level_direction(double angle) {
  return {std::cos(angle), 0, std::sin(angle)};
}

/// A unit vector at right angles to `axis`.
[[nodiscard]] DVec3 across(const DVec3& axis);

/// A model of one mesh.
[[nodiscard]] Model model_of(GeometryData data, const Material& material);

/// What one level of a species is drawn from. All levels of a plant get the same seed, so that they
/// have the same shape.
struct LevelParameters {
  std::uint64_t seed = 0;
  DVec3 color{1};
  int level = 0;
};

// (trees.cpp)
void sketch_conifer(const LevelParameters& parameters, PlantBuilder& builder);
void sketch_broadleaf(const LevelParameters& parameters, PlantBuilder& builder);
void sketch_bush(const LevelParameters& parameters, PlantBuilder& builder);

// (ground_cover.cpp)
void sketch_grass(const LevelParameters& parameters, PlantBuilder& builder);
void sketch_flower(const LevelParameters& parameters, PlantBuilder& builder);
void sketch_rock(const LevelParameters& parameters, PlantBuilder& builder);

}  // namespace spinney::world
