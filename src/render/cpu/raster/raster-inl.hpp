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
// depth. At a pixel's first sample, that is the farthest corner's plus the slopes times the way
// from it. The others add the slopes times their way from the first. None is nearer than any
// corner.

/// One triangle of any size (raster.cpp).
void rasterize_triangle(Tile& tile, const ScreenTriangle& triangle, std::uint32_t id, Phase phase);

/// The first `count` lanes, set up together and drawn a vector of pixels at a time
/// (raster_small.cpp).
void rasterize_small(Tile& tile, const TriangleLanes& triangles, Int ids, std::size_t count,
                     Phase phase);

/// One triangle in each lane throughout (raster_tiny.cpp).
void rasterize_tiny(Tile& tile, const TriangleLanes& triangles, Int ids, std::size_t count,
                    Phase phase);

/// Draws the open meshlet's tiny and small triangles (triangle_queue.cpp). Opaque ones that do not
/// fill a vector wait for those of the next meshlets.
void rasterize_in_lanes(Tile& tile, const TrianglesBySize& kept, std::uint32_t first_id,
                        Phase phase);
void flush_triangles(Tile& tile);

/// Half the side of the largest point for `rasterize_points`.
inline constexpr std::int32_t max_small_point_radius = 3 * subpixels;

[[nodiscard]] inline bool has_small_points(const Program& program) {
  return program.stroke_radius != 0 && program.stroke_radius <= max_small_point_radius &&
         program.geometry->topology == Topology::points;
}

/// Those of the open meshlet, which are opaque (points.cpp).
void rasterize_points(Tile& tile, std::span<const MeshletTriangle> points, std::int32_t radius,
                      std::uint32_t first_id);

/// Writes the queued fragments whose alpha passes the cutoff (masks.cpp).
void flush_masked(Tile& tile);

// Whole phases (visibility.cpp and blend.cpp).

/// In the blended phase, it takes the surfaces among them as masked.
void rasterize_solid(Tile& tile, Phase phase);
void blend_translucent(Tile& tile);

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

  std::span<const MeshletTriangle> triangles;
  Assembler assembler;
  TrianglesBySize kept;
  std::uint32_t first_id = 0;  ///< Of its slot, which it has only if any triangle is left.
};

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
