#include "core/parallel.hpp"
#include "foliage/field_data.hpp"

namespace spinney {

void FieldData::grow_meadows(const DVec3& eye) {
  constexpr double side = Meadow::tile_side;
  const GroundPoint under = on_ground(eye);
  for (Meadow& meadow : meadows) {
    const double reach = reaches[meadow.type].seen_to;
    // They are kept a little longer, so that a camera on the edge does not grow them again and
    // again.
    std::erase_if(meadow.tiles, [&](const auto& tile) {
      return distance_to(tile.first.area(side), under) > reach + 2 * side;
    });
    std::vector<std::pair<const Square, PlantCluster>*> bare;
    for_each_square({under - reach, under + reach}, side, [&](Square tile) {
      if (distance_to(tile.area(side), under) > reach) return;
      if (const auto [entry, is_new] = meadow.tiles.try_emplace(tile); is_new) {
        bare.push_back(&*entry);
      }
    });
    parallel_for(bare.size(), [&](std::size_t i) {
      const Rectangle area = bare[i]->first.area(side);
      PlantCluster& bed = bare[i]->second;
      bed.plants = scatter_plants(*this, meadow.type, meadow.scatter, area, area,
                                  {area.min.x, 0, area.min.y});
      bed.sort();
      bed.fit(reaches);
    });
  }
}

void FieldData::forget_meadows(const std::optional<Rectangle>& changed) {
  for (Meadow& meadow : meadows) {
    std::erase_if(meadow.tiles, [&](const auto& tile) {
      const Rectangle area = tile.first.area(Meadow::tile_side);
      return !changed || (glm::all(glm::lessThanEqual(area.min, changed->max)) &&
                          glm::all(glm::lessThanEqual(changed->min, area.max)));
    });
  }
}

}  // namespace spinney
