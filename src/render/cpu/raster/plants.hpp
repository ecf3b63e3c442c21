#pragma once

#include "render/cpu/setup.hpp"

namespace spinney::cpu {

/// Turns an impostor, and returns the card that shows.
inline MeshletRange turn_to_eye(const Projection& projection, const PlantLevelDraw& level,
                                Object& object) {
  Rows& rows = object.view_from_object;
  const Vec3 to_eye =
      projection.is_orthographic ? Vec3(0, 0, 1) : -Vec3(rows[0].w, rows[1].w, rows[2].w);
  const auto [meshlet, turn] =
      choose_card(level.views, glm::mat3(Vec3(rows[0]), Vec3(rows[1]), Vec3(rows[2])) * to_eye);
  for (Vec4& row : rows) {
    const Vec2 before(row.x, row.z);
    const Vec2 after(before.x * turn.x - before.y * turn.y, before.x * turn.y + before.y * turn.x);
    row = {after.x, row.y, after.y, row.w + glm::dot(before - after, level.axis)};
  }
  return {meshlet, 1};
}

/// It comes after an impostor's turn, so that swaying never changes which card shows.
inline void bend(const Object& upright, const Vec3& stem, Object& object) {
  for (std::size_t i = 0; i < 3; ++i) {
    object.view_from_object[i].y = glm::dot(Vec3(upright.view_from_object[i]), stem);
  }
}

/// Calls `visit` with an object and its meshlets for each part of each level that a plant shows.
template <class Visit>
void for_each_plant_part(const Setup& setup, std::uint32_t block, const PackedPlant& plant,
                         std::uint32_t number, const Visit& visit) {
  const Pass& pass = *setup.pass;
  const PlantBlock& source = pass.plant_blocks[block];
  const PlantTypeDraw& type = pass.plant_types[source.first_type + plant.type];
  const Object placed = setup.object(block, plant, number);
  const Vec2 lean = lean_of(plant, source.wind, type.sway);
  const auto draw = [&](const PlantLevelDraw& level, Dissolve dissolve) {
    Object object = placed;
    object.dissolve = dissolve;
    for (std::uint32_t part = 0; part < level.placement_count; ++part) {
      object.draw = level.first_placement + part;
      const MeshletRange meshlets = level.views.empty()
                                        ? setup.program_of(object.draw).meshlets
                                        : turn_to_eye(setup.projection, level, object);
      if (lean != Vec2(0)) bend(placed, stem_of(lean), object);
      visit(object, meshlets);
    }
  };
  choose_levels(std::span(pass.plant_levels).subspan(type.first_level, type.level_count), type.fade,
                glm::distance(plant.position, source.viewer), draw);
}

}  // namespace spinney::cpu
