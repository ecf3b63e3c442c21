#include <set>

#include "assets/cooked_environment.hpp"
#include "assets/panorama.hpp"
#include "assets/rgb9e5.hpp"
#include "core/srgb.hpp"
#include "support/testing.hpp"
#include "world/sky/atmosphere.hpp"

namespace spinney::test {
namespace {

float sum_of(const Vec3& color) { return color.r + color.g + color.b; }

Vec3 sky_toward(const Environment& sky, const DVec3& way) {
  const CookedEnvironment& cooked = *CookedEnvironment::of(sky);
  const Size size = cooked.panorama_size;
  const auto x = static_cast<int>((std::atan2(way.z, way.x) / (2 * pi) + 0.5) * size.width);
  const auto y = static_cast<int>(std::acos(way.y) / pi * size.height);
  return from_rgb9e5(cooked.texels[size.index(x % size.width, y)]);
}

/// A plain under a clear sky, whose clock goes round in 24 seconds.
class Daytime : public testing::Test {
 protected:
  Daytime() {
    Field field;
    field.set_heights({-32, -32}, Raster<float>(Size{65, 65}));
    world = instantiate(scene, std::move(field), setting);
  }

  Environment at_hour(double hour) { return set_world_time(scene, world, setting, seconds(hour)); }
  [[nodiscard]] Light light() const { return *scene.light(world.sun); }
  [[nodiscard]] Color fog_color() const { return scene.fog().value_or(Fog()).color; }
  [[nodiscard]] DVec3 to_light() const {
    return scene.transform(world.sun).rotation * Vec3(0, 0, 1);
  }

