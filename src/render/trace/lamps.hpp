#pragma once

#include <vector>

#include "render/list/draw_list.hpp"
#include "render/trace/light_sample.hpp"

namespace spinney::trace {

[[nodiscard]] inline bool is_ambient(const DrawLight& lamp) {
  return lamp.type == LightType::ambient || lamp.type == LightType::hemisphere;
}

/// Whether it is more than a point or a direction.
[[nodiscard]] inline bool has_size(const DrawLight& lamp) {
  return lamp.radius > 0 || lamp.type == LightType::rectangle;
}

/// `point` is in the unit square. The lamp is no ambient or hemisphere light.
[[nodiscard]] LightSample sample_lamp(const DrawLight& lamp, const Vec3& from, const Vec2& point);

/// The scene's own lights.
class Lamps {
 public:
  /// `eye` is where the lights' positions are from.
  void update(std::span<const DrawLight> lights, const Vec3& eye);

  /// In the world's space, and in the list's order.
  [[nodiscard]] std::span<const DrawLight> all() const { return all_; }
  [[nodiscard]] bool can_be_sampled() const { return !directed_.empty(); }
  /// Whether `sample` reads its point.
  [[nodiscard]] bool needs_numbers() const { return directed_.size() > 1 || has_sizes(); }
  [[nodiscard]] bool has_sizes() const { return !sized_.empty(); }
  [[nodiscard]] bool has_ambient() const { return !ambient_.empty(); }

  /// Chooses a lamp by how much it would give a surface. A normal of zero takes light from all
  /// round. The density leaves that choice out, as `radiance_along` does.
  [[nodiscard]] LightSample sample(const Vec3& from, const Vec3& normal, Vec2 point) const;

  /// What lamps with a size add to a ray that a BSDF gave with this density, weighted by MIS. It
  /// counts those that are from `near` to `far` along it.
  [[nodiscard]] Vec3 radiance_along(const Vec3& from, const Vec3& direction, float near, float far,
                                    float pdf) const;

  /// Of ambient and hemisphere lights: irradiance over π.
  [[nodiscard]] Vec3 ambient_on(const Vec3& normal) const;

 private:
  std::vector<DrawLight> all_;
  std::vector<const DrawLight*> directed_;
  std::vector<const DrawLight*> sized_;
  std::vector<const DrawLight*> ambient_;
};

/// The share of ambient light that comes along a ray which meets something after `distance`. Only
/// what is near stops it, or it would light no room. `scale` is the picture's height there.
[[nodiscard]] inline float ambient_share(float distance, float scale) {
  return glm::smoothstep(0.0f, scale / 4, distance);
}

}  // namespace spinney::trace
