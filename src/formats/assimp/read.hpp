#pragma once

#include "assets/model_data.hpp"
#include "core/bytes.hpp"
#include "formats/common/uris.hpp"

namespace spinney::assimp {

enum class SourceFormat : std::uint8_t { obj, fbx, collada, stl, ply, other };

/// Any format that has no reader of ours. Errors and warnings give the cause, but not the file.
[[nodiscard]] ModelData read_model(const ModelBytes& file, SourceFormat format,
                                   const UriReader& uris, const LoadLimits& limits);

}  // namespace spinney::assimp
