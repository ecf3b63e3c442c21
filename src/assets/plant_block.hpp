#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "assets/asset_layout.hpp"
#include "spinney/core/color.hpp"
#include "spinney/core/math.hpp"

// Plants as renderers and rays want them. Plants of all types share one tree, since one for each of
// 64 types would be too sparse to hide anything.

namespace spinney {

/// Three rows of four floats' size, in its region's space.
struct PackedPlant {
  Vec3 position{0};
  std::uint16_t type = 0;
  std::uint16_t red = 0;
  Vec4 rotation{0, 0, 0, 1};  ///< x, y, z and w of a unit quaternion.
  Vec3 scale{1};
  std::uint16_t green = 0;
  std::uint16_t blue = 0;

  [[nodiscard]] Vec3 color() const { return Vec3(red, green, blue) / plant_color_one; }
  [[nodiscard]] Quat turn() const { return {rotation.w, rotation.x, rotation.y, rotation.z}; }
  [[nodiscard]] Affine matrix() const {
    const glm::mat3 axes = glm::mat3_cast(turn());
    return {axes[0] * scale.x, axes[1] * scale.y, axes[2] * scale.z, position};
  }
};
static_assert(sizeof(PackedPlant) == 48);

/// The plants that change together: those of a cell, or of a meadow's tile.
struct PlantRun {
  std::span<const PackedPlant> plants{};
  std::uint32_t first_number = 0;  ///< Within its tree.
  std::uint64_t version = 0;       ///< As in `CookedGeometry`.
};

/// A box around up to eight plants or groups, and around their origins.
struct PlantGroup {
  static constexpr std::uint32_t fan_out = 8;

  Vec3 center{0};
  float seen_to = 0;  ///< Nothing in it shows from farther than this.
  Vec3 half_size{0};
  float casts_to = 0;
  const void* first_child = nullptr;
  /// Plants are numbered in the order of the tree. This is relative to the group above.
  std::uint32_t first_number = 0;
  std::uint8_t child_count = 0;
  bool holds_plants = false;
  std::uint16_t sway_bits = 0;  ///< The upper half of `sway`'s float, rounded up.

  /// The farthest that a wind with a pressure of 1 moves anything in it.
  [[nodiscard]] float sway() const { return std::bit_cast<float>(std::uint32_t{sway_bits} << 16); }

  [[nodiscard]] const PackedPlant* plants() const {
    return static_cast<const PackedPlant*>(first_child);
  }
  [[nodiscard]] const PlantGroup* groups() const {
    return static_cast<const PlantGroup*>(first_child);
  }
};
static_assert(sizeof(PlantGroup) == 48);

}  // namespace spinney
