#pragma once

#include <cstdint>
#include <string_view>

#include "core/bytes.hpp"

namespace spinney {

enum class ModelFormat : std::uint8_t { gltf, spny, three, obj, fbx, collada, stl, ply, other };

/// By content where a format has a signature, and else by the name's extension. For what is no
/// model, it throws an error that says what it is instead.
[[nodiscard]] ModelFormat identify_model(Bytes bytes, std::string_view name);

}  // namespace spinney
