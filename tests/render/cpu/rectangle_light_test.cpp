#include "core/affine.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

Light make_panel(double width, double height, float nits = 1) {
  return {.type = LightType::rectangle,
          .intensity = nits,
          .width = meters(width),
          .height = meters(height)};
}

/// At the origin, on a wall that faces +z.
float radiance_under(const Light& light, const Transform& pose,
                     const Material& material = {.specular = 0}) {
  Shot shot;
  shot.options.size = {9, 9};
  shot.add_wall(material);
  shot.add_light(light, pose);
  return shot.outputs({Output::radiance}).radiance.at(4, 4).x;
}

TEST(RectangleLight, GivesTheFormFactorOfAParallelPanelNearAndFar) {
  for (const double distance : {0.01, 1.0, 1000.0}) {
    const auto term = [&](double a, double b) {
      return a / std::hypot(a, distance) * std::atan(b / std::hypot(a, distance));
    };
    const double expected = 2 / pi * (term(1, 0.25) + term(0.25, 1));
    for_each_instruction_set([&] {
      EXPECT_NEAR(radiance_under(make_panel(2, 0.5), {{0, 0, distance}}) / expected, 1, 1e-3);
    });
  }
}

TEST(RectangleLight, CountsOnlyItsPartAboveTheHorizon) {
  // A strip without end that rises to 45 degrees.
  const Transform upright = look_at({0, 1, 0}, DVec3(0));
  for_each_instruction_set([&] {
    EXPECT_NEAR(radiance_under(make_panel(1000, 2), upright), (1 - std::sqrt(0.5)) / 2, 1e-4);
  });
}

TEST(RectangleLight, ShinesFromOneSideWhateverItsScaleRangeAndDecay) {
  Light panel = make_panel(1, 1);
  const float plain = radiance_under(panel, {{0, 0, 1}});
  panel.range = 0.1_m;
  panel.decay = 0;
  EXPECT_EQ(radiance_under(panel, {.translation = {0, 0, 1}, .scale = {3, 2, 1}}), plain);
  EXPECT_EQ(radiance_under(panel, look_at({0, 0, 1}, {0, 0, 2})), 0);
}

TEST(RectangleLight, ThatFillsTheSkyIsAFurnace) {
  for (const float roughness : {0.0f, 0.4f, 1.0f}) {
    for (const Material& material : {Material{.roughness = roughness},
                                     {.metallic = 1, .roughness = roughness},
                                     {.metallic = 1, .roughness = roughness, .anisotropy = 0.8f},
                                     {.roughness = roughness, .clearcoat = 1}}) {
      Shot shot;
      shot.add(make_plane({100_m, 100_m}), material);
      shot.add_light(make_panel(1e5, 1e5, 0.5f), {{0, 0, 1}});
      shot.look({3, 1, 1}, DVec3(0), {Orthographic{1_m}});
      EXPECT_TRUE(is_near(shot.center(), shown(Vec3(0.5f)))) << roughness;
    }
  }
}

TEST(RectangleLight, ShowsItsShapeInAMirrorAndIsNotSeenItself) {
  Shot shot;
  shot.add_light(make_panel(1.2, 0.4, 0.5f), {{0, 0, 1}});
  EXPECT_EQ(shot.center(), Pixel());
  shot.add_wall({.metallic = 1, .roughness = 0});
  EXPECT_TRUE(is_near(shot.pixel_at(0.5, 0.1), shown(Vec3(0.5f))));
  EXPECT_TRUE(is_near(shot.pixel_at(0.1, 0.5), shown(Vec3(0))));
}

TEST(RectangleLight, CastsShadowsFromItsCentre) {
  Shot shot;
  Light panel = make_panel(1, 1, 10);
  panel.cast_shadow = true;
  panel.range = 0.1_m;
  shot.add_light(panel, {{-1, 0, 1}});
  shot.add_wall({});
  shot.add(make_sphere(0.1_m), {}, {{-0.3, 0, 0.5}});
  const Pixel beside = shot.pixel_at(0.4, 0.6);
  EXPECT_GT(shot.pixel_at(0.4, 0).red, 100);
  for (const MeshId mesh : shot.scene.meshes()) {
    shot.scene.set_mesh_renderer(mesh, {.cast_shadow = true, .receive_shadow = true});
  }
  EXPECT_EQ(shot.pixel_at(0.4, 0).red, 0);
  EXPECT_EQ(shot.pixel_at(0.4, 0.6), beside);
}

TEST(RectangleLight, InAFileIsExposedForAndScalesWithItsModel) {
  Shot shot;
  shot.add(make_plane({0.1_m, 0.1_m}), {.specular = 0});
  shot.add_light(make_panel(0.5, 1, 20'000), {{0, 0, 1}});
  const ScratchFolder folder;
  save_scene(folder / "a.glb", shot.scene, shot.assets);
  Shot copy;
  const Entity root = instantiate(copy.scene, copy.assets, load_model(folder / "a.glb")).root;
  copy.options.exposure = exposure_of(copy.scene, copy.options) / 2;
  EXPECT_TRUE(is_near(copy.center(), shown(Vec3(0.5f)), 4));
  const Pixel before = copy.center();
  normalize_model(copy.scene, copy.assets, root);
  EXPECT_TRUE(is_near(copy.center(), before));
}

TEST(LightSizes, AreChecked) {
  Shot shot;
  EXPECT_ERROR(shot.add_light(make_panel(0, 1)), "width is 0");
  EXPECT_ERROR(shot.add_light(make_panel(1, -1)), "height is -1");
  EXPECT_ERROR(shot.add_light({.radius = meters(-1)}), "radius is -1");
  EXPECT_ERROR(shot.add_light({.angular_diameter = 180_deg}), "angular_diameter is 180");
}

}  // namespace
}  // namespace spinney::test
