#include <numbers>

#include "core/affine.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

constexpr Color no_color = {0, 0, 0};

Environment even_light(float radiance) {
  return Environment(HdrImage{{8, 4}, std::vector(32, Color{radiance, radiance, radiance})});
}

/// Head on, under an even light of 1.
Pixel in_furnace(
    Material material, FunctionRef<void(Shot&, Material&)> add_maps = [](Shot&, Material&) {}) {
  Shot shot;
  shot.options.environment = even_light(1);
  add_maps(shot, material);
  shot.add_wall(material);
  return shot.center();
}

TEST(Layers, ThatDoNothingDrawAsThePlainMaterialDoes) {
  const auto picture_of = [](float specular) {
    Shot shot = make_busy_shot(1);
    shot.add(make_sphere(),
             {.base_color = {0.8f, 0.3f, 0.1f}, .metallic = 0.3f, .specular = specular},
             {{0, 1.5, 0}});
    return shot.picture();
  };
  EXPECT_LE(largest_difference(picture_of(0.9999f), picture_of(1)), 1);
}

TEST(Layers, SetWhatADielectricReflectsHeadOn) {
  EXPECT_TRUE(
      is_near(in_furnace({.base_color = no_color, .roughness = 0, .ior = 3}), shown(Vec3(0.25f))));
  EXPECT_TRUE(
      is_near(in_furnace({.base_color = no_color, .roughness = 0, .ior = 0}), shown(Vec3(1))));
  EXPECT_TRUE(is_near(in_furnace({.base_color = no_color,
                                  .roughness = 0,
                                  .specular = 0.5f,
                                  .specular_color = {10, 100, 0}}),
                      shown({0.2, 0.5, 0})));
  EXPECT_TRUE(is_near(
      in_furnace({.base_color = no_color, .roughness = 0, .specular = 0, .clearcoat = 0.5f}),
      shown(Vec3(0.02f))));
  EXPECT_TRUE(is_near(in_furnace({.shading = Shading::specular_glossiness,
                                  .base_color = {0, 0, 1},
                                  .roughness = 0,
                                  .specular_color = {0.6f, 0.2f, 0}}),
                      shown({0.6, 0.2, 0.4})));
}

TEST(Layers, ReadEachMapFromItsOwnChannel) {
  const auto mapped = [](const Material& material, TextureMap Material::* map, Pixel texel) {
    return in_furnace(material, [&](Shot& shot, Material& changed) {
      changed.*map = shot.add_map({{1, 1}, {texel}}, ColorSpace::linear);
    });
  };
  const Material mirror = {.base_color = no_color, .roughness = 0, .ior = 0};
  EXPECT_TRUE(is_near(mapped(mirror, &Material::specular_map, {0, 0, 0, 51}), shown(Vec3(0.2f))));
  EXPECT_TRUE(
      is_near(mapped(mirror, &Material::specular_color_map, {51, 255, 0, 9}), shown({0.2, 1, 0})));
  EXPECT_TRUE(is_near(mapped({.base_color = no_color, .specular = 0, .clearcoat = 1},
                             &Material::clearcoat_map, {51, 0, 0, 0}),
                      shown(Vec3(0.008f))));
  EXPECT_EQ(
      mapped({.specular = 0, .transmission = 1}, &Material::transmission_map, {0, 255, 255, 255})
          .alpha,
      255);
}

TEST(Layers, OnAWhiteBallNeitherAddNorLoseMuchLight) {
  for (const Material& material : {Material{.ior = 2},
                                   {.specular = 0.3f},
                                   {.clearcoat = 1},
                                   {.metallic = 1, .roughness = 0.3f, .anisotropy = 1},
                                   {.diffuse_transmission = 0.6f},
                                   {.sheen_color = {1, 1, 1}, .sheen_roughness = 0.5f},
                                   {.roughness = 0.3f, .transmission = 1, .thickness = 1_m}}) {
    Shot shot;
    shot.options.environment = even_light(0.5f);
    shot.options.background = EnvironmentBackground();
    const Image empty = shot.picture();
    shot.add(make_sphere(0.9_m), material);
    EXPECT_LE(count_differing(shot.picture(), empty, 2), 10)
        << material.clearcoat << material.transmission;
  }
}

TEST(Sheen, GlowsTowardTheOutlineAndReflectsOfALightWhatItDoesOfTheSky) {
  const Material cloth = {
      .base_color = no_color, .specular = 0, .sheen_color = {1, 0, 0}, .sheen_roughness = 0.6f};
  Shot sky;
  sky.add(make_sphere(), cloth);
  sky.options.environment = even_light(1);
  EXPECT_GT(sky.pixel_at(0.9, 0).red, sky.center().red + 30);
  EXPECT_EQ(sky.center().green, 0);

  constexpr int count = 600;
  Shot lamps;
  lamps.add(make_sphere(), cloth);
  for (int i = 0; i < count; ++i) {
    const DVec3 from = direction_at(137.508_deg * i, radians(std::asin(2 * (i + 0.5) / count - 1)));
    lamps.add_light({.intensity = 4 * std::numbers::pi_v<float> / count}, look_at(from, {0, 0, 0}));
  }
  EXPECT_TRUE(is_near(lamps.pixel_at(0.7, 0), sky.pixel_at(0.7, 0), 3));
}

