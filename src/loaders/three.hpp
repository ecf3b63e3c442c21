#pragma once

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "loaders/uris.hpp"

namespace spinney::three {

/// What three.js's `toJSON` writes for an object, a geometry or the editor's project. Errors and
/// warnings name the place and the cause, but not the file.
[[nodiscard]] ModelData read_model(Bytes bytes, const UriReader& uris, const LoadLimits& limits);

}  // namespace spinney::three
