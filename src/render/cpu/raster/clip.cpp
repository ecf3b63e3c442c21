// Sutherland and Hodgman, "Reentrant Polygon Clipping", 1974, in view space and in doubles.

#include "render/cpu/raster/clip.hpp"

#include <cmath>

#include "core/affine.hpp"

namespace spinney::cpu {
namespace {

struct Corner {
  DVec3 position;
  ScreenVertex on_screen;

  [[nodiscard]] double distance_to(const glm::dvec4& plane) const {
    const double value = glm::dot(plane, glm::dvec4(position, 1));
    // The transform kernel's verdict stands, since unclipped neighbours go by it.
    return on_screen.is_inside != 0 ? std::max(value, 0.0) : value;
  }
  [[nodiscard]] bool is_outside(const glm::dvec4& plane) const { return distance_to(plane) < 0; }
};

/// Always from the inner end, so that the result does not depend on the edge's direction.
Corner crossing(const glm::dvec4& plane, const Corner& inner, const Corner& outer) {
  const double share =
      inner.distance_to(plane) / (inner.distance_to(plane) - outer.distance_to(plane));
  return {inner.position + (outer.position - inner.position) * share, {}};
}

struct Polygon {
  std::array<Corner, max_clipped_corners> corners;
  std::size_t count = 0;

  void add(const Corner& corner) {
    // Rounding can dent a sliver, which then crosses a plane more than twice.
    if (count < corners.size()) corners[count++] = corner;
  }
};

/// Inside is where dot(plane, (position, 1)) is not negative.
std::array<glm::dvec4, 5> clip_planes(const Projection& projection) {
  const glm::dvec4 w =
      projection.is_orthographic ? glm::dvec4(0, 0, 0, 1) : glm::dvec4(0, 0, -1, 0);
  const glm::dvec4 x = glm::dvec4(projection.focal_x, 0, 0, 0) + w * double{projection.principal_x};
  const glm::dvec4 y = glm::dvec4(0, projection.focal_y, 0, 0) + w * double{projection.principal_y};
  const glm::dvec4 band = w * double{guard_band};
  return {glm::dvec4(0, 0, -1, -projection.near), band + x, band - x, band + y, band - y};
}

Polygon clip_to(const Polygon& polygon, const glm::dvec4& plane) {
  Polygon result;
  for (std::size_t i = 0; i < polygon.count; ++i) {
    const Corner& from = polygon.corners[i];
    const Corner& to = polygon.corners[(i + 1) % polygon.count];
    const bool starts_inside = !from.is_outside(plane);
    if (starts_inside) result.add(from);
    if (starts_inside == to.is_outside(plane)) {
      result.add(starts_inside ? crossing(plane, from, to) : crossing(plane, to, from));
    }
  }
  return result;
}

ScreenVertex project(const Projection& projection, const Corner& corner) {
  if (corner.on_screen.is_inside != 0) return corner.on_screen;
  const DVec3& position = corner.position;
  const double distance = std::max(-position.z, double{projection.near});
  const double w = projection.is_orthographic ? 1 : distance;
  const auto snap = [](double value) {
    return static_cast<std::int32_t>(
        std::lrint(std::fmin(std::fmax(value, -guard_band), guard_band)));
  };
  return {snap(projection.principal_x + projection.focal_x * position.x / w),
          snap(projection.principal_y + projection.focal_y * position.y / w),
          static_cast<float>(projection.is_orthographic ? -distance : 1 / distance), 1};
}

}  // namespace

ClippedPolygon clip_triangle(const Projection& projection, const std::array<Vec3, 3>& in_view,
                             const std::array<ScreenVertex, 3>& on_screen) {
  Polygon polygon;
  for (std::size_t i = 0; i < 3; ++i) {
    if (!is_finite(in_view[i])) return {};
    polygon.add({in_view[i], on_screen[i]});
  }
  for (const glm::dvec4& plane : clip_planes(projection)) polygon = clip_to(polygon, plane);

  ClippedPolygon result;
  for (const Corner& corner : std::span(polygon.corners).first(polygon.count)) {
    result.corners[result.count++] = project(projection, corner);
  }
  return result;
}

std::optional<std::array<ScreenVertex, 2>> clip_line(const Projection& projection,
                                                     const std::array<Vec3, 2>& in_view,
                                                     const std::array<ScreenVertex, 2>& on_screen) {
  if (!is_finite(in_view[0]) || !is_finite(in_view[1])) return std::nullopt;
  Corner from = {in_view[0], on_screen[0]};
  Corner to = {in_view[1], on_screen[1]};
  for (const glm::dvec4& plane : clip_planes(projection)) {
    if (from.is_outside(plane) && to.is_outside(plane)) return std::nullopt;
    if (from.is_outside(plane)) {
      from = crossing(plane, to, from);
    } else if (to.is_outside(plane)) {
      to = crossing(plane, from, to);
    }
  }
  return std::array{project(projection, from), project(projection, to)};
}

}  // namespace spinney::cpu
