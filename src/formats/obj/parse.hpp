#pragma once

#include <string>

#include "geometry/polygon_mesh.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney {

/// A line that names or groups the faces that follow it.
struct ObjStatement {
  enum class Kind : std::uint8_t { object, group, material, library, smoothing, free_form };

  Kind kind;
  std::size_t face;  ///< The number of faces before it.
  std::string words;
};

struct ParsedObj {
  PolygonMesh mesh;  ///< Without objects, materials and smoothing groups.
  std::vector<ObjStatement> statements;
};

/// From UTF-8, in parallel. An error gives the line.
[[nodiscard]] ParsedObj parse_obj(std::string_view text, const LoadLimits& limits);

}  // namespace spinney
