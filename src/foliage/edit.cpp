#include "core/affine.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "foliage/field_data.hpp"

namespace spinney {

PackedPlant pack(const Plant& plant, const DVec3& origin) {
  const glm::ivec3 color =
      glm::min(to_vector(plant.color) * plant_color_one + 0.5f, float{UINT16_MAX});
  const auto narrow = [](auto value) { return static_cast<std::uint16_t>(value); };
  return {plant.transform.translation - origin,
          narrow(plant.type),
          narrow(color.r),
          unit_xyzw(plant.transform.rotation),
          plant.transform.scale,
          narrow(color.g),
          narrow(color.b)};
}

Plant unpack(const PackedPlant& plant, const DVec3& origin) {
  return {plant.type,
          {origin + DVec3(plant.position), plant.turn(), plant.scale},
          to_color(plant.color())};
}

Region& Edit::region(Square square) {
  RegionSlot& slot = field_.regions[square];
  if (!slot.region) slot.region = std::make_unique<Region>(field_.layout.region_size);
  slot.file.reset();
  regions_.insert(square);
  return *slot.region;
}

std::vector<PackedPlant>& Edit::plants_of(Square cell) {
  const auto [entry, is_new] = cells_.try_emplace(cell);
  if (is_new) {
    note_change(cell);
    entry->second = &region(field_.region_of(cell)).cell_at(cell);
    std::vector<std::uint32_t>& counts = field_.regions.at(field_.region_of(cell)).summary.plants;
    counts.resize(field_.types.size());
    for (const PackedPlant& plant : entry->second->plants) --counts[plant.type];
  }
  return entry->second->plants;
}

void Edit::put_paint(Square cell, PaintTile tile) {
  note_change(cell);
  tile.square = cell.within(field_.layout.region_size);
  region(field_.region_of(cell)).paint.put(std::move(tile));
}

void Edit::note_change(Square cell) {
  const Rectangle area = cell.area(field_.cell_width());
  changed_ = {glm::min(changed_.min, area.min), glm::max(changed_.max, area.max)};
}

void Edit::finish() {
  field_.forget_dependent_meadows(changed_);
  std::vector<Cell*> changed;
  for (const auto& [square, cell] : cells_) {
    std::vector<std::uint32_t>& counts = field_.regions.at(field_.region_of(square)).summary.plants;
    for (const PackedPlant& plant : cell->plants) ++counts[plant.type];
    changed.push_back(cell);
  }
  parallel_for_in_chunks(changed.size(), 8, [&](std::size_t i) {
    changed[i]->sort();
    changed[i]->is_modified = true;
    changed[i]->fit(field_.reaches);
  });
  for (const Square square : regions_) {
    RegionSlot& slot = field_.regions.at(square);
    slot.region->rebuild_tree();
    slot.region->summarize(field_.spacing(), slot.summary);
  }
}

}  // namespace spinney
