#pragma once

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "loaders/uris.hpp"

namespace spinney::assimp {

/// Any format but glTF and .spny. Errors and warnings give the cause, but not the file.
[[nodiscard]] ModelData read_model(Bytes bytes, std::string_view name, const UriReader& uris);

}  // namespace spinney::assimp
