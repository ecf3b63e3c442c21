#include "engine/lens_map.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "assets/lenses.hpp"
#include "core/parallel.hpp"
#include "engine/camera_model.hpp"
#include "spinney/engine/opencv.hpp"

namespace spinney {
namespace {

/// A face's pixels to one of the picture's, along each axis. The nearest is then within a quarter
/// of a pixel, and colour has four samples.
constexpr float lens_fineness = 2;
constexpr int face_margin = 4;       ///< For the filter to reach into.
constexpr float widest_face = 4096;  ///< A larger side is drawn in parts, to bound the memory.

/// Ahead, left, behind, right, up and down.
std::array<Quat, 6> cube_turns() {
  return {Quat(1, 0, 0, 0),
          rotation_about({0, 1, 0}, 90_deg),
          rotation_about({0, 1, 0}, 180_deg),
          rotation_about({0, 1, 0}, -90_deg),
          rotation_about({1, 0, 0}, 90_deg),
          rotation_about({1, 0, 0}, -90_deg)};
}

std::size_t cube_side_of(const Vec3& ray) {
  const Vec3 sizes = glm::abs(ray);
  if (sizes.z >= std::max(sizes.x, sizes.y)) return ray.z < 0 ? 0 : 2;
  if (sizes.x >= sizes.y) return ray.x < 0 ? 1 : 3;
  return ray.y > 0 ? 4 : 5;
}

/// Unit vectors in the camera's space, or zero.
Raster<Vec3> rays_of_lens(const Camera& camera, Size size) {
  const CameraModel model({.camera = camera}, size);
  Raster<Vec3> rays(size);
  parallel_for(static_cast<std::size_t>(size.height), [&](std::size_t row) {
    for (int x = 0; x < size.width; ++x) {
      if (const std::optional<Ray> ray = model.ray_through({x, row})) {
        rays.at(x, static_cast<int>(row)) = glm::normalize(ray->direction);
      }
    }
  });
  return rays;
}

/// A pixel on the plane that lies 1 ahead of a side, with y down.
struct Footprint {
  std::uint32_t pixel;
  Vec2 center;
  Vec2 per_column;
  Vec2 per_row;
};

Footprint footprint_at(const Raster<Vec3>& rays, int x, int y, const glm::mat3& side_from_camera) {
  const auto seen = [&](const Vec3& ray) { return side_from_camera * ray * Vec3(1, -1, -1); };
  const Vec3 own = seen(rays.at(x, y));
  const Vec2 center = Vec2(own) / own.z;
  const auto change_along = [&](const glm::ivec2& axis) {
    for (const int sign : {1, -1}) {
      const glm::ivec2 next = glm::ivec2(x, y) + sign * axis;
      if (std::min(next.x, next.y) < 0 || next.x >= rays.size.width || next.y >= rays.size.height ||
          rays.at(next.x, next.y) == Vec3(0)) {
        continue;
      }
      const Vec3 change = seen(rays.at(next.x, next.y)) - own;
      return (Vec2(change) - center * change.z) / own.z;
    }
    return Vec2(0);
  };
  return {static_cast<std::uint32_t>(rays.size.index(x, y)), center, change_along({1, 0}),
          change_along({0, 1})};
}

/// Cuts the face down to what its taps need. They come in its pixels, counted from its axis.
void crop_face(LensFace& face) {
  Vec2 low = face.taps[0].center;
  Vec2 high = low;
  for (const LensTap& tap : face.taps) {
    low = glm::min(low, tap.center);
    high = glm::max(high, tap.center);
  }
  const Vec2 corner = glm::floor(low) - float{face_margin};
  const glm::ivec2 sides = glm::ivec2(glm::ceil(high) - corner) + face_margin + 1;
  face.size = {sides.x, sides.y};
  face.intrinsics.cx = -corner.x;
  face.intrinsics.cy = -corner.y;
  for (LensTap& tap : face.taps) tap.center -= corner;
  std::ranges::sort(face.taps, {},
                    [](const LensTap& tap) { return std::pair(tap.nearest().y, tap.pixel); });
}

/// `usual` is the lens's own focal length, and `most` the longest that a face need match.
void add_faces(std::span<const Footprint> taps, const Quat& turn, float usual, float most,
               LensMap& map) {
  float narrowest = std::numeric_limits<float>::infinity();
  Vec2 low(std::numeric_limits<float>::infinity());
  for (const Footprint& tap : taps) {
    narrowest = std::min({narrowest, glm::length(tap.per_column), glm::length(tap.per_row)});
    low = glm::min(low, tap.center);
  }
  const float focal = lens_fineness * std::min(1 / narrowest, most);
  std::map<std::pair<int, int>, LensFace> parts;
  for (const Footprint& tap : taps) {
    const Vec2 sides =
        glm::sqrt(tap.per_column * tap.per_column + tap.per_row * tap.per_row) * focal;
    const glm::ivec2 part = (tap.center - low) * (focal / widest_face);
    parts[{part.x, part.y}].taps.push_back(
        {tap.pixel, tap.center * focal, glm::clamp(sides / 2.0f, 0.5f, face_margin - 0.5f)});
  }
  for (auto& [place, face] : parts) {
    face.turn = turn;
    face.intrinsics = {focal, focal};
    face.oversampling = focal / usual;
    crop_face(face);
    map.faces.push_back(std::move(face));
  }
}

LensMap make_lens_map(const Camera& camera, Size size) {
  // Past this, a pinhole's edges take more pixels than further faces would.
  constexpr float widest_slope = 1.5f;
  const Raster<Vec3> rays = rays_of_lens(camera, size);
  const bool is_narrow = std::ranges::all_of(rays.pixels, [](const Vec3& ray) {
    return std::max(std::abs(ray.x), std::abs(ray.y)) <= widest_slope * -ray.z;
  });
  const Intrinsics lens = opencv_intrinsics(camera, size);
  const auto usual = static_cast<float>(std::max(lens.fx, lens.fy));
  // Toward its poles a panorama's pixels get narrower without end.
  const float most = usual * (std::holds_alternative<Panorama>(camera.lens) ? 1 : 2);

  const std::array<Quat, 6> turns = cube_turns();
  std::array<LensMap, 6> sides;
  parallel_for(is_narrow ? 1 : sides.size(), [&](std::size_t side) {
    const glm::mat3 side_from_camera = glm::mat3_cast(glm::conjugate(turns[side]));
    std::vector<Footprint> taps;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const Vec3& ray = rays.at(x, y);
        if (ray != Vec3(0) && (is_narrow || cube_side_of(ray) == side)) {
          taps.push_back(footprint_at(rays, x, y, side_from_camera));
        }
      }
    }
    add_faces(taps, turns[side], usual, most, sides[side]);
  });
  LensMap map = {.has_gaps = std::ranges::count(rays.pixels, Vec3(0)) > 0};
  for (LensMap& side : sides) std::ranges::move(side.faces, std::back_inserter(map.faces));
  return map;
}

}  // namespace

