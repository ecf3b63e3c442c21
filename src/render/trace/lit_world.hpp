#pragma once

#include "render/trace/emitters.hpp"
#include "render/trace/lamps.hpp"
#include "render/trace/sky.hpp"

namespace spinney::trace {

/// All that paths read.
struct LitWorld {
  explicit LitWorld(const Workers& workers) : world(workers) {}

  /// `all` is as for `World::update`.
  void update(const Pass& all, const Pass& color);

  /// Through a place in the picture, in pixels.
  [[nodiscard]] Ray camera_ray(const Vec2& place) const {
    const Vec2 on_plane = (place - principal_) * pixel_size_;
    if (pass->view.is_orthographic) {
      return {world.eye() + world_from_view * Vec3(on_plane, -near_), -world_from_view[2], 0,
              far_ - near_};
    }
    const Vec3 way = world_from_view * Vec3(on_plane, -1);
    const float length = glm::length(way);
    return {world.eye(), way * (1 / length), near_ * length, far_ * length};
  }
  /// Along the view's axis.
  [[nodiscard]] float depth_of(const Vec3& position) const {
    return glm::dot(world.eye() - position, world_from_view[2]);
  }
  /// The side of a pixel at this distance from the eye.
  [[nodiscard]] float pixel_at(float distance) const {
    return (pass->view.is_orthographic ? 1 : distance) * -pixel_size_.y;
  }
  /// For `ambient_share`.
  [[nodiscard]] float picture_height_at(float distance) const {
    return pixel_at(distance) * static_cast<float>(pass->target.size.height);
  }

  World world;
  Lamps lamps;
  Sky sky;
  Emitters emitters;
  const Pass* pass = nullptr;
  glm::mat3 world_from_view{1};

 private:
  Vec2 principal_{0};
  Vec2 pixel_size_{1};  ///< At a distance of 1. Its y is negative.
  float near_ = 0;
  float far_ = 0;
};

}  // namespace spinney::trace
