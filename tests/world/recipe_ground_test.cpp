#include "support/fields.hpp"
#include "support/meadow_places.hpp"

namespace spinney::test {
namespace {

class GroundRecipe : public testing::Test {
 protected:
  /// It starts on line 6.
  [[nodiscard]] World grow_all(const std::string& text) const {
    const std::string start = R"(terrain = {size = 64, height = 0}
layer = [{}, {name = "path"}, {name = "rock", slope = [40, 90], normal_map = "map.png"}]
type = [{name = "a", species = "grass"},
        {name = "b", species = "grass"},
        {name = "c", species = "grass", visibility = 20}]
)";
    save_image(folder / "map.png", Image{{2, 1}, {{255, 0, 0, 255}, {0, 51, 0, 255}}});
    return grow_world(folder.write("a.toml", start + text), {.threads = 1});
  }

  [[nodiscard]] Field grow(const std::string& text) const { return grow_all(text).field; }

  ScratchFolder folder;
};

TEST_F(GroundRecipe, LaysAPathThatPlantsKeepOff) {
  Field field = grow(R"(paint = [{layer = "path", points = [[-32, 0], [0, 0], [9, 30]], radius = 3},
  {erase = true, center = [-25, 0], softness = 0}]
scatter = {type = "a", density = 1, avoid = "path"}
meadow = {type = "c", density = 1, avoid = [1, "rock"]})");
  EXPECT_FALSE(field.layers()[1].is_automatic);
  EXPECT_EQ(field.paint_at(1, {3, 10}), 1);
  EXPECT_EQ(field.paint_at(1, {-25, 0}), 0);
  const Rectangle path = {{-19, -2}, {0, 2}};
  EXPECT_GT(field.plant_count(), 3500);
  EXPECT_TRUE(field.find(path).empty());
  EXPECT_TRUE(meadow_places(field, path).empty());
  EXPECT_GT(meadow_places(field, Disc{{0, -9}, 5_m}).size(), 60);
}

TEST_F(GroundRecipe, StretchesASplatMapOverTheTerrain) {
  const Field field = grow(R"(paint = {splat_map = "map.png", layer = ["path", "rock"]})");
  EXPECT_EQ(field.paint_at(1, {-32, 32}), 1);
  EXPECT_NEAR(field.paint_at(2, {32, -32}), 0.2, 1e-6);
  EXPECT_TRUE(field.layers()[2].is_automatic && field.layers()[2].normal_map);
}

TEST_F(GroundRecipe, WarnsOfPaintOffTheTerrainAndOfAFourthLayerWithoutAlpha) {
  const World world = grow_all(R"(paint = [{layer = 1, center = [33, 0]},
  {layer = 1, points = [[40, 0], [90, 9]]},
  {layer = [0, 1, 2], splat_map = "map.png"},
  {layer = [0, 1, 2, 2], splat_map = "map.png"}])");
  ASSERT_EQ(world.warnings.size(), 2);
  EXPECT_TRUE(world.warnings[0].ends_with("line 7: paint: it lies outside the terrain"));
  EXPECT_TRUE(world.warnings[1].ends_with("so the fourth layer lies everywhere"));
}

TEST_F(GroundRecipe, SharesCrowdedGroundAmongTypesThatKeepTheirDistances) {
  folder.write("one.csv", "x,z,type\n3,4,c\n");
  const Field field = grow(R"(list = {file = "one.csv"}
scatter = {type = ["a", "b"], density = 1, min_distance = 2, clearance = {c = 9}})");
  std::vector<GroundPoint> both = stored_places(field, 0);
  const auto first = static_cast<double>(both.size());
  std::ranges::copy(stored_places(field, 1), std::back_inserter(both));
  EXPECT_NEAR(first / static_cast<double>(both.size()), 0.5, 0.06);
  EXPECT_NEAR(least_distance(both, both), 2.05, 0.05);
  EXPECT_NEAR(least_distance(both, stored_places(field, 2)), 9.3, 0.3);
}

TEST_F(GroundRecipe, ClearsMeadowsOnlyIfAsked) {
  Field field = grow(R"(meadow = {type = "c", density = 1}
clearing = [{center = [-9, 0], radius = 5, meadows = true}, {center = [9, 0], radius = 5}])");
  EXPECT_TRUE(meadow_places(field, Disc{{-9, 0}, 5_m}).empty());
  EXPECT_GT(meadow_places(field, Disc{{9, 0}, 5_m}).size(), 60);
}

TEST_F(GroundRecipe, NamesTheLineAndKeyOfAMistake) {
  for (const auto& [text, message] : std::initializer_list<std::pair<const char*, const char*>>{
           {R"(paint = {layer = "pth", center = [0, 0]})", "a.toml: line 6: paint.layer"},
           {R"(paint = {layer = 3, center = [0, 0]})", "from 0 to 2"},
           {R"(paint = {center = [0, 0]})", "layer"},
           {R"(paint = {layer = 1})", "give one of points, center and splat_map"},
           {R"(paint = {layer = 1, points = [0, 0]})", "a place, as [x, z]"},
           {R"(paint = {layer = 1, points = []})", "at least one place"},
           {R"(paint = {layer = 1, center = [0, 0], erase = true})", "either this or erase"},
           {R"(paint = {layer = 1, splat_map = "absent.png"})", "absent.png"},
           {R"(scatter = {type = "a", clearance = {d = 1}})", "scatter.clearance.d"},
           {R"(scatter = {type = "a", clearance = true})", "scatter.clearance"},
           {R"(scatter = {type = "a", clearance = -1})", "from 0 to 1000"}}) {
    EXPECT_ERROR(grow(text), message);
  }
}

}  // namespace
}  // namespace spinney::test
