#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "core/limits.hpp"
#include "geometry/cooked_geometry.hpp"
#include "render/list/rules.hpp"

// Things on the screen. Coordinates are in subpixels from the picture's top left corner. Depth is
// 1 / distance, or -distance in an orthographic view: either way it is linear across the screen,
// and greater is nearer.

namespace spinney::cpu {

[[gnu::always_inline]] inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");  // Or g++ drops a function or a loop that does nothing else.
}

inline constexpr int tile_bits = 6;
inline constexpr int tile_side = 1 << tile_bits;
inline constexpr int tile_subpixels = tile_side * subpixels;

/// Only triangles that reach past ± this are clipped. It keeps coordinates within 23 bits, exact as
/// floats, and an edge's change across a tile within 30.
inline constexpr std::int32_t guard_band = limits::picture_side * subpixels;

/// All four sides are included.
struct Rect {
  std::int32_t left = 0;
  std::int32_t top = 0;
  std::int32_t right = 0;
  std::int32_t bottom = 0;

  [[nodiscard]] Rect within(const Rect& other) const {
    return {std::max(left, other.left), std::max(top, other.top), std::min(right, other.right),
            std::min(bottom, other.bottom)};
  }
  [[nodiscard]] bool empty() const { return left > right || top > bottom; }
  [[nodiscard]] std::int32_t longer_side() const { return std::max(right - left, bottom - top); }

  /// The pixels, counted from the origin, whose sample at `position` lies inside.
  [[nodiscard]] Rect pixels(SamplePosition position) const {
    return {(left - position.x + subpixels - 1) >> subpixel_bits,
            (top - position.y + subpixels - 1) >> subpixel_bits,
            (right - position.x) >> subpixel_bits, (bottom - position.y) >> subpixel_bits};
  }

  [[nodiscard]] Rect relative_to(const Rect& other) const {
    return {left - other.left, top - other.top, right - other.left, bottom - other.top};
  }
};

struct ScreenBounds {
  Rect rect;
  float nearest = 0;  ///< No depth inside is greater.
};

/// The projection of `View`, in floats and subpixels.
struct Projection {
  bool is_orthographic = false;
  float focal_x = 1;
  float focal_y = -1;  ///< Negative, since rows run down.
  float principal_x = 0;
  float principal_y = 0;
  float near = 0;       ///< A distance.
  float far_depth = 0;  ///< A depth, which tiles are cleared to.

  [[nodiscard]] float distance_at(float depth) const {
    return is_orthographic ? -depth : 1 / depth;
  }
};

struct ScreenVertex {
  std::int32_t x = 0;
  std::int32_t y = 0;
  float depth = 0;
  /// Not 0 if it is beyond the near plane and inside the guard band. Otherwise the rest is garbage.
  std::int32_t is_inside = 0;
};

using ScreenVertices = std::array<ScreenVertex, Meshlet::max_vertices>;

/// The same vertices in rows and in columns, since some instruction sets read one faster.
struct alignas(64) ScreenMeshlet {
  ScreenVertices rows;
  std::array<std::uint32_t, Meshlet::max_vertices> x{};
  std::array<std::uint32_t, Meshlet::max_vertices> y{};
  std::array<float, Meshlet::max_vertices> depth{};
};

using ViewVertices = std::array<Vec4, Meshlet::max_vertices>;

/// Twice the area. It is negative for corners that look counter-clockwise.
[[nodiscard]] inline std::int64_t doubled_area(const ScreenVertex& a, const ScreenVertex& b,
                                               const ScreenVertex& c) {
  return std::int64_t{b.x - a.x} * (c.y - a.y) - std::int64_t{c.x - a.x} * (b.y - a.y);
}

/// Which signs of `doubled_area` an object draws.
struct Facing {
  bool draws_negative = true;
  bool draws_positive = false;
  bool is_mirrored = false;
};

struct ScreenTriangle {
  std::array<ScreenVertex, 3> corners;
  bool is_back = false;

  /// Empty if it has no area, or shows a side that is not drawn.
  [[nodiscard]] static std::optional<ScreenTriangle> from(const ScreenVertex& a,
                                                          const ScreenVertex& b,
                                                          const ScreenVertex& c, Facing facing) {
    const std::int64_t area = doubled_area(a, b, c);
    if (area == 0 || !(area < 0 ? facing.draws_negative : facing.draws_positive)) {
      return std::nullopt;
    }
    return ScreenTriangle{{a, b, c}, (area > 0) != facing.is_mirrored};
  }

  [[nodiscard]] ScreenBounds bounds() const {
    const auto& [a, b, c] = corners;
    return {{std::min({a.x, b.x, c.x}), std::min({a.y, b.y, c.y}), std::max({a.x, b.x, c.x}),
             std::max({a.y, b.y, c.y})},
            std::max({a.depth, b.depth, c.depth})};
  }
};

/// Pineda's edge function: "A Parallel Algorithm for Polygon Rasterization", 1988. A point belongs
/// to a triangle if `at` is not negative for any of its three edges. The top-left rule is built in.
struct Edge {
  std::int32_t per_x = 0;
  std::int32_t per_y = 0;
  std::int64_t at_origin = 0;

  [[nodiscard]] std::int64_t at(std::int64_t x, std::int64_t y) const {
    return at_origin + per_x * x + per_y * y;
  }

  [[nodiscard]] std::int64_t max_within(const Rect& rect) const {
    return at(per_x > 0 ? rect.right : rect.left, per_y > 0 ? rect.bottom : rect.top);
  }
};

[[nodiscard]] inline std::array<Edge, 3> edges_of(const ScreenTriangle& triangle) {
  const auto& [a, b, c] = triangle.corners;
  const int sign = doubled_area(a, b, c) > 0 ? 1 : -1;
  const auto edge = [sign](const ScreenVertex& from, const ScreenVertex& to) {
    Edge result{sign * (from.y - to.y), sign * (to.x - from.x)};
    const bool is_top_or_left = result.per_x > 0 || (result.per_x == 0 && result.per_y > 0);
    result.at_origin = -result.at(from.x, from.y) - (is_top_or_left ? 0 : 1);
    return result;
  };
  return {edge(a, b), edge(b, c), edge(c, a)};
}

}  // namespace spinney::cpu
