#include "world/sky/sky_view.hpp"

#include <algorithm>
#include <cmath>

#include "assets/panorama.hpp"
#include "core/parallel.hpp"
#include "world/sky/atmosphere.hpp"

namespace spinney::world {
namespace {

constexpr std::size_t ring_count = 56;  ///< By the square root of the elevation.
/// Rays from toward the light to away from it. The phase functions are applied more finely.
constexpr std::size_t ray_count = 17;
/// In kilometres. It is high, so that clouds glow for a while after the sun has left the ground.
constexpr float cloud_height = 6;

/// The sun or the moon.
struct Luminary {
  Vec3 direction;
  Vec3 lux;
  /// For each column, the cosine of its angle from the light's bearing, and its place among rays.
  std::array<Vec2, SkyView::columns + 1> columns{};

  Luminary(const Vec3& toward, const Vec3& above_air) : direction(toward), lux(above_air) {
    const float bearing = std::atan2(toward.z, toward.x);
    for (std::size_t x = 0; x < columns.size(); ++x) {
      const float longitude = (static_cast<float>(x) / SkyView::columns - 0.5f) * 2 * pi_f;
      const float apart = std::abs(std::remainder(longitude - bearing, 2 * pi_f));
      columns[x] = {std::cos(apart), apart / pi_f * (ray_count - 1)};
    }
  }
};

Atmosphere::Point cloud_point(const Vec2& way) {
  const float along = Atmosphere::earth_radius * way.y;
  return Atmosphere::Point::along(
      0, way, std::sqrt(along * along + 2 * Atmosphere::earth_radius * cloud_height) - along);
}

/// A cloud is deep, and its parts leave the light one after another.
Vec3 light_on_cloud(const Atmosphere::Point& point, float rise) {
  const Atmosphere& air = Atmosphere::earth();
  return (air.transmittance(point, rise - 0.012f) + air.transmittance(point, rise) +
          air.transmittance(point, rise + 0.012f)) /
         3.0f;
}

void add_light(const Luminary& light, float elevation, const Atmosphere::Ray& ray,
               SkyView::Ring& ring) {
  const Vec2 way(std::cos(elevation), std::sin(elevation));
  const float level = std::hypot(light.direction.x, light.direction.z);
  const Atmosphere::Point cloud = cloud_point(way);
  std::array<Atmosphere::InScatter, ray_count> scattered;
  std::array<Vec3, ray_count> on_clouds{};
  for (std::size_t i = 0; i < ray_count; ++i) {
    const Vec2 sun(level * std::cos(static_cast<float>(i) * pi_f / (ray_count - 1)),
                   light.direction.y);
    scattered[i] = Atmosphere::earth().in_scatter(ray, sun);
    on_clouds[i] = light_on_cloud(cloud, glm::dot(cloud.up, sun));
  }
  for (std::size_t x = 0; x < ring.size(); ++x) {
    const float place = light.columns[x].y;
    const std::size_t i = std::min(static_cast<std::size_t>(place), ray_count - 2);
    const float share = std::min(place - static_cast<float>(i), 1.0f);
    const float cosine = way.x * level * light.columns[x].x + way.y * light.direction.y;
    const Atmosphere::InScatter between = {
        glm::mix(scattered[i].rayleigh, scattered[i + 1].rayleigh, share),
        glm::mix(scattered[i].mie, scattered[i + 1].mie, share),
        glm::mix(scattered[i].multiple, scattered[i + 1].multiple, share)};
    const Vec3 clear = light.lux * between.radiance(cosine);
    const Vec3 on_cloud = light.lux * glm::mix(on_clouds[i], on_clouds[i + 1], share);
    ring[x].clear += clear;
    // The air before a cloud shines too, and light soaks through from its top.
    ring[x].cloud_shade +=
        clear * 0.2f + on_cloud * (0.004f + 0.028f * std::abs(light.direction.y));
    ring[x].cloud_light +=
        on_cloud * (0.036f + 0.1f * std::abs(light.direction.y) + 0.13f * mie_phase(cosine, 0.6f));
  }
}

}  // namespace

SkyView::SkyView(const Daylight& now) : rings_(ring_count), haze_(now.haze) {
  constexpr Vec3 land_albedo(0.09f, 0.11f, 0.05f);
  constexpr float usual_lux = 5.5f;
  const Vec3& to_sun = now.to_sun;
  land_ = land_albedo * (now.ambient + now.light_filter * (usual_lux * std::abs(to_sun.y) / pi_f));
  // The afterglow lights the clouds for a while, and then the moon does.
  cloud_light_lean_ =
      Vec2(to_sun.x, to_sun.z) * (2 * glm::smoothstep(-0.16f, -0.06f, to_sun.y) - 1);

  std::vector<Luminary> lights;
  // Beyond these, each adds less than a texel's precision.
  if (to_sun.y > -0.4f) lights.emplace_back(to_sun, now.sun);
  if (to_sun.y < 0.02f) lights.emplace_back(-to_sun, now.moon);
  parallel_for(ring_count, [&](std::size_t row) {
    const float root = static_cast<float>(row) / (ring_count - 1);
    const float elevation = root * root * pi_f / 2;
    const Atmosphere::Ray ray = Atmosphere::view_ray(elevation);
    rings_[row].fill({.cloud_shade = now.ambient * 0.65f});
    for (const Luminary& light : lights) add_light(light, elevation, ray, rings_[row]);
    for (SkyColors& colors : rings_[row]) {
      const Vec3 lit = with_shoulder(colors.cloud_shade + colors.cloud_light);
      const Vec3 shade = glm::min(with_shoulder(colors.cloud_shade), lit);
      colors = {with_shoulder(colors.clear), shade, lit - shade};
    }
  });
}

Vec3 SkyView::below(float elevation) const {
  return glm::mix(haze_, land_, glm::smoothstep(0.1f, 0.4f, -elevation));
}

SkyView::Ring SkyView::ring_at(float elevation) const {
  Ring ring;
  if (elevation < 0) {
    const Vec3 plain = below(elevation);
    const float share = glm::smoothstep(0.0f, 0.06f, -elevation);
    for (std::size_t x = 0; x < ring.size(); ++x) {
      ring[x].clear = glm::mix(rings_[0][x].clear, plain, share);
    }
    return ring;
  }
  const float place = std::sqrt(elevation * 2 / pi_f) * (ring_count - 1);
  const std::size_t row = std::min(static_cast<std::size_t>(place), ring_count - 2);
  const float share = place - static_cast<float>(row);
  for (std::size_t x = 0; x < ring.size(); ++x) {
    const SkyColors& low = rings_[row][x];
    const SkyColors& high = rings_[row + 1][x];
    ring[x] = {glm::mix(low.clear, high.clear, share),
               glm::mix(low.cloud_shade, high.cloud_shade, share),
               glm::mix(low.cloud_light, high.cloud_light, share)};
  }
  return ring;
}

}  // namespace spinney::world
