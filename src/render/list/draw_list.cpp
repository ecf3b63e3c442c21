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

void Pass::leave_out(const Batch& batch) {
  for (Placement& placement :
       std::span(placements).subspan(batch.first_placement, batch.placement_count)) {
    placement.instance = Placement::of_plants;  // And no level names it.
  }
}

}  // namespace spinney
