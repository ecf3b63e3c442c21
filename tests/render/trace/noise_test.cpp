// Denoising, steadiness, and pictures that take their time.

#include <thread>

#include "render/trace/traced_shot.hpp"

namespace spinney::test {
namespace {

/// A room with a chequered back wall and a block, lit by a panel in its ceiling.
Shot make_room(Quality quality, int paths) {
  Shot shot = traced_shot(quality, paths);
  shot.options.size = {48, 48};
  shot.options.tracing.bounces = 3;
  Material walls = lambertian(0.7f);
  walls.side = Side::back;
  shot.add(make_box({2_m, 2_m, 2_m}), walls);
  Image checks({8, 8});
  for (int i = 0; i < 64; ++i) {
    checks.pixels[static_cast<std::size_t>(i)] =
        (i + i / 8) % 2 == 0 ? Pixel{240, 240, 240, 255} : Pixel{90, 90, 90, 255};
  }
  add_square(
      shot,
      {.base_color_map = shot.add_map(checks, ColorSpace::srgb, {.magnify = Filter::nearest}),
       .specular = 0},
      1.5, {0, 0, -0.99});
  shot.add(make_box({0.5_m, 0.6_m, 0.5_m}), lambertian(0.7f),
           {{0.3, -0.7, -0.3}, rotation_about({0, 1, 0}, 25_deg)});
  shot.add(make_plane({0.5_m, 0.5_m}), {.emissive = {1, 1, 1}, .emissive_strength = 10},
           {{0, 0.99, 0.5}, rotation_about({1, 0, 0}, 90_deg)});
  shot.look({0, -0.2, 0.95}, {0, -0.4, -1}, {Perspective{60_deg}});
  return shot;
}

double rms_difference(const Image& first, const Image& second) {
  double sum = 0;
  for (std::size_t i = 0; i < first.pixels.size(); ++i) {
    sum += std::pow(first.pixels[i].green - second.pixels[i].green, 2);
  }
  return std::sqrt(sum / static_cast<double>(first.pixels.size()));
}

TEST(Denoiser, TakesOutMostOfTheNoiseAndLeavesTextureSharp) {
  const Image truth = make_room(Quality::best, 128).picture(2);
  Shot shot = make_room(Quality::best, 4);
  const Image noisy = shot.picture();
  shot.options.tracing.denoiser = Denoiser::built_in;
  const Image denoised = shot.picture();
  EXPECT_LT(rms_difference(denoised, truth), 0.4 * rms_difference(noisy, truth));
  const auto steepest = [](const Image& picture) {
    int most = 0;
    for (int x = 16; x < 32; ++x) {
      most = std::max(most, std::abs(picture.at(x + 1, 12).green - picture.at(x, 12).green));
    }
    return most;
  };
  EXPECT_GT(steepest(denoised), 0.85 * steepest(truth));
}

TEST(Denoiser, CopesWithOnePath) {
  const auto picture = [](int paths, Denoiser denoiser) {
    Shot shot = make_room(Quality::best, paths);
    shot.options.tracing.denoiser = denoiser;
    // At a plain wall, since one path cannot anti-alias an edge.
    shot.look(DVec3(0), {-1, 0, 0}, {Perspective{60_deg}});
    return shot.picture(2);
  };
  const Image truth = picture(64, Denoiser::none);
  EXPECT_LT(rms_difference(picture(1, Denoiser::built_in), truth),
            0.3 * rms_difference(picture(1, Denoiser::none), truth));
}

TEST(Denoiser, DoesNotSpreadTheSunInAMirror) {
  Shot shot = traced_shot(Quality::best, 8);
  shot.options.size = {64, 64};
  shot.options.environment = even_sky(0.1f);
  shot.add(make_sphere(1_m), {.metallic = 1, .roughness = 0});
  shot.add_light({.intensity = 300, .angular_diameter = 5_deg});
  const Image noisy = shot.picture();
  shot.options.tracing.denoiser = Denoiser::built_in;
  EXPECT_LT(count_differing(shot.picture(), noisy, 60), 30);
}

TEST(Denoiser, LosesNoSunlightBehindSolidGlass) {
  Shot shot = traced_shot(Quality::best, 16);
  shot.options.tracing.denoiser = Denoiser::built_in;
  add_square(shot, lambertian(0.1f), 100, DVec3(0));
  shot.add(make_box({3_m, 3_m, 0.1_m}), {.roughness = 0, .transmission = 1, .thickness = 0.1_m},
           {.translation = {0, 0, 1}});
  shot.add_light({.intensity = 10 * pi_f, .angular_diameter = 0.5_deg});
  look_closely_at(shot, 0, 0);
  EXPECT_NEAR(mean_of(radiance_of(shot)).g, 0.96 * 0.96, 0.03);
}

TEST(GoodQuality, GivesABlendedSheetAnEvenShadow) {
  Shot shot = traced_shot(Quality::good);
  add_square(shot, lambertian(1), 100, DVec3(0));
  add_square(shot, unlit({0, 0, 0}, 0.5f), 1, {0, 0, 0.1});
  shot.add_light({.intensity = pi_f, .angular_diameter = 1_deg});
  look_closely_at(shot, 0, 0);
  const Raster<Vec4> picture = radiance_of(shot);
  for (const Vec4& pixel : picture.pixels) EXPECT_NEAR(pixel.g, 0.5, 0.005);
}

TEST(GoodQuality, DoesNotFlickerAsTheCameraSlides) {
  // The picture moves by whole pixels, so what differs between the frames is flicker alone.
  const auto frame = [](int shift) {
    Shot shot = make_room(Quality::good, 1);
    shot.options.size = {128, 128};
    shot.options.camera =
        Viewpoint{{.translation = {shift * 2.0 / 128, 0, 0.9}}, {Orthographic{2_m}}};
    const Image picture = shot.picture(2);
    Image middle({96, 96});
    for (int i = 0; i < 96 * 96; ++i) {
      middle.at(i % 96, i / 96) = picture.at(i % 96 + 16 - shift, i / 96 + 16);
    }
    return middle;
  };
  const Image first = frame(0);
  for (const int shift : {1, 7}) EXPECT_LT(rms_difference(frame(shift), first), 1.5) << shift;
}

TEST(GoodQuality, LeavesALoneConvexThingAsTheRasterizerLightsIt) {
  Shot shot;
  shot.options.environment = Environment::studio();
  shot.add(make_box(), {.metallic = 0.5f, .roughness = 0.3f},
           {.rotation = rotation_about({1, 1, 0}, 40_deg)});
  const Image fast = shot.picture();
  shot.options.quality = Quality::good;
  EXPECT_LE(largest_difference(shot.picture(), fast), 1);
}

std::uint64_t paths_traced(Engine& engine) {
  const std::vector<StageCost> costs = engine.take_costs();
  return std::ranges::find(costs, "trace", &StageCost::name)->count;
}

TEST(PathTracer, RefinesItsLastPictureUntilTheCameraMoves) {
  Shot shot = make_room(Quality::best, 8);
  shot.options.size = {16, 16};
  shot.options.tracing.refines = true;
  const Image at_once = shot.picture();
  Engine engine({1});
  shot.options.tracing.paths = 4;
  const Image half = engine.render(shot.scene, shot.assets, shot.options);
  EXPECT_GT(largest_difference(half, at_once), 5);
  EXPECT_LE(largest_difference(engine.render(shot.scene, shot.assets, shot.options), at_once), 1);
  shot.look({0.3, 0, 0.9}, DVec3(0));
  EXPECT_EQ(engine.render(shot.scene, shot.assets, shot.options).pixels, shot.picture().pixels);
}

TEST(PathTracer, StopsAtItsTimeOrItsPathsWhicheverComesFirst) {
  Shot shot = make_room(Quality::best, 6);
  shot.options.size = {16, 16};
  Engine engine({1});
  shot.options.tracing.time = 1000_s;
  static_cast<void>(engine.render(shot.scene, shot.assets, shot.options));
  EXPECT_EQ(paths_traced(engine), 6 * 256);
  shot.options.tracing = {.time = seconds(1e-9)};
  static_cast<void>(engine.render(shot.scene, shot.assets, shot.options));
  EXPECT_EQ(paths_traced(engine), 256);
}

TEST(PathTracer, ShowsProgressAndCanBeCancelled) {
  Shot shot = make_room(Quality::best, 256);
  shot.options.size = {1024, 512};
  Progress progress;
  shot.options.progress = &progress;
  const std::jthread canceller([&] {
    while (progress.share() == 0) std::this_thread::yield();
    progress.cancel();
  });
  EXPECT_KIND(shot.picture(), cancelled);
  EXPECT_LT(progress.share(), 0.5);
}

TEST(Tracing, RefusesValuesOutOfRange) {
  Shot shot = traced_shot();
  shot.options.tracing = {.paths = 0};
  EXPECT_ERROR(shot.picture(), "`tracing.paths` is 0");
  shot.options.tracing = {.bounces = -1};
  EXPECT_ERROR(shot.picture(), "`tracing.bounces` is -1");
  shot.options.tracing = {.time = 0_s};
  EXPECT_ERROR(shot.picture(), "`tracing.time` must");
  shot.options.tracing = {};
  shot.options.size = {8192, 8192};
  EXPECT_KIND(Engine({1}).render_into(shot.scene, shot.assets, shot.options, {}), limit);
}

}  // namespace
}  // namespace spinney::test
