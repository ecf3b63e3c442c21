// Opens a tile's opaque and masked items, near to far, as long as they are not hidden.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/visibility.cpp"
#include <hwy/foreach_target.h>

#include <hwy/cache_control.h>
#include <numeric>
#include "render/cpu/raster/plants.hpp"
#include "render/cpu/raster/points.hpp"
#include "render/cpu/raster/raster-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Readies the queue for the object's fragments, and returns their phase.
Phase take_up(Tile& tile, const Object& object) {
  FragmentQueue& queue = tile.queue;
  const Phase phase = tile.setup->phase_of(object);
  const Program& program = tile.setup->program_of(object.draw);
  if (phase == opaque_phase) return phase;
  if (queue.program != &program) flush_masked(tile);
  queue.dissolves = object.dissolve.is_partial() || (queue.dissolves && queue.count > 0);
  queue.program = &program;
  return masked_phase;
}

void draw_meshlet(Tile& tile, const Object& object, std::uint32_t index) {
  const Phase phase = take_up(tile, object);
  const OpenMeshlet meshlet(tile, object, index);
  if (const Program& program = tile.setup->program_of(object.draw);
      phase == opaque_phase && has_small_points(program)) {
    rasterize_points(tile, meshlet.triangles, meshlet.vertices, program.stroke_radius,
                     meshlet.first_id);
    return;
  }
  const auto draw_in_lanes = [&](const TriangleList& list, const auto& rasterize) HWY_ATTR {
    tile.costs.counters[rasterized_triangles] += list.count;
    for (std::size_t first = 0; first < list.count; first += lanes) {
      const std::uint32_t* numbers = &list.numbers[first];
      const TriangleLanes triangles = load_triangles(meshlet.vertices, [&](std::size_t lane) {
        return meshlet.triangles[numbers[lane]].data();
      });
      rasterize(tile, triangles, load(numbers), std::min(lanes, list.count - first),
                meshlet.first_id, meshlet.assembler.facing(), phase);
    }
  };
  draw_in_lanes(meshlet.kept.tiny, rasterize_tiny);
  draw_in_lanes(meshlet.kept.small, rasterize_small);
  for (const std::uint32_t number : meshlet.kept.large.all()) {
    meshlet.assemble(number, [&](const ScreenTriangle& triangle, std::uint32_t id) {
      rasterize_triangle(tile, triangle, id, phase);
    });
  }
}

std::span<const CullResult> nearest_first(CullResults& survivors) {
  // An insertion sort, since there are at most eight.
  const std::span<CullResult> all = survivors.all();
  for (std::size_t i = 1; i < all.size(); ++i) {
    for (std::size_t j = i; j > 0 && all[j].bounds.nearest > all[j - 1].bounds.nearest; --j) {
      std::swap(all[j], all[j - 1]);
    }
  }
  return all;
}

void draw_object(Tile& tile, const Object& object, MeshletRange meshlets) {
  const MeshletCuller culler(*tile.setup, object);
  const std::uint32_t end = meshlets.first + meshlets.count;
  CullResults survivors;
  for (std::uint32_t first = meshlets.first; first < end; first += cull_width) {
    culler.cull(first, end, tile.rect, survivors);
    for (const CullResult& meshlet : nearest_first(survivors)) {
      if (!is_hidden(tile, meshlet.bounds)) draw_meshlet(tile, object, meshlet.index);
    }
  }
}

void draw_instance(Tile& tile, std::uint32_t draw, std::uint32_t instance) {
  draw_object(tile, tile.setup->object(draw, instance), tile.setup->program_of(draw).meshlets);
}

void draw_plant(Tile& tile, std::uint32_t block, const PackedPlant& plant, std::uint32_t number) {
  for_each_plant_part(
      *tile.setup, block, plant, number, [&](const Object& object, MeshletRange meshlets) {
        if (meshlets.count == 1) {
          draw_meshlet(tile, object, meshlets.first);  // The plant's own bounds have just passed.
        } else {
          draw_object(tile, object, meshlets);
        }
      });
}

/// A world's plants are far too many for the cache.
void prefetch_children(const PlantGroup& group) {
  static_assert(sizeof(PlantGroup) == sizeof(PackedPlant));
  for (std::size_t offset = 0; offset < group.child_count * sizeof(PlantGroup); offset += 64) {
    hwy::Prefetch(static_cast<const char*>(group.first_child) + offset);
  }
}

