#include "support/testing.hpp"

namespace spinney::test {
namespace {

World plain_with(const std::string& tables) {
  return grow_world_from_text("terrain = {size = 32, height = 1}\n" + tables, "plain.toml");
}

/// The distances that the eye goes in even steps of time.
std::vector<double> strides_of(const WorldCamera& camera, int count) {
  std::vector<double> strides;
  DVec3 last = camera.eye;
  for (int i = 1; i <= count; ++i) {
    const DVec3 eye = waypoint_at(camera, camera.duration * i / count).eye;
    strides.push_back(glm::distance(last, eye));
    last = eye;
  }
  return strides;
}

TEST(CameraPath, PassesItsWaypointsSmoothlyAtAnEvenSpeedAndWaitsAtItsEnds) {
  const WorldCamera camera = {
      .eye = {0, 2, 0},
      .target = {0, 0, -50},
      .path = {{{3, 2, 0}, {0, 0, -50}}, {{40, 5, 10}, {9, 0, -50}}, {{40, 5, 30}, {9, 0, 0}}},
      .duration = 4_s};
  const std::vector<double> strides = strides_of(camera, 100);
  EXPECT_LT(std::ranges::max(strides) / std::ranges::min(strides), 1.01);
  double nearest = INFINITY;
  const auto eye_at = [&](int step) { return waypoint_at(camera, 0.04_s * step).eye; };
  for (int i = 1; i < 100; ++i) {
    nearest = std::min(nearest, glm::distance(eye_at(i), camera.path[1].eye));
    EXPECT_LT(glm::length(eye_at(i - 1) - 2.0 * eye_at(i) + eye_at(i + 1)), 0.3 * strides[0]) << i;
  }
  EXPECT_LT(nearest, strides[0] / 2);
  EXPECT_EQ(waypoint_at(camera, -1_s).eye, camera.eye);
  EXPECT_EQ(waypoint_at(camera, 9_s).target, DVec3(9, 0, 0));
}

TEST(CameraPath, CanTurnOnTheSpot) {
  const WorldCamera camera = {.path = {{.target = {2, 0, 0}}, {.target = {0, 0, 4}}},
                              .duration = 2_s};
  EXPECT_EQ(waypoint_at(camera, 1_s).eye, DVec3(0));
  EXPECT_TRUE(is_near(waypoint_at(camera, 1_s).target, {2, 0, 0}));
  const WorldCamera about = {.path = {{.target = {1e-9, 0, 1}}}, .duration = 2_s};
  EXPECT_TRUE(is_near(waypoint_at(about, 1_s).target, {1, 0, 0}));
  const WorldCamera through = {
      .eye = {0, 0, 1}, .target = DVec3(0), .path = {{{0, 0, -1}, DVec3(0)}}, .duration = 2_s};
  const Waypoint middle = waypoint_at(through, 1_s);
  EXPECT_NO_THROW(static_cast<void>(look_at(middle.eye, middle.target)));
}

TEST(CameraPath, AboveTheGroundClimbsOverARidgeBetweenItsWaypoints) {
  Raster<float> heights(Size{101, 3});
  for (std::size_t i = 0; i < heights.pixels.size(); ++i) {
    heights.pixels[i] = 3 + std::max(12 - std::abs(static_cast<float>(i % 101) - 50) / 2, 0.0f);
  }
  Field field;
  field.set_heights({0, -1}, heights);
  WorldCamera camera = {.eye = {1, 2, 0}, .target = {99, 1, 0}, .path = {{{90, 2, 0}, {99, 1, 0}}}};
  WorldCamera astray = camera;
  EXPECT_TRUE(lift_above_ground(camera, field).empty());
  EXPECT_EQ(camera.eye, DVec3(1, 5, 0));
  EXPECT_TRUE(is_near(camera.path.back().eye, {90, 5, 0}));
  for (int i = 0; i <= 50; ++i) {
    const Waypoint place = waypoint_at(camera, camera.duration * i / 50);
    EXPECT_NEAR(place.eye.y - field.height_at({place.eye.x, 0}).value_or(99), 2, 1) << i;
    EXPECT_TRUE(is_near(place.target, {99, 4, 0}));
  }
  const std::vector<double> strides = strides_of(camera, 50);
  EXPECT_LT(std::ranges::max(strides) / std::ranges::min(strides), 1.03);
  astray.path[0].eye.z = 40;
  EXPECT_EQ(lift_above_ground(astray, field), std::vector<std::string>{"path"});
}

TEST(Setting, TakesTheFieldsWindIntoASaveIfItHasNone) {
  Field field;
  field.set_wind({.strength = 8});
  const ScratchFolder folder;
  save_world(folder.path(), field);
  const World world = load_world(folder.path());
  EXPECT_EQ(world.setting.wind.value_or(Wind{.strength = 0}).strength, 8);
}

TEST(Setting, KeepsItsDayItsWindAndItsPathsThroughASave) {
  World grown = plain_with(R"(
day = {hour = 15, until = 27, duration = 6, latitude = -30, day_of_year = 20, north = 90}
wind = {direction = 90, gusts = 0.25}
camera = {eye = [0, 5, 0], target = [0, 0, -9], path = [{eye = [8, 5, 0]}, {eye = [8, 5, 8], target = [1, 0, 0]}]}
)");
  const ScratchFolder folder;
  save_world(folder / "plain", grown.field, grown.setting);
  World world = load_world(folder / "plain");
  const Setting& setting = world.setting;
  const Day day = {15, 27, 6_s, -30_deg, 20, 90_deg};
  EXPECT_TRUE(is_near(sun_direction(setting.day.value_or(Day()), 1_s), sun_direction(day, 1_s)));
  EXPECT_EQ(setting.cameras.at(0).path.at(0).target, DVec3(0, 0, -9));

  Scene scene;
  const WorldInstance instance = instantiate(scene, std::move(world.field), setting);
  EXPECT_TRUE(instance.sun);
  EXPECT_EQ(scene.field(instance.root)->wind().strength, 4);
  EXPECT_EQ(scene.field(instance.root)->wind().gusts, 0.25);
  pose_world(scene, instance, setting, 3_s);
  EXPECT_TRUE(is_near(scene.transform(instance.cameras[0]).translation, {8, 5, 0}, 0.001));
  EXPECT_EQ(scene.field(instance.root)->time(), 3_s);
}

TEST(Setting, HasAGradientOnlyIfItsSkyNamesAColour) {
  const ScratchFolder folder;
  for (const std::string keys : {"", "zenith = [0.14, 0.3, 0.68]", "horizon = '#ffeedd'"}) {
    World grown = plain_with("[sky]\n" + keys);
    save_world(folder / "plain", grown.field, grown.setting);
    EXPECT_EQ(load_world(folder / "plain").setting.sky.value_or(Sky()).is_gradient, !keys.empty());
  }
}

TEST(Setting, NamesTheLineAndTheKeyOfAMistake) {
  const std::string camera = "[[camera]]\neye = [0, 1, 0]\ntarget = [0, 1, 5]\n";
  for (const auto& [tables, message] : std::vector<std::pair<std::string, std::string>>{
           {"[day]\nhour = 25", "plain.toml: line 3: day.hour: expected a number from 0 to 24"},
           {"[day]\nhour = 20\nuntil = 6", "line 4: day.until: expected an hour after 20"},
           {"[day]\n[sun]\nelevation = 3", "line 4: sun.elevation: [day] places the sun"},
           {"[day]\n[sky]\nzenith = '#000000'", "line 4: sky.zenith: [day] colours the sky"},
           {"[wind]\nstrength = 41", "line 3: wind.strength: expected a number from 0 to 40"},
           {camera + "duration = 3", "camera.duration: this is for a camera with a path"},
           {camera + "path = [{eey = [1, 1, 0]}]", R"(the nearest known one is "eye")"},
           {camera + "path = [{eye = [0, 1, 5]}]", "waypoint 1 of the path looks at its own eye"},
           {camera + "path = [{eye = [1, 1, 0]}, {target = [5, 1, 0]}]",
            "waypoint 2 of the path has the eye of the one before"}}) {
    const std::string& recipe = tables;
    EXPECT_ERROR(plain_with(recipe), message);
  }
}

}  // namespace
}  // namespace spinney::test
