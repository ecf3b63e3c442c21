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
  const auto add = [&](const ScreenTriangle& triangle, std::uint32_t id) {
    tile.blended_triangles.push_back({triangle, id, tile.source_triangle(id)});
  };
  if (item.kind == Item::Kind::triangle) {
    add(entry.bins->triangle(item.index).on_screen, tile.id_of(entry));
    return;
  }
  const OpenMeshlet meshlet(tile, tile.object_of(item), item.index);
  for (const TriangleList* list : {&meshlet.kept.tiny, &meshlet.kept.small, &meshlet.kept.large}) {
    for (const std::uint32_t word : list->all()) {
      meshlet.assemble(TriangleList::number_of(word), add);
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
