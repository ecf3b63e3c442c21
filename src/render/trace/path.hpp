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

struct PathSettings {
  int bounces = 0;
  float texture_blur = 1;  ///< The share of a pixel's side that a lookup stands for.
  /// A path goes on for certain while it carries more than 1 over this, or half of that after
  /// its first bounce. At 3, the time to a given error is least, indoors and out.
  float persistence = 3;

  // These trade truth for less noise.

  /// Once light has been spread, later lobes are at least this rough: Kaplanyan and Dachsbacher,
  /// "Path Space Regularization", 2013.
  float least_roughness = 0;
  float brightest = std::numeric_limits<float>::infinity();  ///< Of light that has bounced.
  /// A light whose samples are this dense is too small for paths to find through solid glass, so it
  /// shines straight through, as one without size always does.
  float unrefracted_pdf = std::numeric_limits<float>::infinity();
};

/// Where a path begins, if not at the camera: on a surface that the rasterizer drew, which has its
/// own light from lamps.
struct PathStart {
  float pdf = 0;           ///< With which the ray was chosen.
  float distance = 0;      ///< Of that surface from the eye.
  bool is_spread = false;  ///< Whether the lobe there was rough.
};

/// A path's light, in the parts that a denoiser wants. The surface that they speak of is the first
/// that is no mirror and no clear glass.
struct PathLight {
  Vec3 emitted{0};
  Vec3 direct{0};  ///< Diffuse, from the lights that were aimed at.
  Vec3 indirect{0};
  Vec3 glossy{0};

  /// The share of the background that shows. Its light is in none of the above. For a path from the
  /// camera, that goes for the background behind glass too, unless it is the environment.
  Vec3 escaped{0};
  float first_distance = std::numeric_limits<float>::infinity();  ///< To whatever it met first.
  float fog = 0;
  bool saw_glass = false;
  bool saw_blended = false;

  Vec3 diffuse_albedo{0};
  Vec3 glossy_albedo{0};
  Vec3 normal{0};  ///< Zero if there is no such surface.
  Vec3 position{0};
  float distance = 0;  ///< Along the path.

  // Of a shadow catcher in front of all this.
  bool is_caught = false;
  float shadow = 0;  ///< Its alpha.
  Vec3 shadow_color{0};

  [[nodiscard]] Vec3 total() const { return emitted + direct + indirect + glossy; }
};

/// The sampler's dimensions before this are the caller's.
inline constexpr std::uint32_t first_path_dimension = 8;

[[nodiscard]] PathLight follow_path(const LitWorld& scene, const PathSettings& settings,
                                    const Sampler& sampler, const Ray& ray,
                                    const std::optional<PathStart>& start = {});

}  // namespace spinney::trace
