#pragma once

#include "geometry/cooked_geometry.hpp"

namespace spinney {

/// Gives a meshlet its bounds and, if any of its triangles are given, its cone.
void fit_meshlet(Meshlet& meshlet, std::span<const Vec3> positions,
                 std::span<const std::uint32_t> vertices,
                 std::span<const MeshletTriangle> triangles);

/// Sets `box` and `bounds` from the vertices of the meshlets.
void fit_geometry(GeometryArrays& geometry);

}  // namespace spinney
