#pragma once

#include <string_view>

#include "spinney/core/image.hpp"

namespace spinney {

/// White lines of text on a dark, translucent ground, in letters 7 pixels high times `scale`, which
/// is from 1 to 8. Only the first 2000 bytes count, and what is not ASCII shows as "?".
[[nodiscard]] Image draw_caption(std::string_view text, int scale = 1);

}  // namespace spinney
