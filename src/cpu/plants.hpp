#pragma once

#include "cpu/setup.hpp"

namespace spinney::cpu {

/// Calls `visit` with an object and its meshlets for each part of each level that a plant shows.
template <class Visit>
void for_each_plant_part(const Setup& setup, std::uint32_t block, const PackedPlant& plant,
                         std::uint32_t number, const Visit& visit) {
  const Pass& pass = *setup.pass;
  const PlantBlock& source = pass.plant_blocks[block];
  const PlantTypeDraw& type = pass.plant_types[source.first_type + plant.type];
  Object object = setup.object(block, plant, number);
  const auto draw = [&](const PlantLevelDraw& level, Dissolve dissolve) {
    object.dissolve = dissolve;
    for (std::uint32_t part = 0; part < level.placement_count; ++part) {
      object.draw = level.first_placement + part;
      MeshletRange meshlets = setup.program_of(object.draw).meshlets;
      if (!level.views.empty()) {
        const Rows& rows = object.view_from_object;
        const Vec3 to_eye =
            setup.lens.is_orthographic ? Vec3(0, 0, 1) : -Vec3(rows[0].w, rows[1].w, rows[2].w);
        meshlets = {nearest_view(level.views,
                                 glm::mat3(Vec3(rows[0]), Vec3(rows[1]), Vec3(rows[2])) * to_eye),
                    1};
      }
      visit(object, meshlets);
    }
  };
  choose_levels(std::span(pass.plant_levels).subspan(type.first_level, type.level_count), type.fade,
                glm::distance(plant.position, source.viewer), draw);
}

}  // namespace spinney::cpu
