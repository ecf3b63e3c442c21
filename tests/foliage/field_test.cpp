#include "core/affine.hpp"
#include "foliage/field_data.hpp"
#include "support/fields.hpp"

namespace spinney::test {
namespace {

Field make_slope() {
  Field field({.region_size = 64});
  set_ground(field, {-100, -100}, 201, [](int x, int) { return std::max(x, 0); });
  field.add_type({.levels = {{card()}}});
  field.add_type({.levels = {{card()}}});
  return field;
}

std::vector<Plant> plants_of(const Field& field) {
  std::vector<Plant> plants;
  for (const PlantId& id : field.find()) plants.push_back(field.plant(id));
  return plants;
}

TEST(Terrain, GivesHeightsAndNormalsAcrossRegionsSetInAnyOrder) {
  const auto plane = [](double x, double z) { return 0.5 * x - 0.25 * z; };
  Field field({2_m, 32});
  for (const glm::ivec2 first : {glm::ivec2(0, 0), {-32, -32}, {0, -32}, {-32, 0}}) {
    set_ground(field, first, 32, plane);
  }
  Random random(1);
  for (int i = 0; i < 200; ++i) {
    const Vec3 at = random.in_cube(i < 100 ? 3 : 61);
    EXPECT_NEAR(field.height_at({at.x, at.z}).value_or(NAN), plane(at.x / 2, at.z / 2), 1e-5);
    EXPECT_TRUE(is_near(field.normal_at({at.x, at.z}).value_or(Vec3(0)),
                        glm::normalize(DVec3(-0.25, 1, 0.125))));
  }
  EXPECT_FALSE(field.height_at({63, 0}));
  field.set_heights({5, 5}, {{1, 1}, {NAN}});
  EXPECT_FALSE(field.height_at({9, 9}));
}

TEST(Terrain, MakesHillsThatFitTogetherAndFollowTheSeed) {
  const Raster<float> whole = make_hills({}, {-8, 0}, {16, 4}, 10_m);
  EXPECT_EQ(make_hills({}, {3, 2}, {1, 1}, 10_m).at(0, 0), whole.at(11, 2));
  EXPECT_NE(make_hills({.seed = 1}, {-8, 0}, {16, 4}, 10_m), whole);
}

TEST(Brush, KeepsToItsDiscDensityAndRanges) {
  Field field = make_slope();
  const std::size_t count = field.paint(0, Disc{{0, 0}, 40_m},
                                        {.density = 1,
                                         .scale = {2, 3},
                                         .tilt = 10_deg,
                                         .habitat = {.slope = {0_deg, 20_deg}},
                                         .color_variation = 0.5});
  EXPECT_NEAR(static_cast<double>(count), pi * 40 * 40 / 2, 80);
  double max_tilt = 0;
  Box colors;
  for (const Plant& plant : plants_of(field)) {
    const auto& [place, rotation, scale] = plant.transform;
    EXPECT_TRUE(glm::length(place) < 40.001 && place.x < 0.01 && scale.x >= 2 && scale.x <= 3);
    max_tilt = std::max<double>(max_tilt, std::acos((rotation * Vec3(0, 1, 0)).y));
    colors.include({plant.color.red, plant.color.green, plant.color.blue});
  }
  EXPECT_NEAR(radians(max_tilt).in_degrees(), 9.9, 0.11);
  EXPECT_GT(colors.size().x, 0.5);
}

TEST(Brush, AlignsPlantsToTheGroundWithinARangeOfHeights) {
  Field field = make_slope();
  EXPECT_GT(field.paint(0, Rectangle{{-50, 0}, {50, 10}},
                        {.density = 1, .alignment = 1, .habitat = {{10_m, 20_m}}}),
            80);
  for (const Plant& plant : plants_of(field)) {
    EXPECT_NEAR(plant.transform.translation.y, 15, 5);
    EXPECT_TRUE(is_near(plant.transform.rotation * Vec3(0, 1, 0), glm::normalize(DVec3(-1, 1, 0))));
  }
}

TEST(Field, ErasesByTypeAreaAndShare) {
  Field field = make_slope();
  const Rectangle all = {{-50, -50}, {50, 50}};
  const std::size_t first = field.paint(0, all, {.density = 0.5});
  const std::size_t second = field.paint(1, all, {.density = 0.5});
  EXPECT_EQ(field.erase({}, {.type = 0}), first);
  const std::size_t thinned = field.erase(Rectangle{{0, -50}, {50, 50}}, {.share = 0.5});
  EXPECT_NEAR(static_cast<double>(thinned), static_cast<double>(second) / 4, 100);
  EXPECT_EQ(field.plant_count(), second - thinned);
}

TEST(Field, RebuildsOnlyTheCellsThatAnEditTouches) {
  Field field = make_slope();
  field.paint(0, Rectangle{{-64, -64}, {64, 64}}, {.density = 0.1});
  const std::vector<PlantId> before = field.find();
  field.paint(1, Disc{{16, 16}, 5_m}, {.density = 1});
  for (const PlantId& id : before) {
    if (id.cell == glm::ivec2(0)) {
      EXPECT_ERROR(field.plant(id), "has changed");
    } else {
      EXPECT_EQ(field.plant(id).type, 0);
    }
  }
}

TEST(Field, ReseatsPlantsAfterTheGroundChanges) {
  Field field = make_slope();
  field.paint(0, Disc{{0, 0}, 10_m}, {.density = 1});
  set_ground(field, {-20, -20}, 41, [](int, int) { return 7; });
  field.reseat({}, -50_cm);
  for (const Plant& plant : plants_of(field)) {
    EXPECT_FLOAT_EQ(static_cast<float>(plant.transform.translation.y), 6.5f);
  }
}

TEST(Field, TakesAtMost64BytesAPlant) {
  Field field = make_slope();
  const std::uint64_t bare = field.usage().resident_bytes;
  const std::size_t count = field.paint(0, Rectangle{{-96, -96}, {96, 96}}, {.density = 0.05});
  EXPECT_LE(field.usage().resident_bytes - bare, 64 * count);
}

TEST(Field, SortsInstancesIntoCellsAndNumbersThem) {
  Field field = make_slope();
  Instances instances(500);
  Random random(2);
  for (std::size_t i = 0; i < 500; ++i) instances.set_matrix(i, Transform{random.in_cube(150)});
  instances.set_color(0, {0.5f, 1, 2});
  field.add(1, instances, to_matrix({{1e5, 0, -1e5}}));
  const std::vector<PlantId> ids = field.find();
  ASSERT_EQ(ids.size(), 500);
  for (std::size_t i = 0; i < ids.size(); ++i) EXPECT_EQ(field.plant_numbered(i), ids[i]);
  EXPECT_FALSE(field.plant_numbered(500));
  const DVec3 first = DVec3(instances.matrix(0)[3]) + DVec3(1e5, 0, -1e5);
  EXPECT_EQ(field.plant(field.find(Disc{on_ground(first), 1_mm}).at(0)).color, (Color{0.5f, 1, 2}));
}

TEST(Field, RefusesMisuseAndChangesNothing) {
  Field field = make_slope();
  EXPECT_ERROR(field.add(std::array{Plant(), Plant{2}}), "plant 1: type 2 is past");
  EXPECT_ERROR(field.add(std::array{Plant{0, {{NAN, 0, 0}}}}), "Field::add");
  EXPECT_ERROR(field.paint(0, Disc{{0, 0}, 1_m}, {.density = -1}), "density");
  EXPECT_ERROR(field.paint(0, Disc{{NAN, 0}, 1_m}, {}), "area");
  EXPECT_ERROR(field.set_region_size(100), "power of two");
  EXPECT_ERROR(field.add_meadow(0, {}), "visibility");
  EXPECT_ERROR(field.add_type({.levels = {{card()}, {card(), 0_m}}}), "level 1");
  EXPECT_ERROR(field.add_type({.levels = {{card(), 0_m, true}}}), "bake_impostor");
  EXPECT_EQ(field.plant_count() + field.type_count(), 2);
}

TEST(Meadow, GrowsTheSameWhereverTheCameraHasBeenAndIsNotStored) {
  Shot shot;
  const Field& field = put_in(shot, make_small_wood());
  const std::uint64_t stored = field.plant_count();
  shot.look({0, 8, 20}, {0, 3, 10});
  const Image first = shot.picture();
  EXPECT_GT(std::ranges::count(first.pixels, shown({1, 1, 0})), 20);
  shot.look({900, 8, 20}, {0, 3, 10});
  static_cast<void>(shot.picture());
  EXPECT_TRUE(std::ranges::all_of(FieldData::of(field).meadows[0].tiles,
                                  [](const auto& tile) { return tile.second.plants.empty(); }));
  shot.look({0, 8, 20}, {0, 3, 10});
  EXPECT_EQ(shot.picture(), first);
  EXPECT_EQ(field.plant_count(), stored);
}

TEST(Field, RemovesManyPlantsOfOneCellOrNone) {
  Field field;
  field.add_type({.levels = {{card()}}});
  for (const double x : {1, 2, 3, 4}) field.add(std::array{Plant{.transform = {{x, 0, 1}}}});
  const std::vector<PlantId> ids = field.find();
  const Plant kept = field.plant(ids[2]);
  EXPECT_ERROR(field.remove(std::array{ids[0], PlantId()}), "Field::remove");
  EXPECT_TRUE(field.contains(ids[0]));

  field.remove(std::array{ids[1], ids[3], ids[0], ids[1]});
  EXPECT_FALSE(field.contains(ids[2]));
  ASSERT_EQ(field.plant_count(), 1u);
  EXPECT_EQ(field.plant(field.find()[0]).transform, kept.transform);
}

}  // namespace
}  // namespace spinney::test
