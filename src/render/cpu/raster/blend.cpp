// Lays a tile's blended triangles over its samples, in the draw list's order.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/blend.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/raster-inl.hpp"
#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

void flush_blended(Tile& tile) {
  if (tile.queue.count == 0) return;
  const Fragments fragments = tile.queue.padded();
  tile.queue.count = 0;
  shade_into_samples(tile, tile.queue.program, fragments);
}

/// Blended placements are single instances, so they are binned as meshlets or triangles only.
void collect_triangles(Tile& tile, const Entry& entry) {
  const Item& item = *entry.item;
  const Object object = tile.setup->object(item.draw, item.instance);
  const CookedGeometry& geometry = *tile.setup->program_of(item.draw).geometry;
  if (item.kind == Item::Kind::triangle) {
    const BinnedTriangle& triangle = entry.bins->triangle(item.index);
    const std::uint32_t id =
        with_side(tile.add_slot(object, triangle.index, triangle.first_vertex), triangle.on_screen);
    tile.blended_triangles.push_back(
        {triangle.on_screen, id, geometry.source_triangles[triangle.index]});
    return;
  }
  const OpenMeshlet meshlet(tile, object, item.index);
  const std::uint32_t first_triangle = geometry.meshlets[item.index].first_triangle;
  for (const TriangleList* list : {&meshlet.kept.tiny, &meshlet.kept.small, &meshlet.kept.large}) {
    for (const std::uint32_t number : list->all()) {
      meshlet.assemble(number, [&](const ScreenTriangle& triangle, std::uint32_t id) {
        tile.blended_triangles.push_back(
            {triangle, id, geometry.source_triangles[first_triangle + number]});
      });
    }
  }
}

/// `entries` are all that one placement has in the tile.
void blend_placement(Tile& tile, std::span<const Entry> entries) {
  const Program& program = tile.setup->program_of(entries[0].item->draw);
  if (tile.queue.program != &program) flush_blended(tile);
  tile.queue.program = &program;

  tile.blended_triangles.clear();
  for (const Entry& entry : entries) {
    if (!is_hidden(tile, entry.item->bounds)) collect_triangles(tile, entry);
  }
  // Meshlets shuffle triangles, and authors order those of a blended mesh on purpose.
  std::ranges::sort(tile.blended_triangles, {}, &BlendedTriangle::source);
  for (const BlendedTriangle& triangle : tile.blended_triangles) {
    rasterize_triangle(tile, triangle.on_screen, triangle.id, blended_phase);
    if (tile.queue.count >= shading_run) flush_blended(tile);
  }
}

}  // namespace

void blend_translucent(Tile& tile) {
  for (std::span<const Entry> rest = tile.entries[blended_phase]; !rest.empty();) {
    std::size_t count = 1;
    while (count < rest.size() && rest[count].item->draw == rest[0].item->draw) ++count;
    blend_placement(tile, rest.first(count));
    rest = rest.subspan(count);
  }
  flush_blended(tile);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
