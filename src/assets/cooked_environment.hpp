#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "assets/asset_layout.hpp"
#include "spinney/assets/environment.hpp"

namespace spinney {

/// Radiance over the sphere, blurred for one roughness, as an octahedral map: +y in the middle and
/// -y in the corners. The outer texels lie on the map's edges, so filtering needs no seam handling.
struct EnvironmentLevel {
  std::int32_t first_texel = 0;
  std::int32_t side = 0;
};

using detail::CookedEnvironment;

/// What an `Environment` holds. Texels are RGB9E5: three nine-bit mantissas, red lowest, times
/// 2^(exponent - 24), times `scale`.
struct detail::CookedEnvironment {
  std::span<const std::uint32_t> texels;  ///< The panorama's rows, and then the levels.
  Size panorama_size;
  std::array<EnvironmentLevel, environment_level_count> levels{};
  float scale = 1;            ///< Above 1 only if a sun is too bright for RGB9E5.
  std::uint64_t version = 0;  ///< As in `CookedGeometry`.
  std::shared_ptr<const void> owner;

  /// Lays out the levels for a panorama of this size, and returns the number of texels in all.
  std::size_t plan(Size size);

  /// Null for no light.
  [[nodiscard]] static const CookedEnvironment* of(const Environment& environment) {
    return environment.cooked_.get();
  }
  [[nodiscard]] static Environment handle_of(std::shared_ptr<const CookedEnvironment> cooked) {
    Environment environment;
    environment.cooked_ = std::move(cooked);
    return environment;
  }
};

}  // namespace spinney
