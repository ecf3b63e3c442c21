#pragma once

#include "spinney/core/image.hpp"

namespace spinney {

/// Scales an sRGB picture, in linear light, until it just covers this size, and cuts off what
/// stands over at both ends. Throws for a size out of range.
[[nodiscard]] Image resized_to_cover(const Image& image, Size size);

}  // namespace spinney
