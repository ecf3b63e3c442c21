#pragma once

#include <string>

#include "core/bytes.hpp"
#include "spinney/core/math.hpp"

namespace spinney {

struct RewrittenCollada {
  std::string text;  ///< It states no up axis and no unit.
  Transform space;   ///< From those that the file stated to ours.
};

/// Writes a file again in the one spelling that each version of Assimp reads correctly, or throws
/// an error with the line and the cause.
[[nodiscard]] RewrittenCollada rewrite_collada(Bytes file, int nesting);

}  // namespace spinney
