#pragma once

#include "formats/ply/body.hpp"
#include "geometry/polygon_mesh.hpp"

// Each gives a value for each row, under the names that common programs use, or none.

namespace spinney::ply {

/// Those of Gaussian splats that cannot be seen are NaN. Throws if there are none.
[[nodiscard]] std::vector<DVec3> read_positions(const Rows& vertices, const Body& body);
[[nodiscard]] std::vector<Vec3> read_normals(const Rows& rows);
[[nodiscard]] std::vector<Vec2> read_uvs(const Rows& rows);
/// In linear light.
[[nodiscard]] std::vector<Vec3> read_colors(const Rows& rows, const Body& body);

}  // namespace spinney::ply
