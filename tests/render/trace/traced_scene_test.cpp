// The traced qualities draw all that the rasterizer does, and keep their trees.

#include "render/trace/traced_shot.hpp"
#include "support/effect_text.hpp"
#include "support/painted_ground.hpp"

namespace spinney::test {
namespace {

/// In levels, between the means over squares of four pixels a side, so that edges hardly count.
int coarse_difference(const Image& first, const Image& second) {
  const Size size = {first.size.width / 4, first.size.height / 4};
  const Image one = resized_to_cover(first, size);
  const Image other = resized_to_cover(second, size);
  return largest_difference(one, other);
}

class TracedScene : public testing::TestWithParam<Quality> {
 protected:
  TracedScene() {
    shot.options.samples = 4;
    shot.options.background = Color{0.1f, 0.1f, 0.3f};
  }

  /// For scenes in which nothing lights or shadows anything else.
  void expect_as_rasterized(int tolerance = 12) {
    const Image rasterized = shot.picture();
    RenderOptions traced = shot.options;
    traced.quality = GetParam();
    traced.tracing.bounces = 0;
    if (GetParam() == Quality::best) traced.tracing.paths = 16;
    const Image picture = Engine({1}).render(shot.scene, shot.assets, traced);
    EXPECT_LE(coarse_difference(picture, rasterized), tolerance);
    EXPECT_GT(count_differing(rasterized,
                              Image{rasterized.size,
                                    std::vector(rasterized.pixels.size(), rasterized.pixels[0])},
                              20),
              40);
  }

