#pragma once

#include <array>

#include "spinney/core/image.hpp"
#include "world/sky/daylight.hpp"

namespace spinney::world {

/// Radiance in one direction.
struct SkyColors {
  Vec3 clear{0};
  Vec3 cloud_shade{0};
  Vec3 cloud_light{0};  ///< It adds to the shade, where the sun or the moon reaches.
};

/// All that changes slowly across the sky, on a coarse grid: Hillaire's sky-view table.
class SkyView {
 public:
  static constexpr std::size_t columns = 256;
  /// Round the sky from the left edge of the panorama to its right edge, so the ends are the same.
  using Ring = std::array<SkyColors, columns + 1>;

  explicit SkyView(const Daylight& now);

  /// Elevations are in radians.
  [[nodiscard]] Ring ring_at(float elevation) const;
  /// All that a ring holds from 4° below the horizon: haze, and then what lit land would give back.
  [[nodiscard]] Vec3 below(float elevation) const;
  /// The level part of the direction from which clouds are lit.
  [[nodiscard]] const Vec2& cloud_light_lean() const { return cloud_light_lean_; }

 private:
  std::vector<Ring> rings_;
  Vec3 haze_;
  Vec3 land_;
  Vec2 cloud_light_lean_;
};

}  // namespace spinney::world
