#pragma once

#include <string_view>

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// stb_image reads zeros past the end of a file and says nothing, so the caller has checked the
/// size, and that every pixel is there. `format` is for the error.
[[nodiscard]] Image decode_with_stb(Bytes bytes, std::string_view format);

}  // namespace spinney