Viewpoint LensFace::viewpoint_from(const Viewpoint& camera) const {
  return {{camera.pose.translation, camera.pose.rotation * turn},
          {intrinsics, camera.camera.near_plane, camera.camera.far_plane}};
}

std::shared_ptr<const LensMap> LensMaps::of(const Camera& camera, Size size) {
  constexpr std::size_t most_maps = 32;
  constexpr std::size_t most_pixels = std::size_t{1} << 23;  // 160 MiB, beside the last.
  const Intrinsics lens = opencv_intrinsics(camera, size);
  std::vector<double> key = {lens.fx, lens.fy,          lens.cx,
                             lens.cy, 1.0 * size.width, 1.0 * size.height};
  std::ranges::copy(distortion_of(camera), std::back_inserter(key));

  if (const auto found = std::ranges::find(entries_, key, &Entry::key); found != entries_.end()) {
    std::rotate(entries_.begin(), found, std::next(found));
    return entries_[0].map;
  }
  std::size_t kept = 0;
  for (std::size_t pixels = 0; kept < std::min(entries_.size(), most_maps); ++kept) {
    pixels += entries_[kept].pixels;
    if (pixels > most_pixels) break;
  }
  entries_.resize(kept);
  entries_.insert(
      entries_.begin(),
      {std::move(key), std::make_shared<LensMap>(make_lens_map(camera, size)), size.area()});
  return entries_[0].map;
}

}  // namespace spinney
