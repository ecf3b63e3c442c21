// The part of `Field` that keeps meadows, and grows them round the camera.

#include <algorithm>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "foliage/field_data.hpp"
#include "foliage/min_distance.hpp"

namespace spinney {
namespace {

/// Within the range of a manifest's numbers, which no field reaches.
Area stretched_area(const Area& area, double factor) {
  constexpr double farthest = 1e15;
  const auto moved = [&](const GroundPoint& place) {
    return glm::clamp(place * factor, -farthest, farthest);
  };
  if (const auto* disc = std::get_if<Disc>(&area)) {
    return Disc{moved(disc->center), meters(std::min(disc->radius.in_meters() * factor, farthest))};
  }
  const auto& [min, max] = std::get<Rectangle>(area);
  return Rectangle{moved(min), moved(max)};
}

/// It may say no for an area that only just fits.
bool encloses(const Area& outer, const Area& inner) {
  const auto [min, max] = rectangle_around(inner);
  const auto* disc = std::get_if<Disc>(&outer);
  if (disc == nullptr) {
    const auto& rectangle = std::get<Rectangle>(outer);
    return distance_to(rectangle, min) == 0 && distance_to(rectangle, max) == 0;
  }
  const auto* other = std::get_if<Disc>(&inner);
  const double radius = other != nullptr ? other->radius.in_meters() : glm::distance(min, max) / 2;
  const GroundPoint center = other != nullptr ? other->center : (min + max) / 2.0;
  return glm::distance(center, disc->center) + radius <= disc->radius.in_meters();
}

/// Whether the one takes every plant that the other does.
bool covers(const MeadowClearing& one, const MeadowClearing& other) {
  return (one.share == 1 || (one.seed == other.seed && one.share >= other.share)) &&
         encloses(one.area, other.area);
}

PlantCluster grow_tile(const FieldData& field, const Meadow& meadow, Square tile) {
  const Rectangle area = tile.area(Meadow::tile_side);
  PlantCluster bed;
  bed.plants = scatter_tile(field, meadow, tile);
  for (const MeadowClearing& clearing : meadow.clearings) {
    if (!overlap(area, rectangle_around(clearing.area))) continue;
    std::erase_if(bed.plants, [&](const PackedPlant& plant) {
      const GroundPoint place = area.min + on_ground(plant.position);
      return holds(clearing.area, place) && is_in_share(place, clearing.share, clearing.seed);
    });
  }
  bed.sort();
  bed.fit(field.reaches);
  return bed;
}

}  // namespace

// A brush that goes over one place again and again leaves few notes.
void Meadow::add_clearing(MeadowClearing clearing) {
  clearing.area = stretched_area(clearing.area, 1);
  const auto covers_it = [&](const MeadowClearing& old) { return covers(old, clearing); };
  if (clearing.share == 0 || std::ranges::any_of(clearings, covers_it)) return;
  std::erase_if(clearings, [&](const MeadowClearing& old) { return covers(clearing, old); });
  clearings.push_back(clearing);
  forget(rectangle_around(clearing.area));
}

void Meadow::forget(const std::optional<Rectangle>& changed) {
  const double reach = widest_distance(scatter);
  std::erase_if(tiles, [&](const auto& tile) {
    return !changed || overlap(widened(tile.first.area(tile_side), reach), *changed);
  });
}

void check_meadow(const PlantType& type, const Scatter& scatter) {
  constexpr double max_grown = 2e7;
  const double reach = type.visibility.value_or(meters(INFINITY)).in_meters();
  if (!(reach <= 2000 && pi * reach * reach * scatter.density <= max_grown)) {
    fail("its type's visibility must be at most 2 km, and hold at most {} plants", max_grown);
  }
  if (widest_distance(scatter) > Meadow::tile_side) {
    fail("a meadow's min_distance and clearances must be at most {} m", Meadow::tile_side);
  }
}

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
    std::vector<std::pair<Square, PlantCluster>> bare;
    for_each_square({under - reach, under + reach}, side, [&](Square tile) {
      if (distance_to(tile.area(side), under) <= reach && !meadow.tiles.contains(tile)) {
        bare.emplace_back(tile, PlantCluster());
      }
    });
    parallel_for(bare.size(),
                 [&](std::size_t i) { bare[i].second = grow_tile(*this, meadow, bare[i].first); });
    for (auto& [tile, bed] : bare) meadow.tiles.emplace(tile, std::move(bed));
  }
}

void FieldData::forget_meadows(const std::optional<Rectangle>& changed) {
  for (Meadow& meadow : meadows) meadow.forget(changed);
}

void FieldData::forget_dependent_meadows(const Rectangle& changed) {
  for (Meadow& meadow : meadows) {
    if (widest_distance(meadow.scatter) > 0 || !meadow.scatter.avoided_layers.empty()) {
      meadow.forget(changed);
    }
  }
}

void FieldData::stretch_meadows(double factor) {
  for (Meadow& meadow : meadows) {
    for (MeadowClearing& clearing : meadow.clearings) {
      clearing.area = stretched_area(clearing.area, factor);
    }
  }
  forget_meadows(std::nullopt);
}

std::size_t Field::add_meadow(std::size_t type, Scatter scatter) {
  const PlantType& given = this->type(type);
  with_place("Field::add_meadow", [&] {
    check_scatter(*data_, scatter);
    check_meadow(given, scatter);
  });
  data_->meadows.push_back({type, std::move(scatter)});
  return meadow_count() - 1;
}

std::size_t Field::meadow_count() const { return data_->meadows.size(); }

void Field::erase_meadows(const Area& area, const PlantFilter& filter) {
  with_place("Field::erase_meadows", [&] {
    check_area(area);
    check_filter(*data_, filter);
  });
  for (Meadow& meadow : data_->meadows) {
    if (filter.type.value_or(meadow.type) != meadow.type) continue;
    meadow.add_clearing({area, filter.share, filter.seed});
  }
}

void Field::remove_meadow(std::size_t number) {
  if (number >= meadow_count()) {
    fail("Field::remove_meadow: meadow {} is past the last of {}", number, meadow_count());
  }
  data_->meadows.erase(data_->meadows.begin() + static_cast<std::ptrdiff_t>(number));
}

}  // namespace spinney
