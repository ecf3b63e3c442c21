#pragma once

#include <optional>

#include "assets/terrain_look.hpp"
#include "foliage/cooked_type.hpp"
#include "foliage/ground_paint.hpp"
#include "foliage/terrain_mesh.hpp"

namespace spinney {

/// The paint of one node of the ground, as textures. They are finer than its mesh, so that paint
/// looks the same whichever level is drawn.
class PaintMaps {
 public:
  [[nodiscard]] bool is_current(const GroundPaint& paint) const {
    return region_version_ == paint.version();
  }
  /// Makes the textures again if the node's own tiles have changed.
  void refresh(const GroundPaint& paint, int level, Square node);

  [[nodiscard]] bool empty() const { return digest_ == 0; }
  /// Puts them into their slots, laid over the patch's mesh.
  void add_to(OwnMaterial& look, const TerrainPatch& patch) const;

 private:
  std::array<std::optional<Texture>, paint_map_count> textures_;
  std::uint64_t region_version_ = 0;
  std::uint64_t digest_ = 0;  ///< Of the tiles' versions.
};

}  // namespace spinney
