#pragma once

#include "support/shot.hpp"

namespace spinney::test {

inline constexpr Size odd_size = {75, 53};
inline constexpr Intrinsics odd_lens = {70, 73, 39.2, 24.1};

/// One of each kind, for `odd_size`.
inline std::vector<Camera> cameras_of_each_kind() {
  return {{odd_lens},
          {Orthographic{2.5_m}},
          {RadialTangential{odd_lens, {-0.25, 0.09, 0.01, -0.015, 0.01, 0.1, 0.02, 0.01}}},
          {Fisheye{{22, 23, 36, 27}, {0.08, -0.02, 0.01, -0.002}}},
          {Panorama()}};
}

/// Coarse balls that hide each other, with a label each, in a closed room. It looks at them.
inline std::vector<Entity> add_balls_in_a_room(Shot& shot, unsigned seed) {
  Random random(seed);
  std::vector<Entity> balls;
  for (std::uint32_t i = 0; i < 5; ++i) {
    const Transform place = {random.in_cube(0.6f), random.rotation(),
                             Vec3(1) + random.in_cube(0.3f)};
    balls.push_back(shot.add(make_sphere({0.4_m, 6, 4}), {.base_color = random.color()}, place));
    shot.scene.set_label(balls.back(), 70'000 + i);
  }
  shot.add(make_box(7_m), {.side = Side::back}, Transform{.rotation = random.rotation()});
  shot.options.size = odd_size;
  shot.look({0.5, 0.7, 1.9}, DVec3(0));
  return balls;
}

inline Viewpoint& viewpoint_in(Shot& shot) { return std::get<Viewpoint>(shot.options.camera); }

inline std::optional<RayHit> hit_through(Shot& shot, double x, double y) {
  return nearest_hit(shot.scene, shot.assets,
                     ray_through(viewpoint_in(shot), shot.options.size, x, y));
}

/// What a ray through the pixel's centre hits, unless an edge passes within 0.3 pixels.
inline std::optional<RayHit> sure_hit_at(Shot& shot, int x, int y) {
  const std::optional<RayHit> hit = hit_through(shot, x, y);
  for (int corner = 0; hit && corner < 4; ++corner) {
    const std::optional<RayHit> beside =
        hit_through(shot, x + (corner % 2 == 0 ? 0.3 : -0.3), y + (corner < 2 ? 0.3 : -0.3));
    if (!beside || std::tie(beside->mesh, beside->instance, beside->triangle) !=
                       std::tie(hit->mesh, hit->instance, hit->triangle)) {
      return std::nullopt;
    }
  }
  return hit;
}

/// Calls `visit` for each pixel that has such a hit, and returns their count.
inline int for_each_sure_hit(Shot& shot, FunctionRef<void(int, int, const RayHit&)> visit) {
  int count = 0;
  for (int y = 0; y < shot.options.size.height; y += 2) {
    for (int x = y % 3; x < shot.options.size.width; x += 3) {
      const std::optional<RayHit> hit = sure_hit_at(shot, x, y);
      if (hit) visit(x, y, *hit);
      count += hit ? 1 : 0;
    }
  }
  return count;
}

inline DVec3 moved_by(const DAffine& matrix, const DVec3& point) {
  return matrix * glm::dvec4(point, 1);
}

inline DVec3 moved_back_by(const DAffine& matrix, const DVec3& point) {
  return glm::inverse(glm::dmat4(matrix)) * glm::dvec4(point, 1);
}

}  // namespace spinney::test
