// Walks down from groups to instances, meshlets and triangles, and stops at the first that is small
// on the screen.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/bin.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/assembler.hpp"
#include "render/cpu/raster/geometry-inl.hpp"
#include "render/cpu/raster/plants.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

// Each tile that an item touches opens it again. For a meshlet that means transforming it again,
// and for a group only testing eight bounds.
constexpr int largest_instance = 64 * subpixels;
// Most of a wood is hidden, which only tiles can tell.
constexpr int largest_plant = 384 * subpixels;
constexpr int largest_group = 128 * subpixels;

bool is_small(const CullResult& survivor, int largest) {
  return !survivor.needs_clipping && survivor.bounds.rect.longer_side() <= largest;
}

/// Binning one triangle costs about as much as opening a whole meshlet in one more tile.
bool is_cheaper_whole(const CullResult& survivor, const Meshlet& meshlet) {
  const Rect& rect = survivor.bounds.rect;
  const int tiles = (rect.right / tile_subpixels - rect.left / tile_subpixels + 1) *
                    (rect.bottom / tile_subpixels - rect.top / tile_subpixels + 1);
  return !survivor.needs_clipping && tiles <= 4 + static_cast<int>(meshlet.triangle_count) / 2;
}

void bin_triangles(const Setup& setup, const Object& object, std::uint32_t meshlet_index,
                   Bins& bins) {
  const CookedGeometry& geometry = *setup.program_of(object.draw).geometry;
  const Meshlet& meshlet = geometry.meshlets[meshlet_index];
  ScreenMeshlet on_screen;
  ViewVertices in_view;
  transform_meshlet(setup.projection, object, geometry, meshlet, on_screen, &in_view);
  ++bins.costs.counters[transformed_meshlets];

  const Assembler assembler(setup, object, on_screen.rows, &in_view);
  for (std::uint32_t number = 0; number < meshlet.triangle_count; ++number) {
    assembler.assemble(geometry.meshlet_triangles[meshlet.first_triangle + number],
                       [&](const ScreenTriangle& triangle) {
                         bins.add(object, meshlet_index, {triangle, number});
                       });
  }
}

void bin_meshlets(const Setup& setup, const Object& object, MeshletRange range, Bins& bins) {
  const CookedGeometry& geometry = *setup.program_of(object.draw).geometry;
  const MeshletCuller culler(setup, object);
  CullResults survivors;
  for (std::uint32_t first = range.first; first < range.first + range.count; first += cull_width) {
    culler.cull(first, range.first + range.count, setup.picture, survivors);
    for (const CullResult& meshlet : survivors.all()) {
      if (is_cheaper_whole(meshlet, geometry.meshlets[meshlet.index])) {
        bins.add(bins.item_for(Item::Kind::meshlet, object, meshlet.index, meshlet.bounds));
      } else {
        bin_triangles(setup, object, meshlet.index, bins);
      }
    }
  }
}

void bin_children(const Setup& setup, std::uint32_t draw, std::uint32_t level, std::uint32_t group,
                  Bins& bins) {
  CullResults survivors;
  cull_children(setup, draw, level, group, setup.picture, survivors);
  const Phase phase = setup.program_of(draw).phase;
  if (level == 0) bins.costs.counters[tested_instances] += cull_width;
  for (const CullResult& child : survivors.all()) {
    if (level > 0 && is_small(child, largest_group)) {
      bins.add({Item::Kind::group, static_cast<std::uint8_t>(level - 1), phase, draw, 0,
                child.index, child.bounds});
    } else if (level > 0) {
      bin_children(setup, draw, level - 1, child.index, bins);
    } else if (is_small(child, largest_instance)) {
      bins.add({Item::Kind::instance, 0, phase, draw, child.index, 0, child.bounds});
    } else {
      bin_meshlets(setup, setup.object(draw, child.index), setup.program_of(draw).meshlets, bins);
    }
  }
}

/// Plants that are not opened yet may hold anything. They go with what is opaque, since they hide
/// much of it.
void bin_plants(const Setup& setup, std::uint32_t block, const PlantGroup& group,
                std::uint32_t number, Bins& bins) {
  CullResults survivors;
  cull_children(setup, block, group, setup.picture, survivors);
  if (group.holds_plants) bins.costs.counters[tested_instances] += cull_width;
  for (const CullResult& child : survivors.all()) {
    if (!group.holds_plants) {
      const PlantGroup& inner = group.groups()[child.index];
      if (is_small(child, largest_group)) {
        bins.add({Item::Kind::plant_group, 0, opaque_phase, block, number + inner.first_number, 0,
                  child.bounds, 0, &inner});
      } else {
        bin_plants(setup, block, inner, number + inner.first_number, bins);
      }
    } else if (const PackedPlant& plant = group.plants()[child.index];
               is_small(child, largest_plant)) {
      bins.add({Item::Kind::plant, 0, opaque_phase, block, number + child.index, 0, child.bounds, 0,
                &plant});
    } else {
      for_each_plant_part(setup, block, plant, number + child.index,
                          [&](const Object& object, MeshletRange meshlets) {
                            bin_meshlets(setup, bins.keep(object), meshlets, bins);
                          });
    }
  }
}

}  // namespace

void run_bin_job(const Setup& setup, const BinJob& job, Bins& bins) {
  const auto object_of = [&](std::uint32_t draw) {
    return setup.object(draw, setup.draws[draw].placement->instance);
  };
  switch (job.kind) {
    case BinJob::Kind::whole_draws:
      for (std::uint32_t draw = job.draw; draw < job.draw + job.count; ++draw) {
        bin_meshlets(setup, object_of(draw), setup.program_of(draw).meshlets, bins);
      }
      break;
    case BinJob::Kind::meshlets:
      bin_meshlets(setup, object_of(job.draw), {job.first, job.count}, bins);
      break;
    case BinJob::Kind::group: bin_children(setup, job.draw, job.level, job.first, bins); break;
    case BinJob::Kind::plants: bin_plants(setup, job.draw, *job.plants, job.first, bins); break;
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
