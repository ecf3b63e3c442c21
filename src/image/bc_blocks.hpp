#pragma once

#include "core/bytes.hpp"
#include "image/texel_blocks.hpp"
#include "spinney/core/math.hpp"

// Direct3D's block compression. A block of BC1 or BC4 has 8 bytes and any other 16, and any bits
// make a valid block.

namespace spinney {

[[nodiscard]] TexelBlock decode_bc1(Bytes block);
[[nodiscard]] TexelBlock decode_bc2(Bytes block);
[[nodiscard]] TexelBlock decode_bc3(Bytes block);

/// Red, or red and green. Signed values from -1 to 1 become levels from 0 to 255.
[[nodiscard]] TexelBlock decode_bc4(Bytes block, bool is_signed);
[[nodiscard]] TexelBlock decode_bc5(Bytes block, bool is_signed);

/// Linear light. A reserved mode gives black.
[[nodiscard]] std::array<Vec3, block_texels> decode_bc6h(Bytes block, bool is_signed);

/// The reserved mode gives clear black.
[[nodiscard]] TexelBlock decode_bc7(Bytes block);

}  // namespace spinney
