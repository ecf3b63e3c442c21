#pragma once

#include "formats/common/read_request.hpp"

namespace spinney::fbx {

/// Autodesk's FBX from version 6.1 on, as text or binary.
[[nodiscard]] ModelData read_model(const ReadRequest& request);

}  // namespace spinney::fbx