void draw_plants(Tile& tile, std::uint32_t block, const PlantGroup& group, std::uint32_t number) {
  CullResults survivors;
  cull_children(*tile.setup, block, group, tile.rect, survivors);
  if (group.holds_plants) {
    tile.costs.counters[tested_instances] += cull_width;
  } else {
    for (const CullResult& child : survivors.all()) prefetch_children(group.groups()[child.index]);
  }
  for (const CullResult& child : nearest_first(survivors)) {
    if (is_hidden(tile, child.bounds)) continue;
    if (group.holds_plants) {
      draw_plant(tile, block, group.plants()[child.index], number + child.index);
    } else {
      draw_plants(tile, block, group.groups()[child.index],
                  number + group.groups()[child.index].first_number);
    }
  }
}

void draw_group(Tile& tile, std::uint32_t draw, std::uint32_t level, std::uint32_t group) {
  CullResults survivors;
  cull_children(*tile.setup, draw, level, group, tile.rect, survivors);
  if (level == 0) tile.costs.counters[tested_instances] += cull_width;
  for (const CullResult& child : nearest_first(survivors)) {
    if (is_hidden(tile, child.bounds)) continue;
    if (level == 0) {
      draw_instance(tile, draw, child.index);
    } else {
      draw_group(tile, draw, level - 1, child.index);
    }
  }
}

void draw_item(Tile& tile, const Item& item, const Bins& bins) {
  const auto object = [&] {
    return item.plants != nullptr ? *static_cast<const Object*>(item.plants)
                                  : tile.setup->object(item.draw, item.instance);
  };
  switch (item.kind) {
    case Item::Kind::group: draw_group(tile, item.draw, item.level, item.index); break;
    case Item::Kind::instance: draw_instance(tile, item.draw, item.instance); break;
    case Item::Kind::plant_group:
      draw_plants(tile, item.draw, *static_cast<const PlantGroup*>(item.plants), item.instance);
      break;
    case Item::Kind::plant:
      draw_plant(tile, item.draw, *static_cast<const PackedPlant*>(item.plants), item.instance);
      break;
    case Item::Kind::meshlet: draw_meshlet(tile, object(), item.index); break;
    case Item::Kind::triangle: {
      const BinnedTriangle& triangle = bins.triangle(item.index);
      const Object owner = object();
      const Phase phase = take_up(tile, owner);
      rasterize_triangle(tile, triangle.on_screen,
                         with_side(tile.add_slot(owner, triangle.index, triangle.first_vertex),
                                   triangle.on_screen),
                         phase);
    }
  }
}

}  // namespace

OpenMeshlet::OpenMeshlet(Tile& tile, const Object& object, std::uint32_t index)
    : vertices(tile.vertices), assembler(*tile.setup, object, vertices, nullptr) {
  const CookedGeometry& geometry = *tile.setup->program_of(object.draw).geometry;
  const Meshlet& meshlet = geometry.meshlets[index];
  triangles = geometry.meshlet_triangles.subspan(meshlet.first_triangle, meshlet.triangle_count);
  transform_meshlet(tile.setup->projection, object, geometry, meshlet, vertices, nullptr);
  ++tile.costs.counters[transformed_meshlets];
  if (tile.setup->program_of(object.draw).stroke_radius == 0) {
    cull_triangles(*tile.setup, triangles, vertices, assembler.facing(), tile.rect, kept);
  } else {
    kept.tiny.count = kept.small.count = 0;
    kept.large.count = triangles.size();
    std::iota(kept.large.numbers.begin(), kept.large.numbers.end(), 0u);
  }
  if (kept.tiny.count + kept.small.count + kept.large.count > 0) {
    first_id = tile.add_slot(object, meshlet.first_triangle, meshlet.first_vertex);
  }
}

void rasterize_solid(Tile& tile, Phase phase) {
  for (const Entry& entry : tile.entries[phase]) {
    if (phase == blended_phase && !tile.setup->program_of(entry.item->draw).is_surface) continue;
    if (!is_hidden(tile, entry.item->bounds)) draw_item(tile, *entry.item, *entry.bins);
  }
  flush_masked(tile);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
