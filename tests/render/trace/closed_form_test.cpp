// Whole pictures against answers that are known exactly.

#include "render/trace/traced_shot.hpp"

namespace spinney::test {
namespace {

/// The share of a surface's light that comes from a square of half side `half`, straight above it.
double view_factor(double half, double height) {
  const double ratio = half / std::hypot(half, height);
  return 4 / pi * ratio * std::atan(ratio);
}

Material glowing(float radiance, float albedo = 0) {
  Material material = lambertian(albedo);
  material.emissive = {radiance, radiance, radiance};
  material.side = Side::back;
  return material;
}

TEST(PathTracer, MakesEveryWhiteMaterialVanishInAFurnace) {
  const std::vector<Material> materials = {
      lambertian(1),
      {.roughness = 0.3f},
      {.metallic = 1, .roughness = 0},
      {.metallic = 1, .roughness = 0.8f},
      {.clearcoat = 1, .clearcoat_roughness = 0.1f},
      {.sheen_color = {1, 1, 1}, .sheen_roughness = 0.6f},
      {.roughness = 0, .transmission = 1},
      {.roughness = 0, .transmission = 1, .thickness = 1_m},
      {.roughness = 0, .transmission = 1, .thickness = 1_m, .dispersion = 2},
      {.opacity = 0.5f, .alpha_mode = AlphaMode::blend},
      {.diffuse_transmission = 0.5f}};
  for (std::size_t i = 0; i < materials.size(); ++i) {
    Shot shot = traced_shot();
    shot.options.environment = even_sky();
    shot.options.background = EnvironmentBackground();
    shot.options.tracing.bounces = 64;
    shot.add(make_sphere(0.95_m), materials[i]);
    EXPECT_TRUE(is_near(DVec3(mean_of(radiance_of(shot))), DVec3(1), 0.012)) << i;
  }
}

TEST(PathTracer, SumsTheGeometricSeriesInsideAGlowingBox) {
  for (const int bounces : {0, 1, 3, 40}) {
    Shot shot = traced_shot();
    shot.add(make_box({10_m, 10_m, 10_m}), glowing(1, 0.6f));
    shot.options.tracing.bounces = bounces;
    const double expected = (1 - std::pow(0.6, bounces + 2)) / (1 - 0.6);
    EXPECT_NEAR(mean_of(radiance_of(shot)).g, expected, 0.01 * expected) << bounces;
  }
}

class BothTracedQualities : public testing::TestWithParam<Quality> {
 protected:
  /// Of a floor whose albedo is a half.
  static Shot floor_shot() {
    Shot shot = traced_shot(GetParam());
    shot.options.size = {32, 32};
    add_square(shot, lambertian(0.5f), 100, DVec3(0));
    look_closely_at(shot, 0, 0);
    return shot;
  }
  static void expect_mean(Shot& shot, double expected) {
    EXPECT_NEAR(mean_of(radiance_of(shot)).g, expected,
                (GetParam() == Quality::best ? 0.005 : 0.02) * expected);
  }
};

TEST_P(BothTracedQualities, LightAFloorByAnEmissivePanel) {
  Shot shot = floor_shot();
  add_square(shot, glowing(4), 1, {0, 0, 1});
  expect_mean(shot, 0.5 * 4 * view_factor(0.5, 1));
}

TEST_P(BothTracedQualities, LightAFloorByARectangle) {
  Shot shot = floor_shot();
  shot.add_light({.type = LightType::rectangle, .intensity = 4, .width = 2_m, .height = 2_m},
                 {.translation = {0, 0, 1}});
  expect_mean(shot, 0.5 * 4 * view_factor(1, 1));
}

TEST_P(BothTracedQualities, GiveLampsTheSameLightWhateverTheirSize) {
  for (const double size : {0.0, 0.8}) {
    Shot shot = floor_shot();
    shot.add_light({.type = LightType::point, .intensity = 8, .radius = meters(size)},
                   {.translation = {0, 0, 2}});
    shot.add_light({.intensity = 1, .angular_diameter = degrees(30 * size)},
                   look_at({0, 0.6, 0.8}, DVec3(0)));
    expect_mean(shot, 0.5 / pi * (8.0 / 4 + 0.8));
  }
}

TEST_P(BothTracedQualities, ShadowTheSky) {
  Shot shot = floor_shot();
  shot.options.environment = even_sky();
  add_square(shot, lambertian(0), 2, {0, 0, 1});
  expect_mean(shot, 0.5 * (1 - view_factor(1, 1)));
}

TEST_P(BothTracedQualities, FindATinySunInATurnedSky) {
  constexpr Size size = {128, 64};
  HdrImage panorama = {size, std::vector(size.area(), Color())};
  panorama.at(64, 31) = panorama.at(63, 31) = panorama.at(64, 32) =
      panorama.at(63, 32) = {512, 512, 512};
  Shot shot = floor_shot();
  // The panorama's middle is toward +x, which this turns to +z.
  shot.options.environment =
      Environment(panorama).with_rotation(rotation_about({0, 1, 0}, -90_deg));
  const double lux = 4 * 512 * (2 * pi / size.width) * (pi / size.height);
  EXPECT_NEAR(mean_of(radiance_of(shot)).g, 0.5 / pi * lux,
              (GetParam() == Quality::best ? 0.005 : 0.05) * lux / 2 / pi);
  add_square(shot, lambertian(0), 0.5, {0, 0, 1});
  EXPECT_LT(mean_of(radiance_of(shot)).g, 1e-3);
}

TEST_P(BothTracedQualities, CastHalfAShadowAtTheMiddleOfAPenumbra) {
  Shot shot = floor_shot();
  shot.add_light({.intensity = 1, .angular_diameter = 10_deg});
  add_square(shot, lambertian(0), 4, {2, 0, 1});
  expect_mean(shot, 0.5 / pi / 2);
}

TEST_P(BothTracedQualities, DimALampByWhatBlendedAndClearSheetsTake) {
  Shot shot = floor_shot();
  shot.options.tracing.bounces = 0;
  shot.add_light({.intensity = 1});
  add_square(shot, {.opacity = 0.25f, .alpha_mode = AlphaMode::blend}, 0.1, {0, 0, 3});
  add_square(shot, {.base_color = {0.5f, 0.5f, 0.5f}, .roughness = 0, .transmission = 1}, 0.1,
             {0, 0, 4});
  expect_mean(shot, 0.5 / pi * 0.75 * 0.5 * 0.96);
}

TEST_P(BothTracedQualities, CountALampWithASizeOnceBehindAPane) {
  const std::array<Light, 2> lamps = {
      {{.type = LightType::rectangle, .intensity = 4},
       {.type = LightType::point, .intensity = 4, .radius = 0.2_m}}};
  const std::array lux = {4 * pi * view_factor(0.5, 2), 1.0};
  for (std::size_t i = 0; i < lamps.size(); ++i) {
    Shot shot = floor_shot();
    shot.options.tracing.bounces = 0;
    shot.add_light(lamps[i], {.translation = {0, 0, 2}});
    add_square(shot, {.roughness = 0, .transmission = 1}, 3, {0, 0, 1.7});
    expect_mean(shot, 0.5 / pi * 0.96 * lux[i]);
  }
}

TEST_P(BothTracedQualities, LetTheSunThroughASkyDome) {
  Shot shot = floor_shot();
  shot.add_light({.intensity = pi_f});
  Material sky = unlit({0.2f, 0.2f, 0.2f});
  sky.side = Side::back;
  shot.add(make_sphere(40_m), sky);
  expect_mean(shot, 0.5 * 1.2);
}

TEST_P(BothTracedQualities, KeepASmallShadowThatIsSeenFromFarAway) {
  Shot shot = floor_shot();
  shot.add_light({.intensity = pi_f}, look_at({1, 0, 0.25}, DVec3(0)));
  shot.add(make_box({0.1_m, 1_m, 0.1_m}), lambertian(0), {.translation = {0.15, 0, 0}});
  shot.options.camera = Viewpoint{{.translation = {0, 0, 1000}}, {Orthographic{0.05_m}}};
  EXPECT_LT(mean_of(radiance_of(shot)).g, 1e-3);
}

TEST_P(BothTracedQualities, ShowInAMirrorWhatIsBehindTheCamera) {
  Shot shot = traced_shot(GetParam());
  add_square(shot, {.base_color = {0.5f, 0.5f, 0.5f}, .metallic = 1, .roughness = 0}, 4, DVec3(0));
  add_square(shot, unlit({0.8f, 0.8f, 0.8f}), 50, {0, 0, 5});
  expect_mean(shot, 0.4);
}

INSTANTIATE_TEST_SUITE_P(, BothTracedQualities, testing::Values(Quality::good, Quality::best),
                         [](const auto& own) {
                           return own.param == Quality::good ? "Good" : "Best";
                         });

TEST(PathTracer, PassesThroughASlabWhatFresnelAndBeerSay) {
  Shot shot = traced_shot();
  add_square(shot, unlit(), 50, {0, 0, -2});
  shot.add(make_box({5_m, 5_m, 0.5_m}), {.roughness = 0,
                                         .transmission = 1,
                                         .thickness = 0.1_m,
                                         .attenuation_color = {1, 0.25f, 1},
                                         .attenuation_distance = 1_m});
  const auto through = [](double kept) {
    return 0.96 * 0.96 * kept / (1 - 0.04 * 0.04 * kept * kept);
  };
  EXPECT_TRUE(
      is_near(DVec3(mean_of(radiance_of(shot))), {through(1), through(0.5), through(1)}, 0.005));
}

TEST(PathTracer, ShowsAPointBehindFrostedGlassAsItDoesASmallBall) {
  const auto seen = [](Length radius) {
    Shot shot = traced_shot(Quality::best, 256);
    shot.add(make_box({3_m, 3_m, 0.05_m}),
             {.roughness = 0.6f, .transmission = 1, .thickness = 1_m});
    shot.add_light({.type = LightType::point, .radius = radius}, {.translation = {0, 0, -2}});
    shot.options.tracing.bounces = 1;
    return mean_of(radiance_of(shot)).g;
  };
  EXPECT_NEAR(seen(0_m) / seen(0.1_m), 1, 0.1);
}

TEST(PathTracer, LetsATransparentBackgroundThroughDispersiveGlass) {
  Shot shot = traced_shot(Quality::best, 256);
  shot.add(make_box({5_m, 5_m, 0.5_m}),
           {.roughness = 0, .transmission = 1, .thickness = 1_m, .dispersion = 1});
  EXPECT_NEAR(mean_of(radiance_of(shot)).a, 1 - 0.96 / 1.04, 0.05);
}

TEST(PathTracer, ShiftsEachColourByItsOwnIndexInATiltedSlab) {
  const auto covered = [](float dispersion) {
    Shot shot = traced_shot(Quality::best, 256);
    shot.options.size = {32, 4};
    shot.options.camera = Viewpoint{{.translation = {0, 0, 4}}, {Orthographic{0.25_m}}};
    shot.options.background = EnvironmentBackground();
    add_square(shot, unlit(), 20, {10, 0, -4});
    shot.add(make_box({5_m, 1_m, 1_m}),
             {.roughness = 0,
              .specular = 0,
              .transmission = 1,
              .thickness = 1_m,
              .dispersion = dispersion},
             {.rotation = rotation_about({0, 1, 0}, 45_deg)});
    return DVec3(mean_of(radiance_of(shot))) * 2.0 - 1.0;  // In metres, more than without the slab.
  };
  const double shift = std::sin(pi / 4) * (1 - std::cos(pi / 4) / std::sqrt(1.5 * 1.5 - 0.5));
  EXPECT_TRUE(is_near(glm::abs(covered(0)), DVec3(shift), 0.005));
  const DVec3 split = glm::abs(covered(10));
  EXPECT_GT(split.b, split.g + 0.01);
  EXPECT_GT(split.g, split.r + 0.01);
}

}  // namespace
}  // namespace spinney::test
