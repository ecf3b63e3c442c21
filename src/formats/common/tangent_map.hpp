#pragma once

#include <optional>

#include "assets/model_data.hpp"

namespace spinney {

/// The map whose coordinates a surface's tangents follow, or nothing if it needs none. Anisotropy
/// needs them even without a texture in its map.
[[nodiscard]] inline std::optional<MapSlot> tangent_slot_of(const ModelData::Surface& surface) {
  if (surface.textures[normal_slot]) return normal_slot;
  if (surface.textures[clearcoat_normal_slot]) return clearcoat_normal_slot;
  return is_anisotropic(surface.material) ? std::optional(anisotropy_slot) : std::nullopt;
}

/// Null if it needs none.
[[nodiscard]] inline const TextureMap* tangent_map_of(const ModelData::Surface& surface) {
  const std::optional<MapSlot> slot = tangent_slot_of(surface);
  return slot ? &(surface.material.*map_fields[*slot].member) : nullptr;
}

}  // namespace spinney
