#include "cli/program.hpp"
#include "formats/common/json.hpp"

namespace spinney::test {
namespace {

constexpr const char* recipe = R"(terrain = {size = 60, height = 4, region_size = 32}
type = {name = "stone", species = "rock", height = 2}
scatter = {type = "stone", density = 0.02}
sun = {elevation = 20}
sky = {clouds = 0}
camera = [{name = "near", eye = [0, 12, 30], target = [0, 4, 0]}, {name = "far", eye = [60, 9, 0], target = [0, 0, 0]}]
)";

TEST_F(Program, GrowsAWorldThatTheOtherCommandsTake) {
  folder.write("stones.toml", recipe);
  ASSERT_TRUE(
      contains(run("grow stones.toml -o stones/").output, "plants of 1 types are in stones/"));
  const JsonDocument info(run("info stones --json").output);
  EXPECT_NEAR(info.root()["plants"].number(), 72, 4);
  EXPECT_EQ(info.root()["cameras"].items()[1]["name"].text(), "far");
  EXPECT_TRUE(contains(run("bench stones --frames 1 --size 16x16 --json").output, "median_ms"));

  const auto picture = [&](std::string_view options) {
    return decode_image(
        as_bytes(run(fmt::format("render stones -o - --size 40x30 {}", options)).output));
  };
  const Image usual = picture("");
  EXPECT_EQ(usual, picture("--camera near --shadows on --background environment"));
  for (const char* options :
       {"--shadows off", "--camera 1", "--lights off", "--orbit 0,80", "--environment studio"}) {
    EXPECT_NE(usual, picture(options)) << options;
  }
  ASSERT_EQ(run("render stones --size 40x30 --meta meta.json").status, 0);
  EXPECT_TRUE(contains(folder.read("meta.json"), R"("type": "stone", "position": [)"));
  EXPECT_TRUE(refuses("convert stones a.glb", 1, "a world cannot be converted"));
  EXPECT_TRUE(refuses("render stones.toml -o a.png", 1, "spinney grow"));
}

TEST_F(Program, LeavesNoWorldForARecipeWithAMistake) {
  folder.write("bad.toml", "[terrain]\nsiez = 3");
  EXPECT_TRUE(refuses("grow bad.toml -o bad", 1, "bad.toml: line 2: terrain.siez"));
  EXPECT_TRUE(refuses("grow bad.toml", 2, "-o"));
  EXPECT_FALSE(std::filesystem::exists(folder / "bad"));
}

TEST_F(Program, GrowsAMillionPlantsForItsDemo) {
  const Outcome outcome = run("demo -o demo.png --size 64x36 --save valley");
  ASSERT_EQ(std::pair(outcome.status, outcome.errors), std::pair(0, std::string()));
  EXPECT_GE(load_world(folder / "valley").field.plant_count(), 1'000'000);
  const Image picture = load_image(folder / "demo.png");
  EXPECT_GT(picture.at(50, 3).blue, 180);
  EXPECT_GT(picture.at(40, 34).green, picture.at(40, 34).blue);
  EXPECT_TRUE(contains(run("render valley --size 8x8 --ids ids.npy --world-memory 8").errors,
                       "regions fit in --world-memory"));
}

}  // namespace
}  // namespace spinney::test
