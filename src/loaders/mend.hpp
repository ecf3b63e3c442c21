#pragma once

#include <string>
#include <vector>

#include "core/bytes.hpp"

// Each writes a file again in the one spelling that Assimp reads correctly, or throws an error with
// the place and the cause.

namespace spinney {

struct MendedObj {
  std::string text;
  std::vector<std::string> libraries;  ///< What its `mtllib` lines say. The text has none.
};

[[nodiscard]] MendedObj mend_obj(Bytes file);
[[nodiscard]] std::string mend_stl(Bytes file);
[[nodiscard]] std::string mend_ply(Bytes file);
[[nodiscard]] std::string mend_collada(Bytes file, int nesting);
[[nodiscard]] std::string mend_fbx(Bytes file);

/// Whether its length is what its count of triangles says.
[[nodiscard]] bool is_whole_binary_stl(Bytes file);

}  // namespace spinney
