#pragma once

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "formats/common/uris.hpp"

namespace spinney::three {

/// By the first top-level key that only one of Scene JSON and glTF has. Zeros are passed over, so
/// that UTF-16 reads like ASCII.
[[nodiscard]] bool is_scene_json(std::string_view text);

/// What three.js's `toJSON` writes for an object, a geometry or the editor's project. Errors and
/// warnings name the place and the cause, but not the file.
[[nodiscard]] ModelData read_model(Bytes bytes, const UriReader& uris, const LoadLimits& limits);

}  // namespace spinney::three
