#pragma once

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "core/function_ref.hpp"
#include "formats/common/uris.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney::gltf {

/// Errors and warnings name the place and the cause, but not the file.
[[nodiscard]] ModelData read_model(Bytes bytes, const UriReader& uris, const LoadOptions& options);

/// Calls `use` with the file of one of the model's pictures. Errors are likewise.
void with_picture(Bytes bytes, const UriReader& uris, std::size_t index,
                  FunctionRef<void(Bytes)> use);

}  // namespace spinney::gltf
