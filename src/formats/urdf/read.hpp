#pragma once

#include "formats/common/read_request.hpp"

namespace spinney::urdf {

/// A space node, a node for each link with the link's name, and its visuals on nodes under that.
[[nodiscard]] ModelData read_model(const ReadRequest& request);

}  // namespace spinney::urdf