TEST(Clearcoat, HasItsOwnHighlightAndDimsEmission) {
  Shot shot;
  const TextureMap leaning = shot.add_map({{1, 1}, {{200, 128, 230, 255}}}, ColorSpace::linear);
  Material paint = {.base_color = no_color,
                    .normal_map = leaning,
                    .specular = 0,
                    .clearcoat = 1,
                    .clearcoat_roughness = 0.3f};
  shot.add_light({});
  shot.add_wall(paint);
  EXPECT_TRUE(
      is_near(shot.center(), shown(Vec3(0.04f / (4 * std::numbers::pi_v<float> * 0.0081f)))));
  paint.clearcoat_normal_map = leaning;
  paint.emissive = {0.5f, 0, 0};
  shot.add_wall(paint, 1);
  EXPECT_TRUE(is_near(shot.center(), shown({0.48, 0, 0}), 2));
}

/// A wall that is red left of x = 0 and green right of it, a metre behind where glass goes.
class Glass : public testing::Test {
 protected:
  Glass() {
    shot.add(make_plane({4_m, 4_m}), unlit({1, 0, 0}), {{-2, 0, -1}});
    shot.add(make_plane({4_m, 4_m}), unlit({0, 1, 0}), {{2, 0, -1}});
  }

  Shot shot;
  Material glass = {.roughness = 0, .specular = 0, .transmission = 1};
};

TEST_F(Glass, TintsAndAbsorbsOverItsScaledThickness) {
  glass.base_color = {0.8f, 1, 1};
  glass.thickness = 1_m;
  glass.attenuation_color = {0.5f, 1, 1};
  glass.attenuation_distance = 1_m;
  shot.add(make_plane(), glass, {.scale = Vec3(2)});
  for_each_instruction_set(
      [&] { EXPECT_TRUE(is_near(shot.pixel_at(-0.5, 0), shown({0.2, 0, 0}))); });
}

TEST_F(Glass, BendsLightBySnellsLaw) {
  glass.thickness = 1_m;
  shot.add(make_plane({4_m, 4_m}), glass, {{0, 0, 1}, rotation_about({0, 1, 0}, 45_deg)});
  const double shift = std::sin(std::numbers::pi / 4 - std::asin(std::sqrt(0.5) / 1.5));
  EXPECT_EQ(shot.pixel_at(shift - 0.06, 0), shown({1, 0, 0}));
  EXPECT_EQ(shot.pixel_at(shift + 0.06, 0), shown({0, 1, 0}));
}

TEST_F(Glass, BlursWhenRough) {
  glass.roughness = 0.6f;
  shot.add_wall(glass);
  const Pixel mixed = shot.pixel_at(-0.15, 0);
  EXPECT_GT(mixed.green, 80);
  EXPECT_GT(mixed.red, mixed.green);
}

TEST_F(Glass, TintsOnceForEachWallOfADoubleSidedShape) {
  glass.base_color = {0.5f, 0.5f, 1};
  glass.side = Side::both;
  shot.add(make_box(0.5_m), glass, {{-0.5, 0, 0}});
  shot.add(make_plane({0.5_m, 0.5_m}), glass, {{0.5, 0, 0}, rotation_about({0, 1, 0}, 180_deg)});
  EXPECT_TRUE(is_near(shot.pixel_at(-0.5, 0), shown({0.25, 0, 0})));
  EXPECT_TRUE(is_near(shot.pixel_at(0.5, 0), shown({0, 0.5, 0})));
}

TEST(Transmission, LetsATransparentBackgroundThroughAndKeepsItsTint) {
  Shot shot;
  shot.add_wall({.base_color = {1, 0.4f, 0.4f}, .roughness = 0, .specular = 0, .transmission = 1});
  EXPECT_TRUE(is_near(shot.center(), {255, 0, 0, 153}));
  shot.options.background = Color{0.5f, 0.5f, 0};
  EXPECT_TRUE(is_near(shot.center(), shown({0.5, 0.2, 0})));
  EXPECT_ERROR(shot.assets.materials.add({.ior = 0.5f}), "ior is 0.5");
}

TEST(NormalMap, TurnsWithItsTextureTransform) {
  Shot shot;
  TextureMap leaning = shot.add_map({{1, 1}, {{255, 128, 128, 255}}}, ColorSpace::linear);
  leaning.rotation = 90_deg;
  shot.add_wall({.normal_map = leaning});
  EXPECT_TRUE(is_near(shot.surfaces().normals.at(9, 9), {0, -1, 0}, 0.01));
}

