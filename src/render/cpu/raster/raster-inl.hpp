// The steps that decide which triangle shows at each sample of a tile.

#if defined(SPINNEY_CPU_RASTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_RASTER_INL
#undef SPINNEY_CPU_RASTER_INL
#else
#define SPINNEY_CPU_RASTER_INL
#endif

#include "render/cpu/raster/assembler.hpp"
#include "render/cpu/raster/geometry-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

// Depth (depth.cpp).

void clear_visibility(Tile& tile);

/// Take depth from what the target keeps, and put it back.
void load_depth(Tile& tile);
void store_depth(const Tile& tile);

void write_shadow_depths(const Tile& tile);

/// Whether every sample in the rectangle already has something nearer.
[[nodiscard]] bool is_hidden(Tile& tile, const ScreenBounds& bounds);

/// Brings a block's entry in `Tile::farthest` up to date.
void refresh_farthest(Tile& tile, std::size_t block);

// Triangles. Those of an opaque program are written to the tile. Others only go through the depth
// test, into the tile's queue. All three functions give a sample the same coverage and the same
// depth: that of the farthest corner, plus the slopes times the way from it, but no nearer than any
// corner.

/// One triangle, a row of pixels at a time (raster.cpp).
void rasterize_triangle(Tile& tile, const ScreenTriangle& triangle, std::uint32_t id, Phase phase);

/// Likewise, but set up together from the first `count` lanes. `first_id` is the slot's, with
/// `numbers` added to it.
void rasterize_small(Tile& tile, const TriangleLanes& triangles, Int numbers, std::size_t count,
                     std::uint32_t first_id, Facing facing, Phase phase);

/// One triangle in each lane throughout (raster_tiny.cpp).
void rasterize_tiny(Tile& tile, const TriangleLanes& triangles, Int numbers, std::size_t count,
                    std::uint32_t first_id, Facing facing, Phase phase);

/// Writes the queued fragments whose alpha passes the cutoff (masks.cpp).
void flush_masked(Tile& tile);

// Whole phases (visibility.cpp and blend.cpp).

/// In the blended phase, it takes the surfaces among them as masked.
void rasterize_solid(Tile& tile, Phase phase);
void blend_translucent(Tile& tile);

[[nodiscard]] inline std::uint32_t with_side(std::uint32_t id, const ScreenTriangle& triangle) {
  return id | (triangle.is_back ? back_bit : 0);
}

/// A meshlet on the screen, less the triangles that cannot show in the tile.
struct OpenMeshlet {
  OpenMeshlet(Tile& tile, const Object& object, std::uint32_t index);

  /// Calls `draw` with each triangle on the screen that a primitive becomes, and its id.
  template <class Callable>
  void assemble(std::uint32_t number, const Callable& draw) const {
    assembler.assemble(triangles[number], [&](const ScreenTriangle& triangle) {
      draw(triangle, with_side(first_id + number, triangle));
    });
  }

  ScreenVertices& vertices;
  std::span<const MeshletTriangle> triangles;
  Assembler assembler;
  TrianglesBySize kept;
  std::uint32_t first_id = 0;  ///< Of its slot, which it has only if any triangle is left.
};

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
