// Whole pictures against answers that are known analytically.

#include "assets/panorama.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

const Material matt = {.roughness = 1};

/// What `matt` shows of π lux, lit and seen head on: 0.96 diffuse, and 0.04 of GGX's 1/4.
constexpr float matt_response = 0.97f;

Environment make_environment(FunctionRef<Color(const Vec3&)> radiance) {
  HdrImage panorama{{128, 64}, {}};
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 128; ++x) {
      panorama.pixels.push_back(radiance(panorama_direction((static_cast<float>(x) + 0.5f) / 128,
                                                            (static_cast<float>(y) + 0.5f) / 64)));
    }
  }
  return Environment(panorama);
}

/// With an odd size, the middle pixel is exactly on the axis.
Shot make_lit_wall(const Material& material, const Light& light, const Transform& place = {}) {
  Shot shot;
  shot.options.size = {65, 65};
  shot.add_wall(material);
  shot.add_light(light, place);
  return shot;
}

TEST(Environment, KeepsAWhiteFurnaceWhite) {
  // At half exposure, too much light would show as well as too little.
  const Environment furnace = make_environment([](const Vec3&) { return Color{1, 1, 1}; });
  const Image white{{48, 48}, std::vector<Pixel>(48 * 48, shown(Vec3(0.5f)))};
  for (const float metallic : {0.0f, 0.5f, 1.0f}) {
    for (const float roughness : {0.0f, 0.2f, 0.5f, 0.8f, 1.0f}) {
      Shot shot;
      shot.add(make_sphere(), {.metallic = metallic, .roughness = roughness});
      shot.options = {.size = white.size,
                      .environment = furnace,
                      .background = EnvironmentBackground(),
                      .tone_map = ToneMap::none,
                      .exposure = 0.5f};
      EXPECT_LE(largest_difference(shot.picture(), white), 1) << metallic << ", " << roughness;
    }
  }
}

TEST(Environment, LiesAsItsPictureSaysInMirrorsAndBehind) {
  const auto color_toward = [](const Vec3& direction) { return direction * 0.4f + 0.5f; };
  const Environment environment = make_environment([&](const Vec3& direction) {
    const Vec3 color = color_toward(direction);
    return Color{color.r, color.g, color.b};
  });
  EXPECT_TRUE(is_near(panorama_direction(0.5f, 0.5f), {1, 0, 0}));
  EXPECT_TRUE(is_near(panorama_direction(0.75f, 0.5f), {0, 0, 1}));
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const Vec3 direction = glm::normalize(random.in_cube(1));
    Shot shot;
    shot.options.environment = environment;
    shot.options.background = EnvironmentBackground();
    shot.look(direction * 4.0f, DVec3(0), {Perspective{5_deg}});
    EXPECT_TRUE(is_near(shot.center(), shown(color_toward(-direction)), 2));
    shot.add(make_plane(), {.metallic = 1, .roughness = 0}, look_at(DVec3(0), -direction));
    EXPECT_TRUE(is_near(shot.center(), shown(color_toward(direction)), 3));
  }
}

TEST(Environment, HoldsRadianceFarPastItsTexelFormat) {
  Shot shot;
  shot.add_wall(matt);
  shot.options.environment = make_environment([](const Vec3&) { return Color{4e6f, 2e6f, NAN}; });
  shot.options.exposure = 1e-7f;
  EXPECT_TRUE(is_near(shot.center(), shown({0.4f, 0.2f, 0})));
}

TEST(Studio, LightsBareMetalFromEverySideAndTellsABoxsFacesApart) {
  for (const float metallic : {0.0f, 1.0f}) {
    Shot shot;
    shot.add(make_box(),
             {.base_color = {0.8f, 0.8f, 0.8f}, .metallic = metallic, .roughness = 0.1f});
    shot.options = {.size = {100, 100}};
    const Image picture = shot.picture();
    const int front = picture.at(35, 55).green;
    EXPECT_GE(std::abs(picture.at(85, 50).green - front), 8) << metallic;
    EXPECT_GE(std::abs(picture.at(50, 11).green - front), 8) << metallic;
    for (int azimuth = 0; azimuth < 360; azimuth += 45) {
      for (const Angle elevation : {-60_deg, 0_deg, 60_deg}) {
        shot.options.camera = Orbit{degrees(azimuth), elevation};
        EXPECT_GT(shot.center().green, 80);
      }
    }
  }
}

TEST(Lights, PiLuxOnAWhiteMattSurfaceIsAboutOne) {
  EXPECT_TRUE(is_near(make_lit_wall(matt, {.color = {1, 0.5f, 0.25f}, .intensity = pi_f}).center(),
                      shown(matt_response * Vec3(1, 0.5f, 0.25f))));
  EXPECT_EQ(make_lit_wall(matt, {.intensity = pi_f}, look_at({0, 0, -1}, DVec3(0))).center(),
            shown(Vec3(0)));
}