TEST(Iridescence, ReadsItsStrengthFromRedAndItsThicknessFromGreen) {
  const Material film = {
      .base_color = no_color, .roughness = 0, .iridescence = 1, .iridescence_ior = 2};
  Material same = film;
  same.iridescence = 0.6f;
  same.iridescence_thickness_max = 160;
  const Pixel mapped = in_furnace(film, [](Shot& shot, Material& changed) {
    changed.iridescence_map = changed.iridescence_thickness_map =
        shot.add_map({{1, 1}, {{153, 51, 0, 0}}}, ColorSpace::linear);
  });
  EXPECT_TRUE(is_near(mapped, in_furnace(same)));
  EXPECT_FALSE(is_near(mapped, in_furnace(film), 10));
}

TEST(Anisotropy, StretchesAHighlightTheWayThatItsRotationAndItsMapSay) {
  const auto is_along_rising_diagonal = [](Angle rotation, std::optional<Pixel> texel) {
    Shot shot;
    Material metal = {
        .metallic = 1, .roughness = 0.2f, .anisotropy = 0.8f, .anisotropy_rotation = rotation};
    if (texel) metal.anisotropy_map = shot.add_map({{1, 1}, {*texel}}, ColorSpace::linear);
    shot.add_wall(metal);
    shot.add_light({.type = LightType::point}, {{0, 0, 1}});
    return shot.pixel_at(0.4, 0.4).red > shot.pixel_at(0.4, -0.4).red + 50;
  };
  EXPECT_TRUE(is_along_rising_diagonal(45_deg, {}));
  EXPECT_FALSE(is_along_rising_diagonal(-45_deg, {}));
  EXPECT_TRUE(is_along_rising_diagonal(0_deg, Pixel{218, 218, 255, 255}));
  EXPECT_TRUE(is_along_rising_diagonal(90_deg, Pixel{218, 37, 255, 255}));
  EXPECT_FALSE(is_along_rising_diagonal(0_deg, Pixel{218, 218, 0, 255}));
}

TEST(Anisotropy, IsLeftOutOnAGeometryWithoutTangentsOrCoordinates) {
  GeometryData ball = make_sphere().to_data();
  ball.uvs.clear();
  ball.tangents.clear();
  const auto picture_of = [&](float anisotropy) {
    Shot shot;
    shot.add(Geometry(ball), {.metallic = 1, .roughness = 0.4f, .anisotropy = anisotropy});
    shot.add_light({});
    return shot.picture();
  };
  EXPECT_LE(largest_difference(picture_of(1), picture_of(0)), 1);
}

TEST(DiffuseTransmission, ShowsTheSkyBehindASheetThroughBothMaps) {
  Shot shot;
  const TextureMap map = shot.add_map({{1, 1}, {{255, 51, 0, 102}}}, ColorSpace::linear);
  shot.add_wall({.specular = 0,
                 .diffuse_transmission = 1,
                 .diffuse_transmission_map = map,
                 .diffuse_transmission_color_map = map});
  const Entity sky = shot.add_light({.type = LightType::hemisphere, .intensity = pi_f},
                                    {.rotation = rotation_about({1, 0, 0}, -90_deg)});
  EXPECT_TRUE(is_near(shot.center(), shown({0.4, 0.08, 0})));

  shot.scene.destroy(sky);
  HdrImage behind = {{32, 16}, std::vector<Color>(512)};
  for (std::size_t i = 0; i < 512; ++i) behind.pixels[i] = i % 32 < 16 ? Color{1, 1, 1} : no_color;
  shot.options.environment = Environment(behind);
  EXPECT_TRUE(is_near(shot.center(), shown({0.4, 0.08, 0}), 8));
}

TEST(DiffuseTransmission, ShowsTheShadowsInsideALampshadeAndCastsNoneOnItself) {
  Shot shot;
  shot.add(make_sphere({0.9_m, 12, 8}), {.specular = 0, .diffuse_transmission = 1});
  shot.add_light({.type = LightType::point, .cast_shadow = true});
  const Image open = shot.picture();
  const auto cast_and_receive = [&] {
    for (const MeshId mesh : shot.scene.meshes()) {
      shot.scene.set_mesh_renderer(mesh, {.cast_shadow = true, .receive_shadow = true});
    }
  };
  cast_and_receive();
  EXPECT_GT(open.at(32, 32).red, 150);
  EXPECT_LE(count_differing(shot.picture(), open, 2), 8);
  shot.add(make_sphere(0.1_m), {}, {{0, 0, 0.5}});
  cast_and_receive();
  EXPECT_EQ(shot.center().red, 0);
}

}  // namespace
}  // namespace spinney::test
