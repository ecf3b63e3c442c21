#pragma once

#include <span>
#include <vector>

#include "geometry/cooked_geometry.hpp"

namespace spinney {

/// The arrays that `CookedGeometry` describes.
struct Meshlets {
  std::vector<Meshlet> meshlets;
  std::vector<std::uint32_t> vertices;
  std::vector<MeshletTriangle> triangles;
  std::vector<std::uint32_t> source_triangles;
};

/// Expects data that `check_and_repair` has passed.
[[nodiscard]] Meshlets build_meshlets(const GeometryData& data);

}  // namespace spinney
