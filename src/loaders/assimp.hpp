#pragma once

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "loaders/model_format.hpp"
#include "loaders/uris.hpp"

namespace spinney::assimp {

/// Any format that has no reader of ours. Errors and warnings give the cause, but not the file.
[[nodiscard]] ModelData read_model(const ModelBytes& file, ModelFormat format,
                                   const UriReader& uris, const LoadLimits& limits);

}  // namespace spinney::assimp
