#pragma once

#include <optional>

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// Decodes the commonest PNGs, several times faster than libspng: eight bits a channel, with no
/// palette, colour key or interlacing. Empty for any other, and for a damaged one, so that libspng
/// alone words the errors. Throws only if a load has no room for the picture.
[[nodiscard]] std::optional<Image> decode_plain_png(Bytes file, int longest_side);

}  // namespace spinney
