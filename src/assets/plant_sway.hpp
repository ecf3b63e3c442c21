#pragma once

#include <algorithm>
#include <cmath>

#include "assets/plant_block.hpp"

// How wind bends a plant. It tilts the plant's own y axis and leaves the other two, so a bent plant
// is still one matrix: culling, rays and flow stay exact, and no vertex costs anything more.
//
// The tilt follows four waves that cross the field. The first two are gusts, which all plants
// share. The other two pass at a type's own pace, and are ripples in grass and each tree's own
// swaying.

namespace spinney {

/// The wind over one tree of plants, at one moment.
struct BlockWind {
  float pressure = 0;  ///< From 0 in a calm toward 1.
  float gusts = 0;
  Vec2 along{1, 0};  ///< The x and z of the way that it blows.
  /// In turns: each wave's at the block's origin, and how much it gains in a metre.
  Vec4 phases{0};
  Vec4 phases_by_x{0};
  Vec4 phases_by_z{0};
};

/// A type's answer to the wind, at one moment.
struct TypeSway {
  float lean = 0;  ///< The tangent of its greatest tilt, at a pressure of 1. At most 1.
  Vec4 phases{0};
};

/// The x and z in the plant's own space of where its y axis points, at a y of 1. Its length is at
/// most the type's lean times the pressure.
[[nodiscard]] inline Vec2 lean_of(const PackedPlant& plant, const BlockWind& wind,
                                  const TypeSway& type) {
  const float most = type.lean * wind.pressure;
  if (most == 0) return Vec2(0);
  // Parabolas stand in for sines. Adding and taking away 1.5 × 2²³ rounds to a whole number.
  const Vec4 phases = wind.phases + type.phases + wind.phases_by_x * plant.position.x +
                      wind.phases_by_z * plant.position.z;
  const Vec4 turns = phases - ((phases + 0x1.8p23f) - 0x1.8p23f);
  const Vec4 waves = 16.0f * turns * glm::max(0.5f - glm::abs(turns), 0.0f);
  const float push = most * (1 - wind.gusts * (0.5f - 0.3f * waves.x - 0.2f * waves.y));
  const Vec2 level = wind.along * (push * (0.57f + 0.28f * waves.z + 0.12f * waves.w)) +
                     Vec2(-wind.along.y, wind.along.x) * (push * 0.2f * waves.w);
  const Vec3 own = glm::conjugate(plant.turn()) * Vec3(level.x, 0, level.y);
  return Vec2(own.x, own.z) * Vec2(std::copysign(1.0f, plant.scale.x * plant.scale.y),
                                   std::copysign(1.0f, plant.scale.z * plant.scale.y));
}

/// Where a lean takes the plant's own y axis. It keeps its length.
[[nodiscard]] inline Vec3 stem_of(const Vec2& lean) {
  return Vec3(lean.x, 1, lean.y) * (1 / std::sqrt(1 + glm::dot(lean, lean)));
}

[[nodiscard]] inline Affine bent_matrix(const PackedPlant& plant, const Vec2& lean) {
  Affine matrix = plant.matrix();
  matrix[1] = glm::mat3(matrix) * stem_of(lean);
  return matrix;
}

}  // namespace spinney
