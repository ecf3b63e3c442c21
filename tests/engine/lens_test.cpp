#include "engine/lens_fixtures.hpp"

namespace spinney::test {
namespace {

glm::dvec2 projected_by(const Camera& camera, const DVec3& in_opencv_axes, Size size = {640, 480}) {
  const Viewpoint viewpoint = {from_opencv({1, 1}, {}).pose, camera};
  return pixel_of(viewpoint, size, in_opencv_axes).value_or(glm::dvec2(-1e9));
}

// The expected pixels are those of cv2.projectPoints and cv2.fisheye.projectPoints, in OpenCV 4.6.
TEST(Lenses, ProjectAsOpenCvDoes) {
  const Intrinsics k = {500, 510, 320, 240};
  const Camera rational = opencv_camera(k, {{0.3, 0.05, 0.008, -0.012, 0.01, 0.55, 0.06, 0.02}});
  EXPECT_TRUE(is_near({projected_by(rational, {0.9, -0.5, 2}), 0}, {526.9481, 122.9096, 0}, 1e-3));
  const Camera fisheye = opencv_camera(k, {{0.08, -0.02, 0.01, -0.002}, true});
  EXPECT_TRUE(is_near({projected_by(fisheye, {0.9, -1.5, 1}), 0}, {610.6483, -254.1021, 0}, 1e-3));
  EXPECT_TRUE(
      is_near({projected_by({Panorama()}, {1, 0, 0}, {400, 200}), 0}, {299.5, 99.5, 0}, 1e-3));
  EXPECT_TRUE(
      is_near({projected_by({Panorama()}, {0, -1, 1}, {400, 200}), 0}, {199.5, 49.5, 0}, 1e-3));
}

TEST(Lenses, CastRaysThatProjectBackToTheirPixels) {
  Random random(3);
  for (const Camera& camera : cameras_of_each_kind()) {
    const Viewpoint viewpoint = {{random.in_cube(5), random.rotation()}, camera};
    for (int i = 0; i < 100; ++i) {
      const DVec3 pixel(random.between(5, 70), random.between(5, 48), 0);
      const Ray ray = ray_through(viewpoint, odd_size, pixel.x, pixel.y);
      const std::optional<glm::dvec2> back =
          pixel_of(viewpoint, odd_size, ray.origin + 3.0 * ray.direction);
      EXPECT_TRUE(is_near({back.value_or(glm::dvec2(-1)), 0}, pixel, 1e-4));
    }
  }
}

TEST(Lenses, DoNotFoldWhatIsBesideThemIntoThePicture) {
  const Viewpoint barrel = from_opencv({500, 500, 320, 240}, {}, {{-0.3, 0, 0, 0}});
  // The polynomial alone would put this at the centre.
  EXPECT_FALSE(pixel_of(barrel, {640, 480}, {1.826, 0, 1}));
  EXPECT_FALSE(pixel_of(barrel, {640, 480}, {0, 0, -1}));
  EXPECT_ERROR(ray_through(barrel, {640, 480}, -100, -100), "no ray reaches");
}

TEST(Lenses, RefuseWrongTerms) {
  EXPECT_ERROR(opencv_camera(odd_lens, {{0, 0, 0}, true}), "a fisheye has 4 terms");
  EXPECT_ERROR(opencv_camera(odd_lens, {{0, 0, 0, 0, 0, 0, 0, 0, 0.1}}), "must be 0");
  EXPECT_ERROR(opencv_camera(odd_lens, {{NAN}}), "a term of distortion");
  EXPECT_NO_THROW(static_cast<void>(opencv_camera(odd_lens, {std::vector(14, 0.0)})));
}

TEST(Lenses, BendColourAsTheyBendIdsAndBlendOnlyColour) {
  for (const Camera& camera : cameras_of_each_kind()) {
    Shot shot;
    shot.add(make_box(7_m),
             {.shading = Shading::unlit, .base_color = {0, 0, 1}, .side = Side::back});
    const Entity ball = shot.add(make_sphere(0.9_m), unlit({1, 0, 0}), Transform{{0.3, 0.1, 0}});
    shot.options.size = odd_size;
    shot.options.samples = 4;
    shot.look({0, 0, 2.5}, DVec3(0), camera);
    const Rendering drawn = shot.outputs({Output::color, Output::radiance, Output::ids});
    int mixed = 0;
    for (std::size_t i = 0; i < odd_size.area(); ++i) {
      const Vec4 light = drawn.radiance.pixels[i];
      ASSERT_NEAR(light.r + light.b, 1, 1e-4);
      ASSERT_TRUE(is_near(drawn.color.pixels[i], shown(light)));
      ASSERT_NEAR(light.r, drawn.ids.pixels[i] == shot.scene.id(ball) ? 1 : 0, 0.8);
      mixed += light.r > 0.1 && light.r < 0.9 ? 1 : 0;
    }
    EXPECT_GT(mixed, 10);
    EXPECT_EQ(std::ranges::max(drawn.ids.pixels), 2u);
    EXPECT_EQ(std::ranges::min(drawn.ids.pixels), 1u);
  }
}

TEST(Lenses, KeepCoordinatesUnderTheirPixelsOnSlivers) {
  Shot shot;
  GeometryData blinds;
  for (int i = 0; i < 300; ++i) {
    const float y = static_cast<float>(i) / 300 - 0.5f;
    blinds.positions.insert(blinds.positions.end(),
                            {{-1, y, 0}, {1, y + 0.3f, 0}, {1, y + 0.302f, 0}});
  }
  shot.add(Geometry(blinds), unlit({1, 1, 1}));
  shot.options.size = odd_size;
  const Camera camera = opencv_camera(odd_lens, {{-0.25, 0.09}});
  shot.look({0, 0, 2.5}, DVec3(0), camera);
  const Rendering drawn = shot.outputs({Output::ids, Output::coordinates});
  const Viewpoint viewpoint = {look_at({0, 0, 2.5}, DVec3(0)), camera};
  int seen = 0;
  for (int y = 0; y < odd_size.height; ++y) {
    for (int x = 0; x < odd_size.width; ++x) {
      if (drawn.ids.at(x, y) == 0) continue;
      ++seen;
      const glm::dvec2 pixel =
          pixel_of(viewpoint, odd_size, drawn.coordinates.at(x, y)).value_or(glm::dvec2(-9));
      ASSERT_LT(glm::distance(pixel, glm::dvec2(x, y)), 0.4);
    }
  }
  EXPECT_GT(seen, 50);
}

TEST(Lenses, LeaveTheBackgroundOutsideAFisheyesCircleAndSeeBehindInsideIt) {
  Shot shot;
  shot.add(make_box(4_m), {.shading = Shading::unlit, .side = Side::back});
  shot.options.background = Color{0, 1, 0};
  shot.options.camera = Viewpoint{.camera = {Fisheye{{10, 10, 31.5, 31.5}}}};
  const Rendering drawn = shot.outputs({Output::color, Output::depth});
  EXPECT_EQ(drawn.color.at(0, 0), shown({0, 1, 0}));
  EXPECT_EQ(drawn.depth.at(0, 0), 0);
  EXPECT_NEAR(drawn.depth.at(32, 32), 2, 1e-4);
  EXPECT_NEAR(drawn.depth.at(60, 32), -2, 1e-4);
}

TEST(Lenses, KeepTheSizeOfPointsAndFogByDistance) {
  Shot shot;
  shot.add(Geometry({.positions = {{0, 0, -2}}, .topology = Topology::points}),
           {.shading = Shading::unlit, .point_size = 8});
  shot.options.camera = Viewpoint{.camera = {Fisheye{{60, 60, 31.5, 31.5}}}};
  EXPECT_NEAR(static_cast<double>(std::ranges::count(shot.surfaces().ids.pixels, 1u)), 64, 8);

  Shot foggy;
  foggy.add(make_sphere({3_m, 96, 48}), {.shading = Shading::unlit, .side = Side::back});
  foggy.scene.set_fog(Fog{{0, 0, 0}, LinearFog{0_m, 6_m}});
  foggy.options.camera = Viewpoint{.camera = {Panorama()}};
  for (const Vec4& light : foggy.outputs({Output::radiance}).radiance.pixels) {
    ASSERT_NEAR(light.r, 0.5, 0.01);
  }
}

TEST(Lenses, DrawAWidePictureInPartsWithoutASeam) {
  Shot shot;
  shot.add(make_plane({100_m, 100_m}), unlit(), Transform{{0, 0, -2}});
  shot.options.size = {5000, 2};
  shot.options.camera = Viewpoint{.camera = {RadialTangential{{4000, 4000, 2500, 1}, {-0.1}}}};
  const Rendering drawn = shot.outputs({Output::color, Output::depth});
  EXPECT_EQ(std::ranges::count(drawn.color.pixels, shown(Vec3(1))), 10'000);
  EXPECT_EQ(std::ranges::count(drawn.depth.pixels, 2.0f), 10'000);
}

TEST(Lenses, AreStoredInOurFormatAndRefusedByPasses) {
  Shot shot;
  shot.add_wall({});
  const Camera fisheye = cameras_of_each_kind()[3];
  for (const Camera& camera : cameras_of_each_kind()) {
    shot.scene.set_camera(shot.scene.create(), camera);
  }
  const ScratchFolder folder;
  static_cast<void>(save_scene(folder / "a.spny", shot.scene, shot.assets));
  const Model model = load_model(folder / "a.spny");
  ASSERT_EQ(model.cameras().size(), 5);
  EXPECT_EQ(std::get<Fisheye>(model.cameras()[3].camera.lens).distortion,
            std::get<Fisheye>(fisheye.lens).distortion);
  EXPECT_TRUE(std::holds_alternative<Panorama>(model.cameras()[4].camera.lens));
  EXPECT_NO_THROW(static_cast<void>(save_scene(folder / "a.glb", shot.scene, shot.assets)));
  const RenderPass pass = {.target = RenderTarget({8, 8}), .camera = Viewpoint{.camera = fisheye}};
  EXPECT_ERROR(Engine().process(shot.scene, shot.assets, {{{"", {pass}}}}), "needs a pinhole");
}

/// The columns of a row that are neither empty nor full.
int blurred_columns(const Raster<Vec4>& radiance, int y) {
  int count = 0;
  for (int x = 0; x < radiance.size.width; ++x) {
    count += radiance.at(x, y).a > 0.01 && radiance.at(x, y).a < 0.99 ? 1 : 0;
  }
  return count;
}

TEST(DepthOfField, BlursByTheCircleOfConfusionAndLeavesTheFocusSharp) {
  Shot shot;
  shot.add(make_plane({4_m, 8_m}), unlit(), Transform{{2, 0, -2}});
  shot.options.camera = Viewpoint{.camera = {Intrinsics{100, 100, 31.5, 31.5}}};
  const Rendering sharp = shot.outputs({Output::color, Output::depth});
  shot.options.blur_samples = 128;
  shot.options.depth_of_field = {40_cm, 2_m};
  EXPECT_EQ(shot.picture(), sharp.color);
  // 100 pixels × 0.4 m × (1 / 1 m - 1 / 2 m)
  shot.options.depth_of_field = {40_cm, 1_m};
  const Rendering blurred = shot.outputs({Output::radiance, Output::depth});
  EXPECT_NEAR(blurred_columns(blurred.radiance, 32), 20, 2);
  EXPECT_NEAR(blurred.radiance.at(31, 32).a + blurred.radiance.at(32, 32).a, 1, 0.05);
  EXPECT_EQ(blurred.depth, sharp.depth);
  viewpoint_in(shot).camera = {Orthographic()};
  EXPECT_ERROR(shot.picture(), "no depth of field");
}

TEST(MotionBlur, SpreadsLightOverThePathAndLabelsTheMiddle) {
  Shot shot;
  const Entity lamp = shot.add(make_plane({12.5_cm, 1_m}), unlit({1, 1, 1}));
  shot.assets.materials.set(shot.scene.mesh(shot.scene.meshes(lamp)[0]).material,
                            {.base_color = {0, 0, 0}, .emissive = {4, 4, 4}});
  shot.options.background = Color{0, 0, 0.25f};
  const Rendering sharp = shot.outputs({Output::ids});
  shot.options.shutter = [&](double moment) {
    shot.scene.set_translation(lamp, {moment, 0, 0});
    return std::nullopt;
  };
  const Rendering blurred = shot.outputs({Output::color, Output::radiance, Output::ids});
  EXPECT_EQ(blurred.ids, sharp.ids);
  EXPECT_EQ(shot.scene.transform(lamp).translation, DVec3(0));
  // It covers each point of its path for an eighth of the time.
  EXPECT_TRUE(is_near(Vec3(blurred.radiance.at(26, 32)), {0.5, 0.5, 0.5 + 0.25 * 7 / 8}, 1e-3));
  EXPECT_TRUE(is_near(blurred.color.at(26, 32), shown({0.5, 0.5, 0.5 + 0.25 * 7 / 8})));
  EXPECT_EQ(blurred.color.at(10, 32), shown({0, 0, 0.25}));
}

TEST(MotionBlur, FollowsTheCameraAndLeavesFogAsItIs) {
  Shot shot;
  shot.add(make_plane({4_m, 8_m}), unlit({1, 0, 0}), Transform{{2, 0, 0}});
  shot.scene.set_fog(Fog{{0.9f, 0.9f, 1}, LinearFog{0_m, 8_m}});
  shot.options.tone_map = ToneMap::aces;
  const Pixel still = shot.pixel_at(0.8, 0);
  shot.options.shutter = [](double moment) {
    return Viewpoint{{{moment / 2, 0, 4}}, {Orthographic{2_m}}};
  };
  EXPECT_NEAR(blurred_columns(shot.outputs({Output::radiance}).radiance, 32), 16, 1);
  EXPECT_EQ(shot.pixel_at(0.8, 0), still);
}

TEST(Backplate, ShowsBehindTheSceneAndUnderTheGroundsShadow) {
  Shot shot;
  shot.add(make_box(0.6_m), unlit({0, 1, 0}));
  shot.look({0, 2, 3}, DVec3(0));
  Engine engine({1});
  add_ground(engine, shot.scene, shot.assets);
  const Image alone = shot.picture();
  const Pixel paper = {200, 100, 50, 255};
  shot.options.backplate = std::make_shared<Image>(Size{5, 3}, std::vector(15, paper));
  const Rendering laid = shot.outputs({Output::color, Output::radiance});
  int shadowed = 0;
  for (std::size_t i = 0; i < alone.pixels.size(); ++i) {
    if (alone.pixels[i].green > 0) continue;
    const Vec3 expected =
        Vec3(0.5776f, 0.1274f, 0.0319f) * (1 - static_cast<float>(alone.pixels[i].alpha) / 255);
    ASSERT_TRUE(is_near(laid.color.pixels[i], shown(expected)));
    ASSERT_TRUE(is_near(Vec3(laid.radiance.pixels[i]), expected, 0.005));
    shadowed += alone.pixels[i].alpha > 30 ? 1 : 0;
  }
  EXPECT_GT(shadowed, 10);
  EXPECT_EQ(laid.color.at(0, 0), paper);
  EXPECT_EQ(laid.color.at(32, 32), shown({0, 1, 0}));
}

TEST(Orbit, StandsAtItsRadiusOrAsNearItsTargetAsFits) {
  Shot shot;
  shot.add(make_box({4_m, 1_m, 1_m}), unlit(), Transform{{5, 0, 0}});
  shot.options.camera = Orbit{.azimuth = 90_deg, .elevation = 0_deg, .radius = 7_m};
  EXPECT_TRUE(
      is_near(viewpoint_of(shot.scene, shot.assets, shot.options).pose.translation, {12, 0, 0}));
  shot.options.camera = Orbit{0_deg, 0_deg, 90_deg, 1, DVec3(4, 0, 0)};
  EXPECT_TRUE(
      is_near(viewpoint_of(shot.scene, shot.assets, shot.options).pose.translation, {4, 0, 3.5}));
  shot.options.camera =
      Orbit{.azimuth = 0_deg, .elevation = 0_deg, .fill = 0.5, .is_orthographic = true};
  EXPECT_EQ(std::ranges::count(shot.surfaces().ids.pixels, 1u), 32 * 8);
  shot.options.camera = Orbit{.radius = 0_m};
  EXPECT_ERROR(shot.picture(), "the radius is 0");
}

}  // namespace
}  // namespace spinney::test
