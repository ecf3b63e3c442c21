#pragma once

#include "formats/common/read_request.hpp"

namespace spinney::urdf {

/// Reads a mesh that a robot names, in the axes that ROS takes it in. It has no skins, batches or
/// levels of detail. What it needs is read through the robot's reader, so the same rules hold, and
/// the cache knows of it. Its warnings go to `warnings`, and name it.
[[nodiscard]] ModelData read_mesh_file(const std::string& uri, const ReadRequest& request,
                                       std::vector<std::string>& warnings);

}  // namespace spinney::urdf
