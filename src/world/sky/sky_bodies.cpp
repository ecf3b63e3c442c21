// The sun, the moon and the stars are only to be seen. They are far too dim to light anything,
// which the scene's light does, and the discs are larger than life so that their texels do not
// show.

#include <algorithm>
#include <cmath>

#include "assets/panorama.hpp"
#include "assets/rgb9e5.hpp"
#include "core/random.hpp"
#include "foliage/noise.hpp"
#include "world/sky/atmosphere.hpp"
#include "world/sky/sky_panorama.hpp"

namespace spinney::world {
namespace {

class BodyPainter {
 public:
  BodyPainter(const CloudLayer& clouds, std::span<std::uint32_t> panorama)
      : clouds_(clouds), panorama_(panorama) {}

  /// `radiance_at` is given each direction within `reach` radians, less the centre.
  template <class Radiance>
  void add_disc(const Vec3& center, float reach, const Radiance& radiance_at) const {
    constexpr float texels_a_radian = sky_size.height / pi_f;
    const float from_zenith = std::acos(std::clamp(center.y, -1.0f, 1.0f));
    const int top = std::max(static_cast<int>((from_zenith - reach) * texels_a_radian), 0);
    const int bottom = std::min(static_cast<int>((from_zenith + reach) * texels_a_radian) + 1,
                                sky_size.height / 2);
    const float ring = std::sin(from_zenith);
    const float half_width = ring > reach ? std::asin(reach / ring) : pi_f;
    const int columns =
        std::min(static_cast<int>(2 * half_width * texels_a_radian) + 3, sky_size.width);
    const int left = static_cast<int>((std::atan2(center.z, center.x) + 3 * pi_f - half_width) *
                                      texels_a_radian);
    for (int y = top; y < bottom; ++y) {
      for (int i = 0; i < columns; ++i) {
        const int x = (left + i) % sky_size.width;
        const Vec3 way = panorama_direction((static_cast<float>(x) + 0.5f) / sky_size.width,
                                            (static_cast<float>(y) + 0.5f) / sky_size.height);
        if (glm::distance(way, center) > reach) continue;
        add(x, y, radiance_at(way - center) * glm::smoothstep(0.0f, 0.008f, way.y));
      }
    }
  }

  void add(int x, int y, const Vec3& radiance) const {
    const std::size_t texel = sky_size.index(x, y);
    float clear = 1;
    if (texel < clouds_.cover_and_depth.size()) {
      clear -= static_cast<float>(clouds_.cover_and_depth[texel] & 0xffff) / CloudLayer::one;
    }
    panorama_[texel] = to_rgb9e5(from_rgb9e5(panorama_[texel]) + radiance * (clear * clear));
  }

 private:
  const CloudLayer& clouds_;
  std::span<std::uint32_t> panorama_;
};

/// The colour that the air leaves to white light, with 1 for its largest channel.
Vec3 tint_at(float rise) {
  const Vec3 left = Atmosphere::earth().transmittance(
      Atmosphere::Point::along(Atmosphere::eye_height, {0, 1}, 0), std::max(rise, 0.0f));
  return left / left.r;
}

/// Falls smoothly to nothing at `reach`.
float glow_at(float distance, float width, float reach) {
  return (1 - glm::smoothstep(0.0f, reach, distance)) / (1 + distance * distance / (width * width));
}

void add_sun(const BodyPainter& painter, const Vec3& to_sun) {
  constexpr float radius = 0.008f;
  constexpr float reach = 0.08f;
  const Vec3 tint = tint_at(to_sun.y);
  const float shown = glm::smoothstep(-0.03f, 0.0f, to_sun.y);
  painter.add_disc(to_sun, reach, [&](const Vec3& offset) {
    const float distance = glm::length(offset);
    const float disc = std::exp(-distance * distance / (radius * radius));
    return (glm::sqrt(tint) * (30 * disc) + tint * (3 * glow_at(distance, 0.015f, reach))) * shown;
  });
}

void add_moon(const BodyPainter& painter, const Vec3& to_moon, float night) {
  constexpr float radius = 0.016f;
  constexpr float reach = 0.08f;
  const Vec3 tint = glm::sqrt(glm::sqrt(tint_at(to_moon.y)));
  const float shown = glm::smoothstep(-0.02f, 0.06f, to_moon.y);
  painter.add_disc(to_moon, reach, [&](const Vec3& offset) {
    const float distance = glm::length(offset);
    const float disc = 1 - glm::smoothstep(radius - 0.003f, radius + 0.003f, distance);
    const Vec2 place = Vec2(offset.x + offset.z, offset.y) * (1.3f / radius);
    const float seas = disc > 0 ? static_cast<float>(fractal_at(3, place, 2)) : 0;
    return (tint * (disc * (0.85f + 0.45f * seas)) +
            Vec3(0.07f, 0.09f, 0.13f) * (night * glow_at(distance, 0.025f, reach))) *
           shown;
  });
}

/// They stand still, since a star that crossed from texel to texel would flicker.
void add_stars(const BodyPainter& painter, float night) {
  constexpr int count = 2500;
  Random random(0);
  for (int i = 0; i < count; ++i) {
    const double rise = random.share();
    const auto x = static_cast<int>(random.share() * sky_size.width);
    const double magnitude = random.share();
    const Vec3 color =
        glm::mix(Vec3(1, 0.85f, 0.7f), Vec3(0.7f, 0.85f, 1), static_cast<float>(random.share()));
    const double radiance =
        (0.012 + 0.3 * std::pow(magnitude, 14)) * glm::smoothstep(0.02, 0.3, rise);
    const auto y = static_cast<int>(std::acos(rise) / pi * sky_size.height);
    painter.add(x, y, color * (static_cast<float>(radiance) * night));
  }
}

}  // namespace

void paint_bodies(const Daylight& now, const CloudLayer& clouds,
                  std::span<std::uint32_t> panorama) {
  const BodyPainter painter(clouds, panorama);
  const float night = glm::smoothstep(0.08f, 0.2f, -now.to_sun.y);
  add_sun(painter, now.to_sun);
  add_moon(painter, -now.to_sun, night);
  if (night > 0) add_stars(painter, night);
}

}  // namespace spinney::world
