// Fills vectors with the triangles of several meshlets. A distant meshlet has only a few that cover
// a sample.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/raster/triangle_queue.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/raster/raster-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

using Rasterize = void (*)(Tile&, const TriangleLanes&, Int ids, std::size_t count, Phase);

/// Until they are drawn, waiting triangles hide nothing.
constexpr std::size_t max_waiting_meshlets = 8;

HWY_INLINE void put(const TriangleLanes& triangles, Int ids, std::size_t place,
                    TriangleQueue& queue) {
  for (std::size_t corner = 0; corner < 3; ++corner) {
    store(triangles.x[corner], &queue.x[corner][place]);
    store(triangles.y[corner], &queue.y[corner][place]);
    store(triangles.depth[corner], &queue.depth[corner][place]);
  }
  store(ids, &queue.ids[place]);
}

HWY_INLINE TriangleLanes triangles_at(const TriangleQueue& queue, std::size_t place) {
  TriangleLanes triangles;
  for (std::size_t corner = 0; corner < 3; ++corner) {
    triangles.x[corner] = load(&queue.x[corner][place]);
    triangles.y[corner] = load(&queue.y[corner][place]);
    triangles.depth[corner] = load(&queue.depth[corner][place]);
  }
  return triangles;
}

/// Draws up to a vector from the front.
HWY_INLINE void draw_queued(Tile& tile, TriangleQueue& queue, Rasterize rasterize) {
  const std::size_t count = std::min(queue.count, lanes);
  rasterize(tile, triangles_at(queue, 0), load(queue.ids.data()), count, opaque_phase);
  put(triangles_at(queue, lanes), load(&queue.ids[lanes]), 0, queue);
  queue.count -= count;
}

HWY_INLINE void draw_list(Tile& tile, const TriangleList& list, std::uint32_t first_id, Phase phase,
                          TriangleQueue& queue, Rasterize rasterize) {
  tile.costs.counters[rasterized_triangles] += list.count;
  for (std::size_t first = 0; first < list.count; first += lanes) {
    const std::size_t count = std::min(lanes, list.count - first);
    const TriangleLanes triangles = load_triangles(tile.vertices, &list.words[first]);
    const Int ids = splat(first_id) | (hn::ShiftRight<24>(load(&list.words[first])) & splat(255));
    if (count == lanes || phase != opaque_phase) {
      rasterize(tile, triangles, ids, count, phase);
      continue;
    }
    put(triangles, ids, queue.count, queue);
    queue.count += count;
    if (queue.count >= lanes) draw_queued(tile, queue, rasterize);
  }
}

}  // namespace

void rasterize_in_lanes(Tile& tile, const TrianglesBySize& kept, std::uint32_t first_id,
                        Phase phase) {
  draw_list(tile, kept.small, first_id, phase, tile.small_triangles, rasterize_small);
  draw_list(tile, kept.tiny, first_id, phase, tile.tiny_triangles, rasterize_tiny);
  if (++tile.waiting_meshlets >= max_waiting_meshlets) {
    flush_triangles(tile);
  } else if (kept.hides_much && tile.small_triangles.count > 0) {
    draw_queued(tile, tile.small_triangles, rasterize_small);
  }
}

void flush_triangles(Tile& tile) {
  if (tile.small_triangles.count > 0) draw_queued(tile, tile.small_triangles, rasterize_small);
  if (tile.tiny_triangles.count > 0) draw_queued(tile, tile.tiny_triangles, rasterize_tiny);
  tile.waiting_meshlets = 0;
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
