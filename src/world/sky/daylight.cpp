// Noon is some 400,000 times as bright as a full moon. The eye's adaptation is put into the light
// and not into the camera, so that each hour can be read at one exposure, beside a scene's lamps.

#include "world/sky/daylight.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/affine.hpp"
#include "render/shading/constants.hpp"
#include "spinney/world/world.hpp"
#include "world/sky/atmosphere.hpp"

namespace spinney::world {
namespace {

/// Above the air by day. It is nearly twice what gives the default sun's light: a picture has less
/// range than the eye, and its shadows need the fill.
constexpr Vec3 sky_lux(12.8f, 13.8f, 14.6f);
/// Of the sun's light. It is more than the real moon's, so that it takes over as twilight's colours
/// fade, and it is blue as night is to the eye.
constexpr Vec3 moon_share = Vec3(0.58f, 0.75f, 1.15f) * 0.15e-4f;
/// What is shown goes with this power of the light that there is.
constexpr float adaptation = 0.143f;

float brightness_of(const Vec3& light) { return glm::dot(light, luminance_weights); }

/// For 1 lux above the air.
struct Metering {
  Vec3 ambient{0};
  Vec3 haze{0};
  Vec3 direct{0};
};

Metering meter(float rise) {
  constexpr std::array elevations = {0.06f, 0.25f, 0.6f, 1.1f};
  constexpr std::array shares = {0.02f, 0.14f, 0.4f, 0.44f};  // Of the light on level ground.
  constexpr int bearings = 6;
  static const std::array rays = {
      Atmosphere::view_ray(elevations[0]), Atmosphere::view_ray(elevations[1]),
      Atmosphere::view_ray(elevations[2]), Atmosphere::view_ray(elevations[3])};
  const Atmosphere& air = Atmosphere::earth();
  const float level = std::sqrt(std::max(1 - rise * rise, 0.0f));
  Metering metering;
  Vec3 haze_inverse(0);  // The glow round a low sun would swamp a plain mean.
  for (std::size_t i = 0; i < rays.size(); ++i) {
    for (int bearing = 0; bearing < bearings; ++bearing) {
      const Vec2 sun(level * std::cos((static_cast<float>(bearing) + 0.5f) * pi_f / bearings),
                     rise);
      const Vec2 way(std::cos(elevations[i]), std::sin(elevations[i]));
      // The aureole is too narrow for so few rays, and would come and go as it passed them.
      const Vec3 radiance =
          air.in_scatter(rays[i], sun).radiance(std::min(glm::dot(way, sun), 0.85f));
      metering.ambient += radiance * (shares[i] / bearings);
      if (i == 0) haze_inverse += 1.0f / (radiance + 1e-20f);
    }
  }
  metering.haze = float{bearings} / haze_inverse;
  // Light from below the horizon would shine up through the land.
  metering.direct =
      air.transmittance(Atmosphere::Point::along(Atmosphere::eye_height, {0, 1}, 0), rise) *
      glm::smoothstep(0.0f, 0.025f, rise);
  return metering;
}

/// What the exposure goes by: mostly the sky, which must not burn out at dusk.
float key_of(const Vec3& ambient, const Vec3& direct) {
  return brightness_of(ambient + direct * 0.01f);
}

}  // namespace

Daylight daylight_for(const Vec3& to_sun) {
  static const Metering usual =
      meter(static_cast<float>(std::sin(Sunlight().elevation.in_radians())));
  const Metering sun = meter(to_sun.y);
  const Metering moon = meter(-to_sun.y);

  const Vec3 ambient = sun.ambient + moon.ambient * moon_share;
  const Vec3 direct = sun.direct + brightness_of(moon.direct) * moon_share;
  const float exposure =
      std::pow(key_of(ambient, direct) / key_of(usual.ambient, usual.direct), adaptation - 1);
  const Vec3 lux = sky_lux * exposure;
  return {.to_sun = to_sun,
          .sun = lux,
          .moon = lux * moon_share,
          .ambient = lux * ambient,
          .haze = with_shoulder(lux * (sun.haze + moon.haze * moon_share)),
          .light_filter = direct * exposure / usual.direct};
}

Vec3 Daylight::fog_color() const {
  const float least = std::min({haze.r, haze.g, haze.b, neutral_toe});
  const Vec3 color = haze - (least - neutral_toe_curve * least * least);
  const float peak = std::max({color.r, color.g, color.b});
  if (peak <= neutral_knee) return color;
  return color * ((1 - neutral_headroom * neutral_headroom / (peak - neutral_pole)) / peak);
}

}  // namespace spinney::world
