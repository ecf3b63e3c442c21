#pragma once

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "loaders/uris.hpp"

namespace spinney::gltf {

/// Errors and warnings name the place and the cause, but not the file.
[[nodiscard]] ModelData read_model(Bytes bytes, const UriReader& uris);

}  // namespace spinney::gltf