  Day day = {.hour = 0, .until = 24, .duration = 24_s, .day_of_year = 81};
  Setting setting = {.sun = Sunlight(),
                     .sky = Sky{.clouds = 0},
                     .fog = Fog{haze_color(Sky()), ExponentialFog()},
                     .cameras = {{"level", {0, 2, 20}, {0, 2, 0}}},
                     .day = day};
  Scene scene;
  WorldInstance world;
};

TEST(SunDirection, FollowsTheHourTheLatitudeAndTheSeason) {
  constexpr int equinox = 81;
  constexpr int june = 172;
  EXPECT_TRUE(is_near(sun_direction({.hour = 6, .day_of_year = equinox}), {1, 0, 0}, 0.01));
  EXPECT_TRUE(is_near(sun_direction({.hour = 18, .day_of_year = equinox}), {-1, 0, 0}, 0.01));
  EXPECT_TRUE(is_near(sun_direction({.latitude = 50_deg, .day_of_year = june}),
                      direction_at(0_deg, 63.44_deg), 0.002));
  EXPECT_TRUE(is_near(sun_direction({.latitude = -50_deg, .day_of_year = june}),
                      direction_at(180_deg, 16.56_deg), 0.002));
  EXPECT_TRUE(is_near(sun_direction({.hour = 0, .latitude = 80_deg, .day_of_year = june}),
                      direction_at(180_deg, 13.44_deg), 0.002));
  EXPECT_TRUE(is_near(sun_direction({.day_of_year = equinox, .north = 90_deg}),
                      direction_at(270_deg, 45_deg), 0.01));
  EXPECT_DOUBLE_EQ(hour_at({.hour = 22, .until = 26, .duration = 8_s}, 12_s), 4);
  EXPECT_DOUBLE_EQ(hour_at({.hour = 1, .until = 5, .duration = 8_s}, -4_s), 23);
  EXPECT_ERROR(sun_direction({.hour = 25}), "from 0 to 24");
  EXPECT_ERROR(sun_direction({.latitude = 91_deg}), "latitude");
  EXPECT_ERROR(sun_direction({.until = 13, .duration = 0_s}), "duration");
}

TEST(Atmosphere, PassesAndScattersWhatItsOpticalDepthSays) {
  using world::Atmosphere;
  const Atmosphere& air = Atmosphere::earth();
  // Each coefficient times its scale height, or half of the ozone's width.
  const double rayleigh = 13.558e-3 * 8;
  const double depth = rayleigh + 12e-3 * 1.11 * 1.2 + 1.881e-3 * 15;
  const Atmosphere::Point ground;
  EXPECT_NEAR(air.transmittance(ground, 1).g, std::exp(-depth), 0.003);
  EXPECT_NEAR(air.transmittance(ground, 0.5f).g, std::exp(-2 * depth), 0.005);
  EXPECT_EQ(air.transmittance(ground, -0.1f), Vec3(0));
  // With the sun overhead, light that is scattered straight down has crossed all of the air.
  const Atmosphere::InScatter down = air.in_scatter(Atmosphere::ray(0, pi_f / 2), {0, 1});
  EXPECT_NEAR(down.rayleigh.g, rayleigh * std::exp(-depth), 0.002);
  EXPECT_GT(down.multiple.b, 2 * down.multiple.r);
}

TEST_F(Daytime, IsBlueAtNoonRedAtSunsetAndMoonlitAtNight) {
  const DVec3 high = direction_at(180_deg, 60_deg);
  const DVec3 west = direction_at(275_deg, 2_deg);
  const Vec3 noon = sky_toward(at_hour(12), high);
  EXPECT_GT(noon.b, 2 * noon.r);
  EXPECT_TRUE(is_near(to_light(), sun_direction(day, 12_s)));
  EXPECT_NEAR(light().intensity, Sunlight().lux, 0.5);
  EXPECT_GT(fog_color().blue, fog_color().red);

  const Environment sunset = at_hour(17.85);
  EXPECT_GT(sky_toward(sunset, west).r, 2 * sky_toward(sunset, west).b);
  EXPECT_GT(sum_of(sky_toward(sunset, sun_direction(day, 17.85_s))), 10);
  EXPECT_GT(light().color.red, 4 * light().color.blue);
  EXPECT_GT(fog_color().red, fog_color().blue);

  const Environment night = at_hour(23);
  EXPECT_LT(sum_of(sky_toward(night, high)), sum_of(noon) / 3);
  EXPECT_TRUE(is_near(to_light(), -sun_direction(day, 23_s)));
  EXPECT_GT(sum_of(sky_toward(night, to_light())), 1.5);
  EXPECT_GT(light().color.blue, light().color.red);
  EXPECT_LT(light().intensity, Sunlight().lux / 2);
}

TEST_F(Daytime, CanBeReadAtEachHourAndItsFogMeetsItsHorizon) {
  Engine engine;
  const auto picture_at = [&](double hour) {
    return engine.render(scene, {},
                         {.size = {16, 16},
                          .camera = world.cameras[0],
                          .environment = at_hour(hour),
                          .background = EnvironmentBackground()});
  };
  for (const double hour : {0.0, 5.0, 6.0, 7.0, 18.4, 18.7, 19.3}) {
    const Image picture = picture_at(hour);
    for (const Pixel pixel : {picture.at(8, 1), picture.at(8, 14)}) {
      EXPECT_GT(pixel.red + pixel.green + pixel.blue, 50) << hour;
      EXPECT_LT(pixel.red + pixel.green + pixel.blue, 700) << hour;
    }
  }
  const Pixel horizon = picture_at(10).at(8, 6);
  EXPECT_TRUE(is_near(horizon, shown(to_vector(fog_color())), 16));
}

TEST_F(Daytime, NeverJumpsAndNeverShinesFromBelow) {
  Vec3 last_light(0);
  Vec3 last_fog(0);
  for (int step = 0; step <= 600; ++step) {
    const double hour = 17 + step / 200.0;
    pose_world(scene, world, setting, seconds(hour));
    const Vec3 lux = to_vector(light().color) * light().intensity;
    if (step > 0) {
      EXPECT_LT(glm::distance(lux, last_light), 0.3) << hour;
      EXPECT_LT(glm::distance(to_vector(fog_color()), last_fog), 0.03) << hour;
    }
    EXPECT_GE(to_light().y, -1e-6) << hour;
    last_light = lux;
    last_fog = to_vector(fog_color());
  }
}

TEST_F(Daytime, ShedsTheLightOfItsPanorama) {
  setting.sky = Sky{.clouds = 0.4};
  const Environment sky = at_hour(17);
  const CookedEnvironment& cooked = *CookedEnvironment::of(sky);
  const Size size = cooked.panorama_size;
  const auto [first, side] = cooked.levels.back();
  for (const glm::ivec2 texel : {glm::ivec2(7, 7), glm::ivec2(1, 8), glm::ivec2(14, 7)}) {
    const Vec3 normal = octahedral_direction(texel.x, texel.y, side);
    Vec3 sum(0);
    float weights = 0;
    for (int y = 4; y < size.height; y += 8) {
      for (int x = 4; x < size.width; x += 8) {
        const Vec3 way =
            panorama_direction((static_cast<float>(x) + 0.5f) / static_cast<float>(size.width),
                               (static_cast<float>(y) + 0.5f) / static_cast<float>(size.height));
        const float weight = std::max(glm::dot(way, normal), 0.0f) * std::hypot(way.x, way.z);
        sum += from_rgb9e5(cooked.texels[size.index(x, y)]) * weight;
        weights += weight;
      }
    }
    const std::size_t index =
        static_cast<std::size_t>(first) + Size{side, side}.index(texel.x, texel.y);
    EXPECT_TRUE(is_near(from_rgb9e5(cooked.texels[index]), sum / weights, 0.02));
  }
}

TEST_F(Daytime, ReusesTheSkiesThatWereLetGoAndLeavesTheOthersAlone) {
  const Environment kept = at_hour(9);
  const std::span texels = CookedEnvironment::of(kept)->texels;
  const std::vector before(texels.begin(), texels.end());
  std::set<const CookedEnvironment*> addresses;
  std::set<std::uint64_t> versions;
  Environment sky = kept;
  for (const double hour : {10.0, 23.0, 12.0, 18.0, 9.0}) {
    sky = at_hour(hour);
    addresses.insert(CookedEnvironment::of(sky));
    versions.insert(CookedEnvironment::of(sky)->version);
  }
  EXPECT_EQ(addresses.size(), 2);
  EXPECT_EQ(versions.size(), 5);
  EXPECT_EQ(CookedEnvironment::of(at_hour(9)), CookedEnvironment::of(sky));
  const Environment alone = make_environment(world, setting, 33_s, 1);
  world = {};
  EXPECT_TRUE(std::ranges::equal(texels, before));
  EXPECT_TRUE(std::ranges::equal(CookedEnvironment::of(sky)->texels, before));
  EXPECT_TRUE(std::ranges::equal(CookedEnvironment::of(alone)->texels, before));
}

TEST(Sky, StaysAGradientIfItHasColoursAndLeavesTheSunAndTheFogAlone) {
  const Setting setting = {.sun = Sunlight{.elevation = 3_deg},
                           .sky = Sky{.zenith = {0.5f, 0, 0}, .clouds = 0},
                           .fog = Fog{{0.1f, 0.2f, 0.3f}}};
  Scene scene;
  const WorldInstance world = instantiate(scene, Field(), setting);
  const Environment sky = set_world_time(scene, world, setting, 5_s);
  EXPECT_TRUE(is_near(sky_toward(sky, {0, 1, 0}), {0.5, 0, 0}, 0.04));
  EXPECT_EQ(scene.light(world.sun)->color, Sunlight().color);
  EXPECT_EQ(scene.light(world.sun)->intensity, Sunlight().lux);
  EXPECT_EQ(scene.fog().value_or(Fog()).color, (Color{0.1f, 0.2f, 0.3f}));
  EXPECT_EQ(scene.field(world.root)->time(), 5_s);
}

TEST(Sky, RefusesADayWithoutAnAtmosphereAndLeavesTheSceneAsItWas) {
  Scene scene;
  EXPECT_ERROR(instantiate(scene, Field(), {.fog = Fog(), .day = Day()}), "needs a sun");
  EXPECT_TRUE(scene.nodes().empty());
  EXPECT_FALSE(scene.fog());
  Setting setting = {.sky = Sky{.is_gradient = true}};
  set_hour(setting, 23);
  scene.set_fog(Fog());
  setting.fog = Fog();
  instantiate(scene, Field(), setting);
  EXPECT_EQ(scene.fog().value_or(Fog{{}}).color, Fog().color);  // It is the scene's own.
}

}  // namespace
}  // namespace spinney::test
