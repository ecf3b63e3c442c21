#include "render/list/draw_list.hpp"

namespace spinney {

void Pass::start(const Target& into, const View& from,
                 std::span<const DrawMaterial> all_materials) {
  const auto emptied = [](auto& list) {
    list.clear();
    return std::move(list);
  };
  *this = {.target = into,
           .view = from,
           .materials = all_materials,
           .batches = {emptied(batches[opaque_phase]), emptied(batches[masked_phase]),
                       emptied(batches[blended_phase])},
           .placements = emptied(placements),
           .plant_blocks = emptied(plant_blocks),
           .plant_types = emptied(plant_types),
           .plant_levels = emptied(plant_levels)};
}

}  // namespace spinney
