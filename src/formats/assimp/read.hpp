#pragma once

#include "formats/common/read_request.hpp"

namespace spinney::assimp {

enum class SourceFormat : std::uint8_t { collada, other };

/// Any format that has no reader of ours.
[[nodiscard]] ModelData read_model(const ReadRequest& request, SourceFormat format);

}  // namespace spinney::assimp
