#include "render/cpu/tile.hpp"

#include <tuple>

#include "core/fail.hpp"
#include "core/srgb.hpp"

namespace spinney::cpu {

Tile& Tile::made(std::unique_ptr<Tile>& tile) {
  if (!tile) tile = std::make_unique_for_overwrite<Tile>();
  return *tile;
}

void Tile::collect_entries(std::size_t index, std::span<const Bins> all_bins) {
  for (std::vector<Entry>& list : entries) list.clear();
  std::uint32_t meshlets = 0;
  for (const Bins& bins : all_bins) {
    // A meshlet's triangles were binned one after another.
    const Item* last = nullptr;
    bins.for_each_in(index, [&](const Item& item) {
      if (item.kind == Item::Kind::triangle) {
        const auto key = [](const Item& one) {
          return std::tie(one.meshlet, one.draw, one.instance, one.plants);
        };
        if (last == nullptr || key(*last) != key(item)) ++meshlets;
        last = &item;
      }
      entries[item.phase].push_back({-item.bounds.nearest, meshlets, &item, &bins});
    });
  }
  binned_meshlet_ids.assign(meshlets + 1, 0);
  std::ranges::sort(entries[opaque_phase], {}, &Entry::order);
  std::ranges::sort(entries[masked_phase], {}, &Entry::order);
  std::ranges::sort(entries[blended_phase], {},
                    [](const Entry& entry) { return entry.item->draw; });
}

bool Tile::begin(const Setup& pass_setup, std::size_t index, std::span<const Bins> all_bins) {
  setup = &pass_setup;
  const int left = static_cast<int>(index) % setup->tile_columns * tile_subpixels;
  const int top = static_cast<int>(index) / setup->tile_columns * tile_subpixels;
  rect =
      Rect{left, top, left + tile_subpixels - 1, top + tile_subpixels - 1}.within(setup->picture);

  collect_entries(index, all_bins);
  const Target& target = setup->pass->target;
  blends = !entries[blended_phase].empty() || target.kept.loads_color || target.kept.stores ||
           setup->pass->has_transmission || !target.radiance.empty() ||
           !setup->pass->traced_pixels.empty();

  static constexpr MeshletTriangle no_triangle{};
  objects.assign(1, {});
  slots.assign(1, {.triangles = &no_triangle});
  if (buckets.empty()) buckets.emplace_back();
  bucket_count = 1;
  has_smooth_slots = false;
  program_buckets.resize(setup->programs.size());
  buckets[0].count = 0;
  tiny_triangles.count = small_triangles.count = waiting_meshlets = 0;
  queue.count = 0;
  queue.program = nullptr;
  lights.clear();
  for (const ViewLight& light : setup->lights) {
    if (!light.rect.within(rect).empty()) lights.push_back(&light);
  }
  return std::ranges::any_of(entries, [](const std::vector<Entry>& list) { return !list.empty(); });
}

std::uint32_t Tile::bucket_of(std::uint32_t program) {
  // The two tables point at each other, so entries left by earlier tiles need no clearing.
  std::uint32_t& bucket = program_buckets[program];
  if (bucket == 0 || bucket >= bucket_count || buckets[bucket].program != program) {
    if (bucket_count == buckets.size()) buckets.emplace_back();
    bucket = static_cast<std::uint32_t>(bucket_count++);
    buckets[bucket].program = program;
    buckets[bucket].count = 0;
  }
  return bucket;
}

void Tile::add_object(const Object& object) {
  TileObject& added = objects.emplace_back();
  static_cast<Object&>(added) = object;
  if (!setup->program_of(object.draw).attributes.tint || !setup->wants_tints()) return;
  added.tint = {
      object.plant != nullptr
          ? object.plant->color()
          : to_vector(setup->draws[object.draw].placement->block->colors[object.instance]),
      1};
}

std::uint32_t Tile::add_slot(const Object& object, std::uint32_t meshlet) {
  if (slots.size() >> (32 - slot_shift) != 0) {
    fail(ErrorKind::limit, "more than 2^24 meshlets overlap in one tile of the picture");
  }
  const Object& last = objects.back();
  if (objects.size() == 1 || last.draw != object.draw || last.instance != object.instance ||
      last.plant != object.plant) {
    add_object(object);
  }
  const std::uint32_t program = setup->draws[object.draw].program;
  const CookedGeometry& geometry = *setup->programs[program].geometry;
  const Meshlet& source = geometry.meshlets[meshlet];
  // In place, since a copy would wait for the stores that made it.
  Slot& slot = slots.emplace_back();
  slot.triangles = &geometry.meshlet_triangles[source.first_triangle];
  slot.vertices = &geometry.meshlet_vertices[source.first_vertex];
  slot.object = static_cast<std::uint32_t>(objects.size() - 1);
  slot.bucket = bucket_of(program);
  slot.first_triangle = source.first_triangle;
  constexpr float max_smooth_sine = 0.25f;  // Of the angle from its mean normal to any triangle's.
  slot.is_smooth = source.cone_cutoff <= max_smooth_sine && !geometry.has_zero_normals;
  has_smooth_slots |= slot.is_smooth;
  return static_cast<std::uint32_t>(slots.size() - 1) << slot_shift;
}

std::uint32_t Tile::id_of(const Entry& entry) {
  std::uint32_t& first_id = binned_meshlet_ids[entry.meshlet];
  if (first_id == 0) first_id = add_slot(object_of(*entry.item), entry.item->meshlet);
  const BinnedTriangle& triangle = entry.bins->triangle(entry.item->index);
  return with_side(first_id + triangle.number, triangle.on_screen);
}

bool Tile::wins_tie(std::uint32_t id, std::uint32_t other) const {
  if (other == 0) return false;  // The far plane is not part of the view.
  const auto key = [&](std::uint32_t triangle) {
    const Object& object = object_of(triangle);
    return std::tuple(setup->draws[object.draw].placement->rank, object.instance,
                      source_triangle(triangle), triangle & back_bit);
  };
  return key(id) > key(other);
}

}  // namespace spinney::cpu
