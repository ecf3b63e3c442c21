#pragma once

#include <algorithm>

#include "foliage/field_data.hpp"

namespace spinney::test {

/// Of the meadows' plants in an area, as they grow for a camera at `eye`. They are in order.
inline std::vector<GroundPoint> meadow_places(Field& field, const Area& area,
                                              const DVec3& eye = DVec3(0)) {
  field.update(eye);
  std::vector<GroundPoint> places;
  for (const Meadow& meadow : FieldData::of(field).meadows) {
    for (const auto& [tile, bed] : meadow.tiles) {
      for (const PackedPlant& plant : bed.plants) {
        const GroundPoint place = tile.area(Meadow::tile_side).min + on_ground(plant.position);
        if (holds(area, place)) places.push_back(place);
      }
    }
  }
  std::ranges::sort(places, {},
                    [](const GroundPoint& place) { return std::pair(place.x, place.y); });
  return places;
}

/// Of the stored plants of a type.
inline std::vector<GroundPoint> stored_places(const Field& field, std::size_t type) {
  std::vector<GroundPoint> places;
  for (const PlantId& id : field.find()) {
    const Plant plant = field.plant(id);
    if (plant.type == type) places.push_back(on_ground(plant.transform.translation));
  }
  return places;
}

/// Between two that are not the same place.
inline double least_distance(std::span<const GroundPoint> some,
                             std::span<const GroundPoint> others) {
  double least = INFINITY;
  for (const GroundPoint& one : some) {
    for (const GroundPoint& other : others) {
      if (one != other) least = std::min(least, glm::distance(one, other));
    }
  }
  return least;
}

}  // namespace spinney::test