  Shot shot;
  Random random{5};
};

TEST_P(TracedScene, HasTexturesCutOutsBlendingAndFog) {
  const TextureMap map =
      shot.add_map(random.image({4, 4}), ColorSpace::srgb, {.wrap_u = Wrap::mirror});
  TextureMap moved = map;
  moved.scale = {1.5f, 0.7f};
  moved.rotation = 20_deg;
  shot.add_wall({.shading = Shading::unlit, .alpha_mode = AlphaMode::mask, .base_color_map = moved},
                -1);
  add_square(shot, unlit({1, 0, 0}, 0.5f), 1, {0.3, 0.2, -0.9});
  expect_as_rasterized();
  shot.scene.set_fog(Fog{{0.2f, 0.9f, 0.2f}, LinearFog{1_m, 9_m}});
  expect_as_rasterized();
}

TEST_P(TracedScene, ShowsOnlyTheSidesThatMaterialsDo) {
  for (const float mirror : {1.0f, -1.0f}) {
    // Small ones are merged into the top tree, and large ones are instances.
    for (const int segments : {12, 48}) {
      const double x = segments == 12 ? -0.5 : 0.5;
      Material inside = unlit({0, 1, 0});
      inside.side = Side::back;
      const Transform place = {.translation = {x, mirror / 2, 0},
                               .scale = {0.45f * mirror, 0.45f, 0.45f}};
      shot.add(make_sphere({.width_segments = segments, .height_segments = segments}), inside,
               place);
      add_square(shot, unlit({1, 0, 0}), 0.4, place.translation);
    }
  }
  expect_as_rasterized();
}

TEST_P(TracedScene, LightsNormalMapsAndLayersAsTheRasterizerDoes) {
  Image bumps({2, 2});
  bumps.pixels = {
      {190, 128, 230, 255}, {128, 190, 230, 255}, {70, 128, 230, 255}, {128, 70, 230, 255}};
  const TextureMap map = shot.add_map(bumps, ColorSpace::linear, {.magnify = Filter::nearest});
  shot.add_light({.intensity = 2}, look_at({0.5, 0.3, 1}, DVec3(0)));
  const Geometry square = make_plane({0.9_m, 0.9_m});
  shot.add(square, {.side = Side::both, .normal_map = map}, {.translation = {-0.5, 0.5, 0}});
  shot.add(square, {.side = Side::both, .normal_map = map},
           {{0.5, 0.5, 0}, rotation_about({0, 1, 0}, 180_deg)});
  shot.add(square, {.normal_map = map}, {.translation = {-0.5, -0.5, 0}, .scale = {-1, 1, 1}});
  shot.add(square,
           {.metallic = 1,
            .roughness = 0.3f,
            .iridescence = 1,
            .anisotropy = 0.5f,
            .anisotropy_rotation = 30_deg},
           {.translation = {0.5, -0.5, 0}});
  expect_as_rasterized();
}

TEST_P(TracedScene, HasLinesAndPointsHiddenByWhatIsInFront) {
  Material wire = unlit({1, 1, 0});
  wire.wireframe = true;
  wire.line_width = 3;
  shot.add(make_plane({1.6_m, 1.6_m}), wire);
  add_square(shot, unlit({0, 1, 1}), 1, {0.5, 0.5, 1});
  expect_as_rasterized(20);
}

TEST_P(TracedScene, HasLinesBehindGlassAndBlendedSurfaces) {
  Material wire = unlit({1, 1, 0});
  wire.wireframe = true;
  wire.line_width = 4;
  shot.options.background = Color();
  shot.add(make_plane({1.5_m, 1.5_m}), wire);
  add_square(shot, unlit({0, 0, 0}, 0.9f), 1, {0.5, 0.5, 1});
  add_square(shot, {.roughness = 0, .transmission = 1}, 1, {-0.5, -0.5, 1});
  expect_as_rasterized(20);
}

TEST_P(TracedScene, HasParticles) {
  Effect& effect = shot.scene.set_effect(shot.scene.create(),
                                         Effect(load_effect_text(busy_project().efkproj())));
  effect.set_time(frames(12));
  add_square(shot, unlit({0, 0, 0}), 1, {0.5, 0.5, 3});
  expect_as_rasterized(20);
}

TEST_P(TracedScene, HasEachOfManyInstancesWithItsColour) {
  constexpr int side = 96;  // Too many to unpack.
  std::vector<Affine> matrices;
  std::vector<Color> colors;
  for (int i = 0; i < side * side; ++i) {
    const std::div_t place = std::div(i, side);
    matrices.emplace_back(
        to_matrix({.translation = {place.rem / 4.0 - 12, place.quot / 4.0 - 12, 0},
                   .scale = {0.25f, 0.125f, 1}}));
    colors.push_back(random.color());
  }
  const Entity node = shot.add(make_plane(), unlit(), matrices);
  shot.scene.instances(shot.scene.meshes(node)[0])->set_colors(0, colors);
  expect_as_rasterized();
}

TEST_P(TracedScene, HasTerrainAndPlants) {
  put_in(shot, make_small_wood());
  shot.add_light({.intensity = 2}, look_at({0, 30, 1}, DVec3(0)));
  shot.look({0, 14, 30}, DVec3(0));
  expect_as_rasterized(40);
}

TEST_P(TracedScene, HasPaintedGroundWithAllItsMaps) {
  add_painted_cone(shot);
  expect_as_rasterized(20);
}

TEST_P(TracedScene, HasPlantsWhoseLastLevelNeverEnds) {
  Field field;
  const Plant plant = {field.add_type({.levels = {{card({1, 0, 0})}}}),
                       {.translation = {0, -0.5, 0}}};
  field.add({&plant, 1});
  put_in(shot, std::move(field));
  expect_as_rasterized();
}

TEST_P(TracedScene, GoesThroughALens) {
  shot.add_wall({.shading = Shading::unlit, .base_color_map = shot.add_map(random.image({4, 4}))});
  shot.look({0, 0, 2}, DVec3(0), opencv_camera({50, 50, 31.5, 31.5}, {{-0.2, 0.05, 0, 0}}));
  expect_as_rasterized();
}

TEST_P(TracedScene, WorksFarFromTheOrigin) {
  const DVec3 far(4e6, 100, -7e6);
  shot.add(make_sphere(0.8_m), lambertian(0.8f), {.translation = far});
  shot.add_light({.intensity = 3}, look_at({1, 1, 1}, DVec3(0)));
  shot.look(far + DVec3(0, 0, 4), far);
  expect_as_rasterized();
}

TEST_P(TracedScene, PutsTheGroundsShadowIntoAlpha) {
  shot = traced_shot(GetParam(), 16);
  shot.options.environment = even_sky();
  add_square(shot, {.shading = Shading::shadow_catcher, .base_color = {0, 0, 0}, .opacity = 0.8f},
             100, DVec3(0));
  look_closely_at(shot, 0, 0);
  EXPECT_EQ(mean_of(radiance_of(shot)), Vec4(0));
  add_square(shot, lambertian(1), 100, {50, 0, 0.1});  // Over half of the sky.
  EXPECT_NEAR(mean_of(radiance_of(shot)).a, 0.4, 0.02);
  EXPECT_EQ(Vec3(mean_of(radiance_of(shot))), Vec3(0));
}

TEST_P(TracedScene, OccludesAmbientLightOnlyNearby) {
  shot = traced_shot(GetParam(), 16);
  shot.options.size = {64, 64};
  shot.add_light({.type = LightType::ambient, .intensity = pi_f});
  Material walls = lambertian(0.5f);
  walls.side = Side::back;
  shot.add(make_box({2_m, 2_m, 10_m}), walls);
  const Raster<Vec4> room = radiance_of(shot);
  EXPECT_NEAR(mean_of(room, 4).g, 0.5, 0.01);
  EXPECT_LT(room.at(0, 0).g, 0.4);
}

TEST_P(TracedScene, LeavesTheLabelsAsTheyAre) {
  shot = make_busy_shot(1);
  shot.options.size = {48, 32};
  shot.options.samples = 1;
  const std::vector outputs = {Output::color, Output::depth, Output::ids, Output::normals,
                               Output::triangles};
  const Rendering fast = shot.outputs(outputs);
  shot.options.quality = GetParam();
  shot.options.tracing.paths = 1;
  const Rendering traced = shot.outputs(outputs);
  EXPECT_NE(traced.color.pixels, fast.color.pixels);
  EXPECT_EQ(traced.depth.pixels, fast.depth.pixels);
  EXPECT_EQ(traced.ids.pixels, fast.ids.pixels);
  EXPECT_EQ(traced.normals.pixels, fast.normals.pixels);
  EXPECT_EQ(traced.triangles.pixels, fast.triangles.pixels);
}

TEST_P(TracedScene, GivesTheSameBytesOnAnyThreadsAndAfterAnyPicture) {
  shot = make_busy_shot(1);
  shot.options.size = {48, 36};
  shot.options.quality = GetParam();
  shot.options.tracing.paths = 2;
  const Raster<Vec4> first = radiance_of(shot, 1);
  EXPECT_EQ(radiance_of(shot, 5).pixels, first.pixels);

  Engine engine({2});
  RenderOptions elsewhere = shot.options;
  elsewhere.camera = Viewpoint{look_at({9, 3, 9}, DVec3(0))};
  static_cast<void>(engine.render(shot.scene, shot.assets, elsewhere));
  EXPECT_EQ(engine.render_outputs(shot.scene, shot.assets, shot.options, {Output::radiance})
                .radiance.pixels,
            first.pixels);
  shot.options.tracing.seed = 1;
  EXPECT_NE(radiance_of(shot).pixels, first.pixels);
}

TEST_P(TracedScene, DrawsAnEmptyScene) {
  shot.options.quality = GetParam();
  shot.options.size = {1, 1};
  EXPECT_TRUE(is_near(shot.picture().at(0, 0), shown({0.1f, 0.1f, 0.3f})));
}

INSTANTIATE_TEST_SUITE_P(, TracedScene, testing::Values(Quality::good, Quality::best),
                         [](const auto& own) {
                           return own.param == Quality::good ? "Good" : "Best";
                         });

TEST(TracedTrees, AreRebuiltOnlyWhereTheSceneChanged) {
  Shot shot = traced_shot(Quality::good);
  const Geometry ball = make_sphere({.width_segments = 64, .height_segments = 32});
  const Entity moving = shot.add(ball, lambertian(1));
  shot.add(ball, lambertian(1), std::vector(10'000, Affine(0.01f)));
  Engine engine({1});
  const auto built = [&] {
    static_cast<void>(engine.render(shot.scene, shot.assets, shot.options));
    const std::vector<StageCost> costs = engine.take_costs();
    return std::ranges::find(costs, "build trees", &StageCost::name)->count;
  };
  EXPECT_EQ(built(), ball.triangle_count() + 10'000 + 2);
  shot.look({1, 2, 3}, DVec3(0));
  EXPECT_EQ(built(), 0);
  shot.scene.set_transform(moving, {.translation = {0, 1, 0}});
  EXPECT_EQ(built(), 2);
}

TEST(TracedTrees, FollowAMorphAndKeepAPoseThatStays) {
  Shot shot = traced_shot(Quality::best, 1);
  GeometryData data = make_plane({0.5_m, 0.5_m, 40, 40}).to_data();
  data.morph_targets = {{.positions = std::vector(data.positions.size(), Vec3(0.7f, 0, 0))}};
  const Entity node = shot.add(Geometry(data), unlit());
  Engine engine({1});
  const auto center = [&] {
    return engine.render(shot.scene, shot.assets, shot.options).at(8, 8).alpha;
  };
  EXPECT_EQ(center(), 255);
  shot.scene.set_morph_weights(shot.scene.meshes(node)[0], std::vector{1.0f});
  EXPECT_EQ(center(), 0);
  engine.take_costs();
  EXPECT_EQ(center(), 0);
  const std::vector<StageCost> costs = engine.take_costs();
  EXPECT_EQ(std::ranges::find(costs, "build trees", &StageCost::name)->count, 0);
}

}  // namespace
}  // namespace spinney::test
