#include "render/cpu/tile.hpp"

#include <tuple>

#include "core/fail.hpp"
#include "core/srgb.hpp"

namespace spinney::cpu {

Tile& Tile::made(std::unique_ptr<Tile>& tile) {
  if (!tile) tile = std::make_unique_for_overwrite<Tile>();
  return *tile;
}

bool Tile::begin(const Setup& pass_setup, std::size_t index, std::span<const Bins> all_bins) {
  setup = &pass_setup;
  const int left = static_cast<int>(index) % setup->tile_columns * tile_subpixels;
  const int top = static_cast<int>(index) / setup->tile_columns * tile_subpixels;
  rect =
      Rect{left, top, left + tile_subpixels - 1, top + tile_subpixels - 1}.within(setup->picture);

  for (std::vector<Entry>& list : entries) list.clear();
  for (const Bins& bins : all_bins) {
    bins.for_each_in(index, [&](const Item& item) {
      entries[item.phase].push_back({-item.bounds.nearest, &item, &bins});
    });
  }
  std::ranges::sort(entries[opaque_phase], {}, &Entry::order);
  std::ranges::sort(entries[masked_phase], {}, &Entry::order);
  std::ranges::sort(entries[blended_phase], {},
                    [](const Entry& entry) { return entry.item->draw; });
  const Target& target = setup->pass->target;
  blends = !entries[blended_phase].empty() || target.kept.loads_color || target.kept.stores ||
           setup->pass->has_transmission || !target.radiance.empty() ||
           !setup->pass->traced_pixels.empty();

  slots.assign(1, {});
  slot_buckets.assign(1, 0);
  bucket_programs.assign(1, 0);
  program_buckets.resize(setup->programs.size());
  queue.count = 0;
  queue.program = nullptr;
  lights.clear();
  for (const ViewLight& light : setup->lights) {
    if (!light.rect.within(rect).empty()) lights.push_back(&light);
  }
  return std::ranges::any_of(entries, [](const std::vector<Entry>& list) { return !list.empty(); });
}

std::uint32_t Tile::add_slot(const Object& object, std::uint32_t first_triangle,
                             std::uint32_t first_vertex) {
  if (slots.size() >> (32 - slot_shift) != 0) {
    fail(ErrorKind::limit, "more than 2^24 meshlets overlap in one tile of the picture");
  }
  // The two tables point at each other, so entries left by earlier tiles need no clearing.
  const std::uint32_t program = setup->draws[object.draw].program;
  std::uint32_t& bucket = program_buckets[program];
  if (bucket == 0 || bucket >= bucket_programs.size() || bucket_programs[bucket] != program) {
    bucket = static_cast<std::uint32_t>(bucket_programs.size());
    bucket_programs.push_back(program);
  }
  Vec3 tint(1);
  if (setup->programs[program].attributes.tint && setup->wants_tints()) {
    tint = object.plant != nullptr
               ? object.plant->color()
               : to_vector(setup->draws[object.draw].placement->block->colors[object.instance]);
  }
  slots.push_back({object, tint, first_triangle, first_vertex});
  slot_buckets.push_back(bucket);
  return static_cast<std::uint32_t>(slots.size() - 1) << slot_shift;
}

bool Tile::wins_tie(std::uint32_t id, std::uint32_t other) const {
  if (other == 0) return false;  // The far plane is not part of the view.
  const auto key = [&](std::uint32_t triangle) {
    const Slot& slot = slots[triangle >> slot_shift];
    return std::tuple(setup->draws[slot.object.draw].placement->rank, slot.object.instance,
                      source_triangle(triangle), triangle & back_bit);
  };
  return key(id) > key(other);
}

}  // namespace spinney::cpu
