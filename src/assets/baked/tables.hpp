#pragma once

#include <cstdint>
#include <span>

#include "assets/asset_layout.hpp"
#include "spinney/core/image.hpp"

// Tables too slow to compute at start-up. `bake.cpp` writes their definitions during the build.

namespace spinney::baked {

inline constexpr Size studio_size = {512, 256};

/// The texels of the studio's `CookedEnvironment`.
[[nodiscard]] std::span<const std::uint32_t> studio_texels();

/// What GGX reflects of a white environment, as F0 × scale + bias. The cosine of the view angle
/// runs from 0 to 1 along a row, and roughness from 0 to 1 down a column. An entry holds the scale
/// in its low 16 bits and the bias in its high ones, as fractions of 65535.
[[nodiscard]] std::span<const std::uint32_t> reflectance_table();

/// What a white sheen reflects of a white environment, laid out likewise, with no bias.
[[nodiscard]] std::span<const std::uint32_t> sheen_table();

}  // namespace spinney::baked
