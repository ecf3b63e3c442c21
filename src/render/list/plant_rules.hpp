#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include "assets/plant_sway.hpp"
#include "geometry/cooked_geometry.hpp"
#include "render/shading/constants.hpp"

// How every renderer chooses what to draw of a plant.

namespace spinney {

struct PlantLevelDraw {
  float end = 0;                      ///< The distance at which it has gone.
  std::uint32_t first_placement = 0;  ///< One for each part.
  std::uint32_t placement_count = 0;
  std::span<const Vec3> views{};  ///< Of an impostor.
  Vec2 axis{0};                   ///< The x and z of the upright that its cards turn about.
};

struct PlantTypeDraw {
  LocalBounds bounds;  ///< However the wind bends it.
  float end = 0;       ///< That of its last level, or 0 if it has none in this pass.
  float fade = 0;
  std::uint32_t first_level = 0;
  std::uint32_t level_count = 0;
  TypeSway sway{};
};

/// An object shows at the samples whose dither is from `from` up to `to`.
struct Dissolve {
  static constexpr std::uint16_t whole = 256;

  std::uint16_t from = 0;
  std::uint16_t to = whole;

  [[nodiscard]] bool is_partial() const { return from > 0 || to < whole; }
};

/// Calls `draw` with a level and its samples, once or in a fade twice. What one level gives up, the
/// next takes.
template <class Draw>
void choose_levels(std::span<const PlantLevelDraw> levels, float fade, float distance,
                   const Draw& draw) {
  const auto level =
      std::ranges::find_if(levels, [&](const PlantLevelDraw& one) { return distance < one.end; });
  if (level == levels.end()) return;
  const float start =
      std::max(level->end * (1 - fade), level == levels.begin() ? 0 : std::prev(level)->end);
  const auto gone = static_cast<std::uint16_t>(
      distance > start ? (distance - start) / (level->end - start) * Dissolve::whole : 0);
  draw(*level, Dissolve{gone, Dissolve::whole});
  if (gone > 0 && std::next(level) != levels.end()) draw(*std::next(level), Dissolve{0, gone});
}

struct ImpostorCard {
  std::uint32_t meshlet = 0;
  /// The cosine and sine of its turn about the level's axis, from +z toward +x. Without that turn,
  /// a round plant's shading would jump from one card to the next.
  Vec2 turn{1, 0};
};

/// The one that faces most nearly along this direction, in the plant's space.
[[nodiscard]] inline ImpostorCard choose_card(std::span<const Vec3> views, const Vec3& to_eye) {
  const Vec3* best = views.data();
  float most = glm::dot(*best, to_eye);
  for (const Vec3& view : views.subspan(1)) {
    const float facing = glm::dot(view, to_eye);
    best = facing > most ? &view : best;
    most = std::max(most, facing);
  }
  const Vec2 turn(best->x * to_eye.x + best->z * to_eye.z, best->z * to_eye.x - best->x * to_eye.z);
  const float length = glm::length(turn);
  const bool turns = std::abs(best->y) < 0.99f && std::isnormal(length);
  return {static_cast<std::uint32_t>(best - views.data()), turns ? turn / length : Vec2(1, 0)};
}

}  // namespace spinney
