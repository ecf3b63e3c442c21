#pragma once

#include <cstdint>
#include <vector>

#include "spinney/core/image.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// Consecutive ids that belong to one node: one for all of its plain meshes, or one for each
/// instance of an instanced mesh or a batch. A field has one for each stored plant, and a last for
/// its ground and meadows.
struct IdRange {
  std::uint32_t first_id = 0;
  std::uint32_t count = 0;
  Entity node{};
  bool is_instanced = false;  ///< If so, an id less `first_id` is the instance's index.
};

/// What lies at the centre of each pixel, and zeros where nothing does. A blended surface counts
/// from an alpha of 0.5.
struct Surfaces {
  Raster<float> depth;        ///< In metres along the view axis.
  Raster<std::uint32_t> ids;  ///< The same in every view of a scene.
  Raster<Vec3> normals;       ///< In world space, of the side that shows, with normal maps applied.
  std::vector<IdRange> id_ranges;  ///< For everything in the scene, in order.

  /// Null for 0, or an id that nothing has.
  [[nodiscard]] const IdRange* range_of(std::uint32_t id) const;
};

/// 255 where the entity shows, or anything under it, and 0 elsewhere. Throws for an entity that is
/// not in the scene.
[[nodiscard]] Raster<std::uint8_t> mask_of(const Surfaces& surfaces, const Scene& scene,
                                           Entity entity);

}  // namespace spinney
