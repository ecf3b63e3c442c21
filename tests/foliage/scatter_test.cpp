#include "core/parallel.hpp"
#include "support/fields.hpp"
#include "support/meadow_places.hpp"

namespace spinney::test {
namespace {

const Rectangle whole_lawn = {{-48, -48}, {48, 48}};

/// Level ground with two layers and three types, of which the last can be a meadow's.
Field make_lawn(int region_size = 32) {
  Field field({.region_size = region_size});
  set_ground(field, {-48, -48}, 97, [](int, int) { return 0; });
  field.set_layers({{}, {.is_automatic = false}});
  field.add_type({.levels = {{card()}}});
  field.add_type({.levels = {{card()}}});
  field.add_type({.levels = {{card()}}, .visibility = 20_m});
  return field;
}

TEST(MinDistance, HoldsAcrossCellsRegionsAndStrokesAndFillsTheGroundEvenly) {
  Field field = make_lawn();
  field.paint(0, Disc{{0, 0}, 20_m}, {.density = 1, .min_distance = 3_m});
  field.paint(0, whole_lawn, {.density = 1, .seed = 1, .min_distance = 3_m});
  const std::vector<GroundPoint> places = stored_places(field, 0);
  EXPECT_NEAR(least_distance(places, places), 3.05, 0.05);
  // Darts that are thrown for ever cover 0.547 of the ground with their discs.
  EXPECT_NEAR(static_cast<double>(places.size()) * pi * 1.5 * 1.5 / (96 * 96), 0.5, 0.06);
}

TEST(MinDistance, GivesTheSamePlantsOnAnyThreadsAndRegionSize) {
  const auto places_with = [](int threads, int region_size) {
    Field field = make_lawn(region_size);
    Workers(threads).run(
        [&] { field.paint(0, whole_lawn, {.density = 0.2, .min_distance = 4_m}); });
    field.set_region_size(32);
    return stored_places(field, 0);
  };
  const std::vector<GroundPoint> places = places_with(1, 32);
  EXPECT_EQ(places_with(3, 32), places);
  const std::vector<GroundPoint> others = places_with(1, 128);
  ASSERT_EQ(others.size(), places.size());
  for (std::size_t i = 0; i < places.size(); ++i) {
    EXPECT_LT(glm::distance(places[i], others[i]), 1e-3);
  }
}

TEST(Clearance, KeepsFromOneTypeOrAllEvenInRegionsThatAreOnDisk) {
  Field grown = make_lawn();
  grown.paint(0, whole_lawn, {.density = 0.01});
  grown.paint(1, whole_lawn, {.density = 0.02});
  const ScratchFolder folder;
  save_world(folder.path(), grown);
  Field field = load_world(folder.path()).field;
  field.paint(2, Rectangle{{1, 1}, {31, 31}}, {.density = 3, .clearances = {{0, 4_m}, {{}, 1_m}}});
  const std::vector<GroundPoint> places = stored_places(field, 2);
  EXPECT_NEAR(least_distance(places, stored_places(field, 0)), 4.05, 0.05);
  EXPECT_NEAR(least_distance(places, stored_places(field, 1)), 1.05, 0.05);
  EXPECT_LT(least_distance(places, places), 0.5);
}

TEST(Clearance, LeavesOutJustThePlantsThatAreTooNearToACrowd) {
  Field field = make_lawn();
  field.paint(0, Disc{{-9, 4}, 12_m}, {.density = 20});
  const std::vector<GroundPoint> crowd = stored_places(field, 0);
  field.paint(1, whole_lawn, {.density = 0.1});
  std::vector<GroundPoint> expected = stored_places(field, 1);
  std::erase_if(expected,
                [&](const GroundPoint& place) { return least_distance({&place, 1}, crowd) < 25; });
  field.erase({}, {.type = 1});
  field.paint(1, whole_lawn, {.density = 0.1, .clearances = {{0, 25_m}}});
  EXPECT_GT(expected.size(), 300);
  EXPECT_TRUE(std::ranges::is_permutation(stored_places(field, 1), expected));
}

TEST(Scattering, RefusesDistancesAndNumbersOutOfRange) {
  Field field = make_lawn();
  EXPECT_ERROR(field.paint(0, whole_lawn, {.min_distance = meters(-1)}), "min_distance must be");
  EXPECT_ERROR(field.paint(0, whole_lawn, {.clearances = {{3, 1_m}}}), "type 3 is past");
  EXPECT_ERROR(field.paint(0, whole_lawn, {.clearances = {{0, meters(NAN)}}}), "a clearance");
  EXPECT_ERROR(field.paint(0, whole_lawn, {.avoided_layers = {2}}), "layer 2 is past");
  EXPECT_ERROR(field.add_meadow(2, {.min_distance = 17_m}), "at most 16 m");
  EXPECT_EQ(field.plant_count() + field.meadow_count(), 0);
}

TEST(Scattering, KeepsOffPaintAndMovesNoOtherPlant) {
  Field field = make_lawn();
  const Scatter scatter = {.density = 2, .avoided_layers = {1}};
  const Rectangle path = {{-15, -2}, {15, 2}};
  const Rectangle verge = {{-15, 3}, {15, 9}};
  field.add_meadow(2, scatter);
  const std::vector<GroundPoint> beside = meadow_places(field, verge);
  EXPECT_GT(meadow_places(field, path).size(), 200);
  field.paint_ground(1, {.points = {{-40, 0}, {40, 0}}, .radius = 3_m});
  EXPECT_TRUE(meadow_places(field, path).empty());
  EXPECT_EQ(meadow_places(field, verge), beside);
  EXPECT_GT(field.paint(0, Disc{{0, 0}, 9_m}, scatter), 200);
  EXPECT_TRUE(field.find(path).empty());
}

TEST(Meadows, KeepTheirDistancesWhereverTheCameraHasBeen) {
  Field field = make_lawn();
  field.add_meadow(2, {.density = 1, .min_distance = 1_m, .clearances = {{0, 3_m}}});
  const Disc near = {{0, 0}, 18_m};
  const std::vector<GroundPoint> places = meadow_places(field, near);
  EXPECT_GT(places.size(), 200);
  EXPECT_NEAR(least_distance(places, places), 1.05, 0.05);
  EXPECT_TRUE(meadow_places(field, near, {500, 0, 0}).empty());
  field.update({-30, 0, 10});
  EXPECT_EQ(meadow_places(field, near), places);

  field.add(std::array{Plant{0, {{0.5, 0, 0.5}}}});
  EXPECT_GE(least_distance(meadow_places(field, near), stored_places(field, 0)), 3);
  field.erase({});
  EXPECT_EQ(meadow_places(field, near), places);
}

TEST(Meadows, AreErasedByAreaTypeAndShareAndRemovedWhole) {
  Field field = make_lawn();
  EXPECT_EQ(field.add_meadow(2, {.density = 4}), 0);
  const Disc glade = {{0, 0}, 6_m};
  const Rectangle strip = {{7, -10}, {17, 10}};
  const std::vector<GroundPoint> beside = meadow_places(field, strip);
  field.erase_meadows(strip, {.type = 1});
  for (int i = 0; i < 9; ++i) field.erase_meadows(glade);
  EXPECT_EQ(FieldData::of(field).meadows[0].clearings.size(), 1);
  EXPECT_TRUE(meadow_places(field, glade).empty());
  EXPECT_EQ(meadow_places(field, strip), beside);
  field.erase_meadows(strip, {.share = 0.75});
  EXPECT_NEAR(static_cast<double>(meadow_places(field, strip).size()), 200, 35);

  field.set_spacing(2_m);
  EXPECT_TRUE(meadow_places(field, Disc{{0, 0}, 12_m}).empty());
  EXPECT_EQ(field.add_meadow(2, {.density = 1}), 1);
  field.remove_meadow(0);
  EXPECT_NEAR(static_cast<double>(meadow_places(field, strip).size()), 200, 15);
  EXPECT_ERROR(field.remove_meadow(1), "meadow 1 is past the last of 1");
}

TEST(Types, AreChangedForThePlantsInAnArea) {
  Field field = make_lawn();
  const std::size_t count = field.paint(0, whole_lawn, {});
  const Disc grove = {{0, 0}, 20_m};
  const std::size_t inside = field.find(grove).size();
  EXPECT_EQ(field.change_type(grove, {.type = 2}, 1), 0);
  EXPECT_EQ(field.change_type(grove, {.type = 0}, 1), inside);
  EXPECT_EQ(stored_places(field, 1).size(), inside);
  EXPECT_EQ(field.erase({}, {.type = 0}), count - inside);
  EXPECT_ERROR(field.change_type({}, {}, 3), "type 3 is past");
}

TEST(Types, AreReplacedAsIfTheyHadAlwaysBeenSo) {
  const PlantType tall = {.levels = {{card({1, 0, 0}, 30)}}};
  const PlantType wide = {.levels = {{card({0, 1, 0}, 2)}}, .visibility = 90_m};
  const auto planted = [](Field field) {
    field.paint(0, whole_lawn, {.density = 0.002});
    field.add_meadow(2, {.density = 0.1});
    return field;
  };
  const auto replaced = [&](Field field) {
    field.replace_type(0, tall);
    field.replace_type(2, wide);
    return field;
  };
  const auto shot_of = [](Field field) {
    Shot shot;
    put_in(shot, std::move(field));
    shot.look({0, 25, 60}, {0, 15, 0});
    return shot;
  };
  Shot seen;
  Field& before = put_in(seen, planted(make_lawn()));
  seen.look({0, 25, 60}, {0, 15, 0});
  const ScratchFolder folder;
  save_world(folder.path(), before);
  Engine engine({1});
  const Image old = engine.render(seen.scene, seen.assets, seen.options);
  EXPECT_ERROR(before.replace_type(2, tall), "visibility");
  EXPECT_ERROR(before.replace_type(0, {}), "plant type");
  Shot expected = shot_of(planted(replaced(make_lawn())));
  Shot on_disk = shot_of(replaced(load_world(folder.path()).field));
  EXPECT_TRUE(is_near(bounds(on_disk.scene, {}).max, bounds(expected.scene, {}).max));
  EXPECT_EQ(on_disk.picture(), expected.picture());
  before.replace_type(0, tall);
  before.replace_type(2, wide);
  EXPECT_EQ(engine.render(seen.scene, seen.assets, seen.options), expected.picture());
  EXPECT_NE(old, expected.picture());
}

}  // namespace
}  // namespace spinney::test
