#pragma once

#include "formats/common/read_request.hpp"

namespace spinney {

/// Wavefront OBJ, with its MTL files.
[[nodiscard]] ModelData read_obj(const ReadRequest& request);

}  // namespace spinney
