#include "support/painted_ground.hpp"

namespace spinney::test {
namespace {

Texture even_map(Pixel pixel) { return Texture(Image{{1, 1}, {pixel}}, ColorSpace::linear); }

/// Ground that rises by `rise` metres for each along x and z.
Shot make_plane_shot(const TerrainLayer& layer, glm::dvec2 rise = {0, 0}) {
  Field field;
  set_ground(field, {-16, -16}, 33, [&](int x, int z) { return rise.x * x + rise.y * z; });
  field.set_layers({layer});
  Shot shot;
  put_in(shot, std::move(field));
  shot.look(20.0 * glm::normalize(DVec3(-rise.x, 1, -rise.y)), DVec3(0), {Orthographic{8_m}});
  return shot;
}

TEST(GroundPicture, KeepsAPathAtEveryLevelOfTheGround) {
  Field field({.region_size = 512});
  set_ground(field, {0, 0}, 513, [](int, int) { return 0; });
  field.set_layers({{.color = {0, 1, 0}}, {.color = {1, 0, 0}, .is_automatic = false}});
  field.paint_ground(1, {.points = {{-10, 200.3}, {600, 290}}, .radius = 1_m, .softness = 0});
  Shot shot;
  put_in(shot, std::move(field));
  shot.options.size = {128, 128};
  for (const double side : {16, 40, 90, 200, 500}) {
    shot.look({256, 600, 240}, {256, 0, 239.99}, {Orthographic{meters(side)}});
    double covered = 0;
    for (const Vec3& color : shot.outputs({Output::base_color}).base_color.pixels) {
      covered += color.r / std::max(color.r + color.g, 1e-6f) / (128 * 128);
    }
    EXPECT_NEAR(covered * side, 2.02, 0.12) << side;
  }
}

TEST(GroundPicture, KeepsAPathSharpFarAheadOfAWalker) {
  Field field;
  set_ground(field, {0, 0}, 129, [](int, int) { return 0; });
  field.set_layers({{.color = {0, 1, 0}}, {.color = {1, 0, 0}, .is_automatic = false}});
  field.paint_ground(1, {.points = {{48, 0}, {48, 128}}, .radius = 1_m, .softness = 0});
  Shot shot;
  put_in(shot, std::move(field));
  shot.options.size = {129, 129};
  shot.look({48, 1.7, 128}, {48, 0, 48}, {Perspective{10_deg}});
  const Vec3 color = shot.outputs({Output::base_color}).base_color.at(64, 64);
  EXPECT_GT(color.r / (color.r + color.g), 0.7);
}

TEST(GroundPicture, ShowsPaintOnceItIsLaidAndNotOnceItIsTakenOff) {
  Shot shot;
  Field& field = put_in(shot, make_small_wood());
  shot.add_light({.type = LightType::ambient, .intensity = 3});
  shot.look({0, 40, 30}, DVec3(0));
  Engine engine({1});
  const Image before = engine.render(shot.scene, shot.assets, shot.options);
  field.paint_ground(1, {.points = {{0, 0}}, .radius = 15_m});
  const Image painted = engine.render(shot.scene, shot.assets, shot.options);
  EXPECT_GT(count_differing(painted, before, 8), 100);
  EXPECT_EQ(painted, shot.picture());
  field.unpaint_ground();
  EXPECT_EQ(engine.render(shot.scene, shot.assets, shot.options), before);
}

TEST(GroundPicture, DoesNotSmearPicturesOnCliffs) {
  const TerrainLayer layer = {.texture = make_checkerboard({64, 2, {1, 1, 1}, {0, 0, 0}}),
                              .tile = 2_m};
  for (const glm::dvec2 rise : {glm::dvec2(0, 0), {8, 0}, {-8, 0}, {0, 8}, {0, -8}}) {
    const Raster<Vec3> colors =
        make_plane_shot(layer, rise).outputs({Output::base_color}).base_color;
    const auto is_light = [&](int x, int y) { return colors.at(x, y).g > 0.08f; };
    glm::ivec2 edges(0);
    for (int i = 1; i < 64; ++i) {
      edges += glm::ivec2(is_light(i, 28) != is_light(i - 1, 28),
                          is_light(28, i) != is_light(28, i - 1));
    }
    EXPECT_EQ(edges, glm::ivec2(7, 7)) << rise.x << ", " << rise.y;
  }
}

TEST(GroundPicture, TiltsNormalsRightAndUpThePictureAsItsMapSays) {
  for (const glm::dvec2 rise : {glm::dvec2(0, 1e-3), {40, 0}, {-40, 0}, {0, 40}, {0, -40}}) {
    const DVec3 out = glm::normalize(DVec3(-rise.x, 1, -rise.y));
    const DVec3 right =
        rise.y == 1e-3 ? DVec3(1, 0, 0) : glm::normalize(glm::cross({0, 1, 0}, out));
    // 0.6 to the right, 0.48 up and 0.64 out.
    Shot shot = make_plane_shot({.normal_map = even_map({204, 189, 209, 255})}, rise);
    for_each_instruction_set([&] {
      EXPECT_TRUE(is_near(shot.surfaces().normals.at(32, 32),
                          0.6 * right + 0.48 * glm::cross(out, right) + 0.64 * out, 0.01));
    });
  }
}

TEST(GroundPicture, MultipliesRoughnessByItsMap) {
  const auto picture_of = [](const TerrainLayer& layer) {
    Shot shot = make_plane_shot(layer);
    shot.add_light({.intensity = 1}, look_at({0, 1, 0.1}, DVec3(0)));
    return shot.picture();
  };
  const Image mapped = picture_of({.roughness = 0.8f, .roughness_map = even_map({0, 102, 0, 255})});
  EXPECT_LE(largest_difference(mapped, picture_of({.roughness = 0.32f})), 1);
  EXPECT_GT(largest_difference(mapped, picture_of({.roughness = 0.8f})), 30);
}

TEST(GroundPicture, IsTheSameOnAnyThreadsAndInstructionSet) {
  Shot shot;
  add_painted_cone(shot);
  const Image picture = shot.picture();
  EXPECT_EQ(shot.picture(3), picture);
  for_each_instruction_set([&] { EXPECT_LE(largest_difference(shot.picture(), picture), 1); });
}

}  // namespace
}  // namespace spinney::test
