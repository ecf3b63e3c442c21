#pragma once

#include "assets/terrain_look.hpp"
#include "foliage/cooked_type.hpp"
#include "spinney/foliage/terrain.hpp"

namespace spinney {

struct CookedLayers {
  /// Throws for a value out of range.
  explicit CookedLayers(std::vector<TerrainLayer> source);

  std::vector<TerrainLayer> given;
  std::vector<TerrainBlend> blends;
  std::vector<Texture> finishes;  ///< Normal and roughness maps, packed. `look` points to them.
  OwnMaterial look;
  /// The narrowest edge by height, in metres. Noise moves such edges by less than half of it.
  double raggedness = 0;
};

}  // namespace spinney
