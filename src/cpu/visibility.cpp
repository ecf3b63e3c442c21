// Opens a tile's opaque and masked items, near to far, as long as they are not hidden.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/visibility.cpp"
#include <hwy/foreach_target.h>

#include <bit>
#include <numeric>
#include "cpu/raster-inl.hpp"
#include "cpu/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Writes the queued fragments whose alpha passes the cutoff.
void flush_masked(Tile& tile) {
  FragmentQueue& queue = tile.queue;
  if (queue.count == 0) return;
  const Fragments fragments = queue.padded();
  tile.counters[alpha_tests] += fragments.count;
  queue.count = 0;
  const std::size_t samples = tile.setup->samples.size();
  std::uint64_t blocks = 0;
  for (std::size_t first = 0; first < fragments.count; first += shading_run) {
    for (std::uint64_t passed =
             test_alpha(tile, *queue.program, fragments.part(first, shading_run));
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

void draw_meshlet(Tile& tile, const Object& object, std::uint32_t index, Phase phase) {
  const OpenMeshlet meshlet(tile, object, index);
  tile.counters[rasterized_triangles] += meshlet.tiny.count;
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

void draw_instance(Tile& tile, std::uint32_t draw, std::uint32_t instance) {
  const Program& program = tile.setup->program_of(draw);
  const Object object = tile.setup->object(draw, instance);
  const MeshletCuller culler(*tile.setup, object);
  const std::uint32_t end = program.meshlets.first + program.meshlets.count;
  Survivors survivors;
  for (std::uint32_t first = program.meshlets.first; first < end; first += cull_width) {
    culler.cull(first, end, tile.rect, survivors);
    for (const Survivor& meshlet : nearest_first(survivors)) {
      if (!is_hidden(tile, meshlet.bounds)) {
        draw_meshlet(tile, object, meshlet.index, program.phase);
      }
    }
  }
}

void draw_group(Tile& tile, std::uint32_t draw, std::uint32_t level, std::uint32_t group) {
  Survivors survivors;
  cull_children(*tile.setup, draw, level, group, tile.rect, survivors);
  if (level == 0) tile.counters[tested_instances] += cull_width;
  for (const Survivor& child : nearest_first(survivors)) {
    if (is_hidden(tile, child.bounds)) continue;
    if (level == 0) {
      draw_instance(tile, draw, child.index);
    } else {
      draw_group(tile, draw, level - 1, child.index);
    }
  }
}

void draw_item(Tile& tile, const Item& item, const Bins& bins, Phase phase) {
  switch (item.kind) {
    case Item::Kind::group: draw_group(tile, item.draw, item.level, item.index); break;
    case Item::Kind::instance: draw_instance(tile, item.draw, item.instance); break;
    case Item::Kind::meshlet:
      draw_meshlet(tile, tile.setup->object(item.draw, item.instance), item.index, phase);
      break;
    case Item::Kind::triangle: {
      const BinnedTriangle& triangle = bins.triangle(item.index);
      const std::uint32_t id =
          tile.add_slot(tile.setup->object(item.draw, item.instance), triangle.index);
      rasterize_triangle(tile, triangle.on_screen, with_side(id, triangle.on_screen), phase);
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
  ++tile.counters[transformed_meshlets];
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
    const Program& program = tile.setup->program_of(entry.item->draw);
    if (tile.queue.program != &program) flush_masked(tile);
    tile.queue.program = &program;
    if (!is_hidden(tile, entry.item->bounds)) draw_item(tile, *entry.item, *entry.bins, phase);
  }
  flush_masked(tile);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
