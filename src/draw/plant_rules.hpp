#pragma once

#include <algorithm>
#include <cstdint>
#include <span>

#include "assets/cooked_geometry.hpp"

// How every renderer chooses what to draw of a plant.

namespace spinney {

struct PlantLevelDraw {
  float end = 0;                      ///< The distance at which it has gone.
  std::uint32_t first_placement = 0;  ///< One for each part.
  std::uint32_t placement_count = 0;
  std::span<const Vec3> views{};  ///< Of an impostor.
};

struct PlantTypeDraw {
  LocalBounds bounds;
  float end = 0;  ///< That of its last level, or 0 if it has none in this pass.
  float fade = 0;
  std::uint32_t first_level = 0;
  std::uint32_t level_count = 0;
};

/// An object shows at the samples whose `dither_at` is from `from` up to `to`.
struct Dissolve {
  static constexpr std::uint16_t whole = 256;

  std::uint16_t from = 0;
  std::uint16_t to = whole;

  [[nodiscard]] bool is_partial() const { return from > 0 || to < whole; }
};

/// From 0 to 255, and evenly spread over any few pixels: the R2 sequence, in 16 bits.
[[nodiscard]] constexpr std::uint32_t dither_at(std::uint32_t x, std::uint32_t y,
                                                std::uint32_t sample) {
  return (x * 49472 + y * 37345 + sample * 16384) >> 8 & 255;
}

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

/// The card of an impostor that faces most nearly along this direction, in the plant's space.
[[nodiscard]] inline std::uint32_t nearest_view(std::span<const Vec3> views, const Vec3& to_eye) {
  const auto facing = [&](const Vec3& view) { return glm::dot(view, to_eye); };
  return static_cast<std::uint32_t>(std::ranges::max_element(views, {}, facing) - views.begin());
}

}  // namespace spinney
