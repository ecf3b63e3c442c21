#pragma once

#include "formats/fbx/textures.hpp"

namespace spinney::fbx {

/// A material as one mesh wears it.
struct MaterialUse {
  const Object* material;  ///< It may be null.
  /// Those that version 6 lays on the faces, each with its property.
  std::vector<std::pair<std::string_view, const Object*>> textures;
  std::string_view second_uv_set;

  auto operator<=>(const MaterialUse&) const = default;
};

[[nodiscard]] SourceMaterial read_material(const MaterialUse& use, const Objects& objects,
                                           const TexturePictures& pictures);

}  // namespace spinney::fbx
