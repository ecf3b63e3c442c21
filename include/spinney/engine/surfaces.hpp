#pragma once

#include <cstdint>
#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/scene/ids.hpp"

namespace spinney {

/// Three of the outputs that `RenderBuffers` describes, and what the ids stand for.
struct Surfaces {
  Raster<float> depth;
  Raster<std::uint32_t> ids;
  Raster<Vec3> normals;
  std::vector<IdRange> id_ranges;  ///< For everything in the scene, in order.

  /// Null for 0, or an id that nothing has.
  [[nodiscard]] const IdRange* range_of(std::uint32_t id) const;
};

/// 255 where the entity shows, or anything under it, and 0 elsewhere. Throws for an entity that is
/// not in the scene.
[[nodiscard]] Raster<std::uint8_t> mask_of(const Surfaces& surfaces, const Scene& scene,
                                           Entity entity);

}  // namespace spinney
