#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// The four opaque colours of a block, darkest first: what the format calls an endpoint.
using Etc1sPalette = std::array<Pixel, 4>;

/// Two bits a texel, from the lowest, that choose among a palette's colours.
using Etc1sSelector = std::uint32_t;

[[nodiscard]] std::vector<Etc1sPalette> read_etc1s_palettes(Bytes bytes, std::size_t count);
[[nodiscard]] std::vector<Etc1sSelector> read_etc1s_selectors(Bytes bytes, std::size_t count);

}  // namespace spinney
