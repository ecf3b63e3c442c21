#pragma once

#include "formats/common/read_request.hpp"

namespace spinney::threemf {

/// Whether it is a ZIP archive with a model part in the usual folder.
[[nodiscard]] bool is_package(Bytes file);

/// The 3D Manufacturing Format, with its extensions for materials and production.
[[nodiscard]] ModelData read_model(const ReadRequest& request);

}  // namespace spinney::threemf