TEST(Lights, ReflectByGltfsBrdf) {
  const Vec3 base(0.9f, 0.5f, 0.2f);
  for (const float metallic : {0.0f, 0.4f, 1.0f}) {
    for (const float roughness : {0.3f, 0.7f}) {
      for (const float angle : {0.2f, 0.7f, 1.3f}) {
        const float a2 = std::pow(roughness, 4.0f);
        const float nl = std::cos(angle);
        const float nh = std::cos(angle / 2);
        const float distribution = a2 / (pi_f * std::pow(nh * nh * (a2 - 1) + 1, 2.0f));
        const float specular = distribution * 0.5f / (nl + std::sqrt(nl * nl * (1 - a2) + a2));
        const float schlick = std::pow(1 - nh, 5.0f);
        const Vec3 dielectric = glm::mix(base / pi_f, Vec3(specular), 0.04f + 0.96f * schlick);
        const Vec3 expected =
            glm::mix(dielectric, (base + (1.0f - base) * schlick) * specular, metallic) * nl * 0.4f;
        Shot shot = make_lit_wall(
            {.base_color = {base.r, base.g, base.b}, .metallic = metallic, .roughness = roughness},
            {.intensity = 0.4f}, look_at(direction_at(radians(angle), 0_deg), DVec3(0)));
        EXPECT_TRUE(is_near(shot.center(), shown(expected)))
            << metallic << ", " << roughness << ", " << angle;
      }
    }
  }
}

TEST(Lights, PointsFallOffWithTheSquareAndEndAtTheirRange) {
  const auto lit_from = [](double distance, std::optional<Length> range) {
    return make_lit_wall(matt, {.type = LightType::point, .intensity = pi_f, .range = range},
                         {.translation = {0, 0, distance}})
        .center();
  };
  EXPECT_TRUE(is_near(lit_from(2, {}), shown(Vec3(matt_response / 4))));
  EXPECT_TRUE(is_near(lit_from(2, 4_m), shown(Vec3(matt_response / 4 * 15 / 16))));
  EXPECT_EQ(lit_from(2, 2_m), shown(Vec3(0)));
}

TEST(Lights, SpotsFadeBetweenTheirCones) {
  const auto lit_at = [](Angle off_axis) {
    return make_lit_wall(matt,
                         {.type = LightType::spot,
                          .intensity = pi_f,
                          .inner_cone = 20_deg,
                          .outer_cone = 60_deg},
                         {{0, 0, 1}, rotation_about({0, 1, 0}, off_axis)})
        .center();
  };
  const double share = (std::cos(pi / 4.5) - 0.5) / (std::cos(pi / 9) - 0.5);
  EXPECT_TRUE(is_near(lit_at(19_deg), shown(Vec3(matt_response))));
  EXPECT_TRUE(is_near(lit_at(40_deg), shown(DVec3(matt_response * share * share))));
  EXPECT_EQ(lit_at(61_deg), shown(Vec3(0)));
}

TEST(Lights, AmbientAndHemisphereAreDiffuse) {
  EXPECT_TRUE(is_near(make_lit_wall({.base_color = {1, 0.5f, 0}},
                                    {.type = LightType::ambient, .intensity = pi_f / 2})
                          .center(),
                      shown({0.5f, 0.25f, 0})));
  const Light sky = {.type = LightType::hemisphere,
                     .color = {0, 0, 1},
                     .intensity = pi_f,
                     .ground_color = {1, 0, 0}};
  EXPECT_TRUE(is_near(make_lit_wall(matt, sky).center(), shown({0.5f, 0, 0.5f})));
  EXPECT_TRUE(
      is_near(make_lit_wall(matt, sky, {.rotation = rotation_about({1, 0, 0}, 90_deg)}).center(),
              shown({0, 0, 1})));
}

TEST(ToneMaps, FollowTheirDefinitions) {
  const auto mapped = [](ToneMap tone_map, const Color& radiance, float exposure = 1) {
    Shot shot;
    shot.add_wall(unlit(radiance));
    shot.options.tone_map = tone_map;
    shot.options.exposure = exposure;
    return shot.center();
  };
  EXPECT_TRUE(is_near(mapped(ToneMap::none, {0.1f, 0.3f, 0.7f}, 2), shown({0.2f, 0.6f, 1})));
  EXPECT_TRUE(is_near(mapped(ToneMap::neutral, {0.54f, 0.34f, 0.14f}), shown({0.5f, 0.3f, 0.1f})));
  EXPECT_TRUE(is_near(mapped(ToneMap::neutral, {0.04f, 0.04f, 0.04f}), shown(Vec3(0.01f))));
  EXPECT_TRUE(is_near(mapped(ToneMap::neutral, {4, 0, 0}), shown({0.98345f, 0.30636f, 0.30636f})));
  EXPECT_TRUE(is_near(mapped(ToneMap::aces, {0.6f, 0.6f, 0.6f}), shown(Vec3(0.61912f))));
  EXPECT_EQ(mapped(ToneMap::neutral, {3e38f, 3e38f, 3e38f}, 10), shown(Vec3(1)));
}

}  // namespace
}  // namespace spinney::test
