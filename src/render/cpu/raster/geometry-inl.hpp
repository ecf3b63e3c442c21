// The steps from bounds to triangles on the screen, which binning and tiles share.

#if defined(SPINNEY_CPU_GEOMETRY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_GEOMETRY_INL
#undef SPINNEY_CPU_GEOMETRY_INL
#else
#define SPINNEY_CPU_GEOMETRY_INL
#endif

#include "render/cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

// Culling (cull.cpp) looks at eight things at a time, and keeps those that may show in `clip`.

inline constexpr std::uint32_t cull_width = BoundsTree::fan_out;

struct CullResult {
  ScreenBounds bounds;  ///< Cut down to `clip`.
  std::uint32_t index;  ///< Of the group, instance or meshlet.
  bool needs_clipping;  ///< Whether it may reach the near plane or the guard band.
};

struct CullResults {
  std::array<CullResult, cull_width> items;
  std::array<float, cull_width + max_lanes> nearest;  ///< Theirs again, side by side.
  std::size_t count;

  [[nodiscard]] std::span<CullResult> all() { return {items.data(), count}; }
};

/// Culls what lies directly under a group: groups of the level below, or instances under level 0.
void cull_children(const Setup& setup, std::uint32_t draw, std::uint32_t level, std::uint32_t group,
                   const Rect& clip, CullResults& survivors);

/// Likewise for groups or plants, which are also dropped past their distances.
void cull_children(const Setup& setup, std::uint32_t block, const PlantGroup& group,
                   const Rect& clip, CullResults& survivors);

/// Culls meshlets by their bounds and their cones.
class MeshletCuller {
 public:
  MeshletCuller(const Setup& setup, const Object& object);

  /// Looks at up to `cull_width` meshlets from `first`, short of `end`.
  void cull(std::uint32_t first, std::uint32_t end, const Rect& clip, CullResults& survivors) const;

 private:
  const Setup& setup_;
  const Object& object_;
  const Program& program_;
  Vec3 eye_{0};  ///< Relative to the pivot; in an orthographic view, the direction toward it.
  float cone_sign_ = 0;  ///< 0 if cones cannot cull, and -1 if back faces are drawn.
};

/// Whether a rectangle, given by its corner and size, holds a sample.
HWY_INLINE IntMask holds_a_sample(std::span<const SamplePosition> samples, Int left, Int top,
                                  Int width, Int height) {
  Int missed_by_all = splat(-1);
  for (const SamplePosition sample : samples) {
    const Int gap_x = (splat(sample.x) - left) & splat(subpixels - 1);
    const Int gap_y = (splat(sample.y) - top) & splat(subpixels - 1);
    missed_by_all = missed_by_all & ((width - gap_x) | (height - gap_y));
  }
  return missed_by_all > splat(-1);
}

// Meshlets (meshlet.cpp).

/// The only place where vertices are transformed, so neighbours agree whichever route each takes.
/// Clipping needs `in_view`; without it, every vertex must be known to be inside.
void transform_meshlet(const Projection& projection, const Object& object,
                       const CookedGeometry& geometry, const Meshlet& meshlet,
                       ScreenMeshlet& on_screen, ViewVertices* in_view);

/// A triangle is tiny if it spans less than this many pixels each way.
inline constexpr int tiny_side = 4;
/// Likewise. Its area then fits in 32 bits.
inline constexpr int small_side = 128;

/// Triangles of a meshlet. Each is a `MeshletTriangle` whose last byte is the low byte of its id.
struct TriangleList {
  std::array<std::uint32_t, Meshlet::max_triangles + max_lanes> words;
  std::size_t count;

  [[nodiscard]] std::span<const std::uint32_t> all() const { return {words.data(), count}; }
  [[nodiscard]] static std::uint32_t number_of(std::uint32_t word) {
    return word >> 24 & triangle_mask;
  }
};

/// A whole vector of valid words can be read at any tiny or small one.
struct TrianglesBySize {
  TriangleList tiny;
  TriangleList small;
  TriangleList large;
  bool hides_much;  ///< Whether any is large enough to hide whole meshlets.
};

/// Keeps the triangles whose rectangles hold a sample in `clip`. All but the large ones also face
/// the right way.
void cull_triangles(const Setup& setup, std::span<const MeshletTriangle> triangles,
                    const ScreenMeshlet& vertices, Facing facing, const Rect& clip,
                    TrianglesBySize& kept);

/// One triangle in each lane.
struct TriangleLanes {
  std::array<Int, 3> x;
  std::array<Int, 3> y;
  std::array<Float, 3> depth;

  [[nodiscard]] HWY_INLINE Int left() const { return hn::Min(x[0], hn::Min(x[1], x[2])); }
  [[nodiscard]] HWY_INLINE Int top() const { return hn::Min(y[0], hn::Min(y[1], y[2])); }
  [[nodiscard]] HWY_INLINE Int right() const { return hn::Max(x[0], hn::Max(x[1], x[2])); }
  [[nodiscard]] HWY_INLINE Int bottom() const { return hn::Max(y[0], hn::Max(y[1], y[2])); }

  /// As `doubled_area`. It overflows for large triangles.
  [[nodiscard]] HWY_INLINE Int area() const {
    return (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
  }
};

/// From a vector of `MeshletTriangle`s.
HWY_INLINE TriangleLanes load_triangles(const ScreenMeshlet& vertices, const void* triangles) {
  TriangleLanes result;
  HWY_UNROLL(3)
  for (std::size_t corner = 0; corner < 3; ++corner) {
#if HWY_CAP_GE512
    const Int index = hn::ShiftRightSame(load(static_cast<const std::uint32_t*>(triangles)),
                                         static_cast<int>(8 * corner));
    result.x[corner] = look_up_in_64(vertices.x.data(), index);
    result.y[corner] = look_up_in_64(vertices.y.data(), index);
    result.depth[corner] = look_up_in_64(vertices.depth.data(), index);
#else
    const std::uint8_t* indices = static_cast<const std::uint8_t*>(triangles) + corner;
    const Float4 row = load_rows(
        [&](std::size_t lane) { return &vertices.rows[indices[lane * sizeof(MeshletTriangle)]]; });
    result.x[corner] = hn::BitCast(ints, row.xyz.x);
    result.y[corner] = hn::BitCast(ints, row.xyz.y);
    result.depth[corner] = row.xyz.z;
#endif
  }
  return result;
}

// Binning (bin.cpp).

void run_bin_job(const Setup& setup, const BinJob& job, Bins& bins);

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
