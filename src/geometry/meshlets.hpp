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

[[nodiscard]] Box box_around(std::span<const Vec3> positions, std::span<const std::uint32_t> used);
/// `box` is what `box_around` gives.
[[nodiscard]] LocalBounds bounds_around(std::span<const Vec3> positions,
                                        std::span<const std::uint32_t> used, const Box& box);

}  // namespace spinney
