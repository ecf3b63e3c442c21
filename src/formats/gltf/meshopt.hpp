#pragma once

#include <vector>

#include "core/bytes.hpp"
#include "formats/common/json.hpp"

namespace spinney::gltf {

/// Decodes a buffer view's EXT_meshopt_compression. Throws an error that names the place.
[[nodiscard]] std::vector<std::byte> decode_meshopt(const Json& extension, Bytes compressed);

}  // namespace spinney::gltf
