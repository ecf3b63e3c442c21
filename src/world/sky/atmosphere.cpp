// Hillaire, "A Scalable and Production Ready Sky and Atmosphere Rendering Technique", 2020: single
// scattering by molecules and aerosols is summed along each ray, and all later bounces are taken
// for isotropic, which makes them a geometric series that fits in a small table.

#include "world/sky/atmosphere.hpp"

#include <algorithm>
#include <cmath>

#include "core/affine.hpp"

namespace spinney::world {
namespace {

constexpr float air_depth = 100;
constexpr float ground_albedo = 0.2f;
constexpr float isotropic_phase = 1 / (4 * pi_f);

/// For each kilometre.
struct Medium {
  Vec3 rayleigh;
  Vec3 mie;
  Vec3 extinction;
};

Medium medium_at(float height) {
  // For 630, 550 and 450 nm. The paper's red, at 680, misses most of the ozone's band, which turns
  // the blue hour purple; and its aerosols are those of mountain air, which has no golden hour.
  const Vec3 rayleigh = Vec3(7.8e-3f, 13.558e-3f, 30.5e-3f) * std::exp(-height / 8);
  const Vec3 mie(12e-3f * std::exp(-height / 1.2f));
  const Vec3 ozone =
      Vec3(1.75e-3f, 1.881e-3f, 0.12e-3f) * std::max(1 - std::abs(height - 25) / 15, 0.0f);
  return {rayleigh, mie, rayleigh + mie * 1.11f + ozone};
}

/// From a height, along a line that rises so, to where it crosses another. `side` is -1 for the
/// first crossing and 1 for the second.
float distance_to_height(float from, float rise, float to, float side) {
  const float along = (Atmosphere::earth_radius + from) * rise;
  const float square = along * along + (to - from) * (2 * Atmosphere::earth_radius + to + from);
  return side * std::sqrt(std::max(square, 0.0f)) - along;
}

/// `x` and `y` are from 0 to 1.
Vec3 look_up(const Raster<Vec3>& table, float x, float y) {
  x *= static_cast<float>(table.size.width - 1);
  y *= static_cast<float>(table.size.height - 1);
  const int left = std::min(static_cast<int>(x), table.size.width - 2);
  const int top = std::min(static_cast<int>(y), table.size.height - 2);
  const Vec3* upper = &table.at(left, top);
  const Vec3* lower = upper + table.size.width;
  x -= static_cast<float>(left);
  y -= static_cast<float>(top);
  return (upper[0] * (1 - x) + upper[1] * x) * (1 - y) + (lower[0] * (1 - x) + lower[1] * x) * y;
}

float share_at(int index, int count) {
  return static_cast<float>(index) / static_cast<float>(count - 1);
}

/// From -1 to 1, most finely round 0.
float signed_square(float share) { return (2 * share - 1) * std::abs(2 * share - 1); }

float height_of_row(float row) { return air_depth * row * row; }

}  // namespace

float mie_phase(float cosine, float g) {
  const float spread = 1 + g * g - 2 * g * cosine;
  return 3 / (8 * pi_f) * (1 - g * g) / (2 + g * g) * (1 + cosine * cosine) /
         (spread * std::sqrt(spread));
}

Atmosphere::Point Atmosphere::Point::along(float start_height, const Vec2& way, float distance) {
  const Vec2 place = Vec2(0, earth_radius + start_height) + way * distance;
  const float radius = glm::length(place);
  const float height = std::clamp(radius - earth_radius, 0.0f, air_depth);
  return {height, place / radius, -std::sqrt(height * (2 * earth_radius + height)) / radius,
          std::sqrt(height / air_depth)};
}

Vec3 Atmosphere::InScatter::radiance(float cosine) const {
  return rayleigh * (3 / (16 * pi_f) * (1 + cosine * cosine)) + mie * mie_phase(cosine, 0.8f) +
         multiple;
}

const Atmosphere& Atmosphere::earth() {
  static const Atmosphere atmosphere;
  return atmosphere;
}

Atmosphere::Atmosphere() {
  tabulate_transmittance();
  tabulate_multiple_scattering();
}

Atmosphere::Ray Atmosphere::ray(float height, float elevation) {
  const Vec2 way(std::cos(elevation), std::sin(elevation));
  const bool lands = way.y < Point::along(height, way, 0).horizon;
  const float length = lands ? distance_to_height(height, way.y, 0, -1)
                             : distance_to_height(height, way.y, air_depth, 1);
  Ray ray;
  Vec3 through(1);
  float start = 0;
  for (std::size_t i = 0; i < ray.steps.size(); ++i) {
    // Steps are shortest near the eye, whose air hides the rest.
    const float share = static_cast<float>(i + 1) / static_cast<float>(ray.steps.size());
    const float end = length * share * share;
    const Point point = Point::along(height, way, (start + end) / 2);
    const Medium medium = medium_at(point.height);
    const Vec3 passed = glm::exp(medium.extinction * (start - end));
    const Vec3 seen = through * (1.0f - passed) / medium.extinction;
    ray.steps[i] = {point, seen * medium.rayleigh, seen * medium.mie};
    through *= passed;
    start = end;
  }
  if (lands) ray.from_ground = through;
  return ray;
}

Atmosphere::Ray Atmosphere::view_ray(float elevation) {
  // Three wavelengths turn the last degree brown, where a whole spectrum stays pale.
  constexpr float least_elevation = 0.03f;
  return ray(eye_height, std::hypot(elevation, least_elevation));
}

Vec3 Atmosphere::transmittance(const Point& point, float rise) const {
  constexpr float sun_width = 0.01f;
  const float above = rise - point.horizon;
  if (above <= -sun_width / 2) return Vec3(0);
  const float column = std::sqrt(std::max(above, 0.0f) / (1 - point.horizon));
  return look_up(transmittance_, column, point.row) * std::min(above / sun_width + 0.5f, 1.0f);
}

Atmosphere::InScatter Atmosphere::in_scatter(const Ray& ray, const Vec2& sun) const {
  InScatter sum;
  for (const Ray::Step& step : ray.steps) {
    const float rise = std::clamp(glm::dot(step.point.up, sun), -1.0f, 1.0f);
    const Vec3 direct = transmittance(step.point, rise);
    const float column = 0.5f + std::copysign(0.5f * std::sqrt(std::abs(rise)), rise);
    const Vec3 root = look_up(multiple_, column, step.point.row);
    sum.rayleigh += step.rayleigh * direct;
    sum.mie += step.mie * direct;
    sum.multiple += (step.rayleigh + step.mie) * (root * root) * (root * root);
  }
  return sum;
}

void Atmosphere::tabulate_transmittance() {
  constexpr int steps = 32;
  const Size size = transmittance_.size;
  for (int y = 0; y < size.height; ++y) {
    const float height = height_of_row(share_at(y, size.height));
    const float horizon = Point::along(height, {0, 1}, 0).horizon;
    for (int x = 0; x < size.width; ++x) {
      const float column = share_at(x, size.width);
      const float rise = std::min(horizon + (1 - horizon) * column * column, 1.0f);
      const Vec2 way(std::sqrt(1 - rise * rise), rise);
      const float length = distance_to_height(height, rise, air_depth, 1);
      Vec3 depth(0);
      for (int i = 0; i < steps; ++i) {
        const float share = (static_cast<float>(i) + 0.5f) / steps;
        depth += medium_at(Point::along(height, way, length * share * share).height).extinction *
                 (2 * share * length / steps);
      }
      transmittance_.at(x, y) = glm::exp(-depth);
    }
  }
}

void Atmosphere::tabulate_multiple_scattering() {
  constexpr int bands = 10;
  constexpr std::array bearings = {0.866f, 0.0f, -0.866f};  // Cosines, evenly round half a turn.
  const Size size = multiple_.size;
  const Point ground;
  for (int y = 0; y < size.height; ++y) {
    std::vector<Vec3> second_order(static_cast<std::size_t>(size.width), Vec3(0));
    Vec3 returned(0);  // The share of light from here that is scattered back.
    for (int band = 0; band < bands; ++band) {
      const float low = signed_square(share_at(band, bands + 1));
      const float high = signed_square(share_at(band + 1, bands + 1));
      const float share = (high - low) / 2;
      const Ray path = ray(height_of_row(share_at(y, size.height)), std::asin((low + high) / 2));
      for (const Ray::Step& step : path.steps) returned += (step.rayleigh + step.mie) * share;
      for (int x = 0; x < size.width; ++x) {
        const float rise = signed_square(share_at(x, size.width));
        Vec3 light(0);
        for (const float bearing : bearings) {
          const Vec2 sun(std::sqrt(1 - rise * rise) * bearing, rise);
          for (const Ray::Step& step : path.steps) {
            light += (step.rayleigh + step.mie) *
                     transmittance(step.point, glm::dot(step.point.up, sun));
          }
        }
        const Vec3 bounced = path.from_ground * transmittance(ground, rise) *
                             (std::max(rise, 0.0f) * ground_albedo / pi_f);
        second_order[static_cast<std::size_t>(x)] +=
            (light * (isotropic_phase / bearings.size()) + bounced) * share;
      }
    }
    for (int x = 0; x < size.width; ++x) {
      multiple_.at(x, y) =
          glm::sqrt(glm::sqrt(second_order[static_cast<std::size_t>(x)] / (1.0f - returned)));
    }
  }
}

}  // namespace spinney::world
