#include "spinney/engine/surfaces.hpp"

#include "scene/scene_data.hpp"

namespace spinney {

const IdRange* Surfaces::range_of(std::uint32_t id) const {
  return spinney::range_of(id_ranges, id);
}

Raster<std::uint8_t> mask_of(const Surfaces& surfaces, const Scene& scene, Entity entity) {
  const SceneData& data = SceneData::of(scene);
  const std::uint32_t root = data.index_of(entity, "mask_of");
  const auto is_part = [&](std::uint32_t id) {
    const IdRange* range = surfaces.range_of(id);
    return range != nullptr && scene.contains(range->node) &&
           data.hierarchy.is_within(range->node.index(), root);
  };
  const std::vector<std::uint32_t>& ids = surfaces.ids.pixels;
  Raster<std::uint8_t> mask{surfaces.ids.size, std::vector<std::uint8_t>(ids.size())};
  for (std::size_t i = 0; i < ids.size(); ++i) {
    const bool is_inside =
        i > 0 && ids[i] == ids[i - 1] ? mask.pixels[i - 1] != 0 : is_part(ids[i]);
    mask.pixels[i] = is_inside ? 255 : 0;
  }
  return mask;
}

}  // namespace spinney
