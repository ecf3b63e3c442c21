#include "support/fields.hpp"

namespace spinney::test {
namespace {

constexpr Pixel red = {255, 0, 0, 255};
constexpr Pixel green = {0, 255, 0, 255};

Shot make_wood_shot() {
  Shot shot;
  Field& field = put_in(shot, make_small_wood());
  PlantType baked = {.levels = {{card({0, 1, 1}, 2)}}, .fade = 0.5};
  baked.levels.push_back({bake_impostor(baked), 25_m, true});
  field.paint(field.add_type(baked), Disc{{0, 0}, 30_m}, {.tilt = 40_deg});
  shot.add_light({.intensity = 3, .cast_shadow = true}, look_at({1, 1, 0.5}, DVec3(0)));
  shot.look({5, 12, 30}, DVec3(0));
  shot.options.size = {200, 150};
  shot.options.samples = 4;
  return shot;
}

TEST(FieldPicture, IsTheSameOnAnyThreadsInstructionSetAndCulling) {
  Shot shot = make_wood_shot();
  const Image picture = shot.picture(1);
  const Surfaces surfaces = shot.surfaces();
  EXPECT_EQ(shot.picture(3), picture);
  EXPECT_EQ(shot.draw_counting(false).picture, shot.draw_counting(true).picture);
  for_each_instruction_set([&] {
    EXPECT_LE(largest_difference(shot.picture(), picture), 1);
    EXPECT_EQ(shot.surfaces().ids, surfaces.ids);
  });
}

TEST(FieldPicture, DoesNotJitterFarFromTheOrigin) {
  const auto picture_at = [](int vertex) {
    Field field;
    set_ground(field, {vertex, -vertex}, 9, [&](int x, int) { return (x - vertex) % 2; });
    const DVec3 corner(vertex, 0, -vertex);
    field.add(std::array{Plant{field.add_type({.levels = {{card({1, 0, 0}, 0.02)}}}),
                               {corner + DVec3(3.003, 1, 4.007)}}});
    Shot shot;
    put_in(shot, std::move(field));
    shot.look(corner + DVec3(3.001, 1.02, 4.07), corner + DVec3(3, 1, 4));
    return shot.picture();
  };
  EXPECT_GT(std::ranges::count(picture_at(0).pixels, red), 500);
  EXPECT_EQ(picture_at(102'400), picture_at(0));
}

TEST(FieldPicture, FadesEachPlantFromLevelToLevelWithoutAGap) {
  Field field;
  field.add_type({.levels = {{card({1, 0, 0}, 4)}, {card({0, 1, 0}, 4), 10_m}},
                  .visibility = 20_m,
                  .fade = 0.2});
  field.add(std::array{Plant{0, {{0, -2, 0}}}});
  Shot shot;
  put_in(shot, std::move(field));
  const auto shares_at = [&](double distance) {
    shot.look({0, 0, std::sqrt(distance * distance - 4)}, DVec3(0), {Orthographic{2_m}});
    const Image picture = shot.picture();
    return DVec3(std::ranges::count(picture.pixels, red), std::ranges::count(picture.pixels, green),
                 std::ranges::count(picture.pixels, Pixel())) /
           4096.0;
  };
  EXPECT_EQ(shares_at(7.9), DVec3(1, 0, 0));
  for (const double way : {0.1, 0.5, 0.9}) {
    EXPECT_TRUE(is_near(shares_at(8 + 2 * way), {1 - way, way, 0}, 0.02));
    EXPECT_EQ(shares_at(8 + 2 * way).z, 0);
  }
  EXPECT_EQ(shares_at(10.1), DVec3(0, 1, 0));
  EXPECT_TRUE(is_near(shares_at(18), {0, 0.5, 0.5}, 0.02));
  EXPECT_EQ(shares_at(20.1), DVec3(0, 0, 1));
}

TEST(FieldPicture, CastsShadowsFromTheLevelAndAsFarAsATypeSays) {
  const auto shadowed_pixels = [](std::size_t level, Length distance) {
    Field field;
    set_ground(field, {-10, -10}, 21, [](int, int) { return 0; });
    field.add_type({.levels = {{card({1, 0, 0}, 2)}, {card({1, 0, 0}, 4), 100_m}},
                    .shadow_level = level,
                    .shadow_distance = distance});
    field.add(std::array{Plant()});
    Shot shot;
    put_in(shot, std::move(field));
    shot.add_light({.intensity = 9, .cast_shadow = true}, look_at({0, 1, 1}, DVec3(0)));
    shot.look({0, 20, 0}, DVec3(0), {Orthographic{16_m}});
    return static_cast<double>(
        std::ranges::count_if(shot.picture().pixels, [](Pixel pixel) { return pixel.green < 90; }));
  };
  EXPECT_NEAR(shadowed_pixels(0, 50_m), 64, 12);
  EXPECT_NEAR(shadowed_pixels(1, 50_m), 256, 24);
  EXPECT_EQ(shadowed_pixels(0, 15_m), 0);
}

TEST(FieldPicture, HasNoCracksBetweenLevelsOfTheGround) {
  Field field({.region_size = 128});
  field.set_heights({-256, -256}, make_hills({3, 40_m, 30_m}, {-256, -256}, {513, 513}, 1_m));
  Shot shot;
  put_in(shot, std::move(field));
  shot.options.size = {240, 240};
  for (const double x : {-60, 0, 45}) {
    shot.look({x, 70, 60}, {0, 0, 20}, {Perspective{40_deg}});
    const Surfaces surfaces = shot.surfaces();
    EXPECT_EQ(std::ranges::count(surfaces.depth.pixels, 0.0f), 0);
  }
}

TEST(FieldPicture, KeepsLayersAndBoundsWhereTheyAreOnACoarseGrid) {
  Field field({30_m});
  set_ground(field, {-20, -20}, 41, [](int, int) { return 0; });
  field.set_layers(
      {{.color = {0, 0.5f, 0}}, {.color = {1, 0, 0}, .habitat = {.height = {10_m, 99_m}}}});
  Shot shot;
  put_in(shot, std::move(field));
  shot.add_light({.type = LightType::ambient, .intensity = 3});
  shot.look({0, 200, 0}, DVec3(0), {Orthographic{1200_m}});
  EXPECT_TRUE(std::ranges::all_of(shot.picture().pixels,
                                  [](Pixel pixel) { return pixel.red == 0 && pixel.green > 0; }));
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).size(), {1200, 0, 1200}));
}

TEST(FieldPicture, BlendsTheGroundByHeightAndSlope) {
  Field field;
  set_ground(field, {-64, -64}, 129, [](int x, int) { return 2 * std::clamp(x + 20, 0, 40); });
  field.set_layers({{.color = {0, 0.5f, 0}},
                    {.color = {0, 0, 0.5f}, .habitat = {.height = {40_m, 1000_m}}},
                    {.color = {0.5f, 0, 0}, .habitat = {.slope = {30_deg, 90_deg}}}});
  Shot shot;
  put_in(shot, std::move(field));
  shot.add_light({.type = LightType::ambient, .intensity = 3});
  shot.look({0, 200, 0}, DVec3(0), {Orthographic{120_m}});
  const Image picture = shot.picture();
  const auto channels_at = [&](int x) {
    return glm::greaterThan(
        glm::ivec3(picture.at(x, 32).red, picture.at(x, 32).green, picture.at(x, 32).blue),
        glm::ivec3(50));
  };
  EXPECT_EQ(channels_at(5), glm::bvec3(false, true, false));
  EXPECT_EQ(channels_at(32), glm::bvec3(true, false, false));
  EXPECT_EQ(channels_at(58), glm::bvec3(false, false, true));
}

TEST(FieldPicture, ShowsWhatRaysHitAndForgetsAPickedPlant) {
  Field made = make_small_wood();
  Shot shot;
  Field& field = put_in(shot, std::move(made), {{3, 0, 0}, rotation_about({0, 1, 0}, 30_deg)});
  shot.options.size = {600, 600};
  shot.look({0, 30, 50}, DVec3(0));
  const Viewpoint camera = std::get<Viewpoint>(shot.options.camera);
  const Surfaces surfaces = shot.surfaces();
  std::vector<PlantId> picked;
  int differences = 0;
  for (int i = 0; i < 3600; ++i) {
    const auto [x, y] = std::pair(i % 60 * 10, i / 60 * 10);
    const std::vector<RayHit> hits =
        raycast(shot.scene, shot.assets, ray_through(camera, shot.options.size, x, y));
    const std::uint32_t id = surfaces.ids.at(x, y);
    const bool agrees =
        hits.empty() ? id == 0 : id != 0 && hits[0].plant == field.plant_numbered(id - 1);
    differences += agrees ? 0 : 1;
    if (!hits.empty() && hits[0].plant) picked.push_back(hits[0].plant.value_or(PlantId()));
  }
  EXPECT_LT(differences, 8);  // Snapping moves an edge across a few pixels' centres.
  ASSERT_GT(picked.size(), 100);
  const Image before = shot.picture();
  field.remove(picked[50]);
  EXPECT_GT(count_differing(shot.picture(), before, 0), 10);
}

TEST(FieldPicture, OpensFewOfThePlantsThatAreHidden) {
  Field field;
  set_ground(field, {-100, -200}, 201, [](int, int) { return 0; });
  const std::size_t count = field.paint(field.add_type({.levels = {{card({1, 0, 0}, 3)}}}),
                                        Rectangle{{-100, -200}, {100, 0}}, {.density = 1});
  Shot shot;
  put_in(shot, std::move(field));
  shot.look({0, 1, 2}, {0, 1, -10});
  EXPECT_LT(shot.draw_counting(true).counters[cpu::transformed_meshlets], count / 50);
}

}  // namespace
}  // namespace spinney::test
