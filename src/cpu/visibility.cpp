// Opens a tile's opaque and masked items, near to far, as long as they are not hidden.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/visibility.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include <numeric>
#include "cpu/plants.hpp"
#include "cpu/raster-inl.hpp"
#include "cpu/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Takes from the queued fragments the samples that their objects have dissolved from.
void dissolve(Tile& tile) {
  FragmentQueue& queue = tile.queue;
  const Rect pixels = tile.pixels();
  for (std::size_t i = 0; i < queue.count; ++i) {
    const Dissolve kept = tile.slots[queue.ids[i] >> slot_shift].object.dissolve;
    std::uint32_t& place = queue.places[i];
    const std::uint32_t x =
        static_cast<std::uint32_t>(pixels.left) + ((place >> 3 & 56) | (place & 7));
    const std::uint32_t y =
        static_cast<std::uint32_t>(pixels.top) + ((place >> 6 & 56) | (place >> 3 & 7));
    for (std::uint32_t sample = 0; sample < tile.setup->samples.size(); ++sample) {
      const std::uint32_t dither = dither_at(x, y, sample);
      place &=
          ~(std::uint32_t{dither < kept.from || dither >= kept.to} << (coverage_shift + sample));
    }
  }
}

/// Writes the queued fragments whose alpha passes the cutoff.
void flush_masked(Tile& tile) {
  FragmentQueue& queue = tile.queue;
  if (queue.count == 0) return;
  if (queue.dissolves) dissolve(tile);
  const Fragments fragments = queue.padded();
  const bool is_masked = queue.program->phase == masked_phase;
  tile.costs.counters[alpha_tests] += is_masked ? fragments.count : 0;
  queue.count = 0;
  const std::size_t samples = tile.setup->samples.size();
  std::uint64_t blocks = 0;
  for (std::size_t first = 0; first < fragments.count; first += shading_run) {
    const Fragments run = fragments.part(first, shading_run);
    for (std::uint64_t passed = is_masked ? test_alpha(tile, *queue.program, run)
                                          : ~std::uint64_t{0} >> (shading_run - run.count);
         passed != 0; passed &= passed - 1) {
      const std::size_t i = first + static_cast<std::size_t>(std::countr_zero(passed));
      const std::size_t pixel = queue.places[i] & pixel_mask;
      for (std::size_t sample = 0; sample < samples; ++sample) {
        if (covers(queue.places[i], sample)) {
          tile.write_sample(sample * plane_stride + pixel, queue.depths[sample][i], queue.ids[i]);
        }
      }
      blocks |= std::uint64_t{1} << (pixel / block_pixels);
    }
  }
  tile.stale_blocks |= blocks;
}

void flush_if_full(Tile& tile) {
  if (tile.queue.count >= shading_run) flush_masked(tile);
}

/// Readies the queue for the object's fragments, and returns their phase.
Phase take_up(Tile& tile, const Object& object) {
  FragmentQueue& queue = tile.queue;
  const Phase phase = tile.setup->phase_of(object);
  const Program& program = tile.setup->program_of(object.draw);
  if (phase == opaque_phase) return phase;
  if (queue.program != &program) flush_masked(tile);
  queue.dissolves = object.dissolve.is_partial() || (queue.dissolves && queue.count > 0);
  queue.program = &program;
  return phase;
}

void draw_meshlet(Tile& tile, const Object& object, std::uint32_t index) {
  const Phase phase = take_up(tile, object);
  const OpenMeshlet meshlet(tile, object, index);
  tile.costs.counters[rasterized_triangles] += meshlet.tiny.count;
  for (std::size_t first = 0; first < meshlet.tiny.count; first += lanes) {
    const std::uint32_t* numbers = &meshlet.tiny.numbers[first];
    const TriangleLanes triangles = load_triangles(meshlet.vertices, [&](std::size_t lane) {
      return meshlet.triangles[numbers[lane]].data();
    });
    rasterize_tiny(tile, triangles, load(numbers), hn::FirstN(ints, meshlet.tiny.count - first),
                   meshlet.first_id, meshlet.assembler.facing(), phase);
    flush_if_full(tile);
  }
  for (const std::uint32_t number : meshlet.larger.all()) {
    meshlet.assemble(number, [&](const ScreenTriangle& triangle, std::uint32_t id) {
      rasterize_triangle(tile, triangle, id, phase);
      flush_if_full(tile);
    });
  }
}

std::span<const Survivor> nearest_first(Survivors& survivors) {
  // An insertion sort, since there are at most eight.
  const std::span<Survivor> all = survivors.all();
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
  Survivors survivors;
  for (std::uint32_t first = meshlets.first; first < end; first += cull_width) {
    culler.cull(first, end, tile.rect, survivors);
    for (const Survivor& meshlet : nearest_first(survivors)) {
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

void draw_plants(Tile& tile, std::uint32_t block, const PlantGroup& group, std::uint32_t number) {
  Survivors survivors;
  cull_children(*tile.setup, block, group, tile.rect, survivors);
  if (group.holds_plants) tile.costs.counters[tested_instances] += cull_width;
  for (const Survivor& child : nearest_first(survivors)) {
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
  Survivors survivors;
  cull_children(*tile.setup, draw, level, group, tile.rect, survivors);
  if (level == 0) tile.costs.counters[tested_instances] += cull_width;
  for (const Survivor& child : nearest_first(survivors)) {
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
                         with_side(tile.add_slot(owner, triangle.index), triangle.on_screen),
                         phase);
      flush_if_full(tile);
    }
  }
}

}  // namespace

OpenMeshlet::OpenMeshlet(Tile& tile, const Object& object, std::uint32_t index)
    : vertices(tile.vertices), assembler(*tile.setup, object, vertices, nullptr) {
  const CookedGeometry& geometry = *tile.setup->program_of(object.draw).geometry;
  const Meshlet& meshlet = geometry.meshlets[index];
  triangles = geometry.meshlet_triangles.subspan(meshlet.first_triangle, meshlet.triangle_count);
  transform_meshlet(tile.setup->lens, object, geometry, meshlet, vertices, nullptr);
  ++tile.costs.counters[transformed_meshlets];
  if (tile.setup->program_of(object.draw).stroke_radius == 0) {
    cull_triangles(*tile.setup, triangles, vertices, assembler.facing(), tile.rect, tiny, larger);
  } else {
    tiny.count = 0;
    larger.count = triangles.size();
    std::iota(larger.numbers.begin(), larger.numbers.end(), 0u);
  }
  if (tiny.count + larger.count > 0) first_id = tile.add_slot(object, meshlet.first_triangle);
}

void rasterize_solid(Tile& tile, Phase phase) {
  for (const Entry& entry : tile.entries[phase]) {
    if (!is_hidden(tile, entry.item->bounds)) draw_item(tile, *entry.item, *entry.bins);
  }
  flush_masked(tile);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
