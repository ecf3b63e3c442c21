#pragma once

#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "spinney/core/math.hpp"

// Each writes a file again in the one spelling that Assimp reads correctly, or throws an error with
// the place and the cause.

namespace spinney {

/// The material of the faces that come before any `usemtl`.
inline constexpr std::string_view no_obj_material = "(no material)";

struct RewrittenObj {
  std::string text;
  std::vector<std::string> libraries;  ///< What its `mtllib` lines say. The text has none.
  DVec3 origin{0};  ///< Taken off its vertices, where floats would lose their detail.
};

[[nodiscard]] RewrittenObj rewrite_obj(Bytes file);
[[nodiscard]] std::string rewrite_stl(Bytes file);
[[nodiscard]] std::string rewrite_ply(Bytes file);
[[nodiscard]] std::string rewrite_collada(Bytes file, int nesting);
[[nodiscard]] std::string rewrite_fbx(Bytes file);

/// Whether its length is what its count of triangles says.
[[nodiscard]] bool is_whole_binary_stl(Bytes file);

}  // namespace spinney
