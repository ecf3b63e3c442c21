#include <fmt/format.h>

#include "support/animated_gltf.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

/// A hip at (0, 1, 0.5), under a node that stands a z-up rig of centimetres upright. Each clip
/// takes 1 s. "Walk" goes 1 m along z, "Run" 3 m, and "Climb" 1 m along z and up. "Veer" goes 1 m
/// along z and makes a quarter turn to the left.
Model make_traveller() {
  GltfText file;
  file.members["nodes"] = R"([{"children": [1], "scale": [0.01, 0.01, 0.01],
      "rotation": [-0.70710678, 0, 0, 0.70710678]}, {"name": "hip", "translation": [0, -50, 100]}])";
  const auto path = [&](float ahead, float up) {
    return add_sampler(file, {0, 1}, {0, -50, 100, 0, -50 - 100 * ahead, 100 + 100 * up}, "VEC3");
  };
  const std::string straight = path(1, 0);
  const std::string turn =
      add_sampler(file, {0, 1}, {0, 0, 0, 1, 0, 0, 0.70710678f, 0.70710678f}, "VEC4");
  const std::array clips = {clip_json("Walk", 1, "translation", straight),
                            clip_json("Run", 1, "translation", path(3, 0)),
                            clip_json("Climb", 1, "translation", path(1, 1)),
                            fmt::format(R"({{"name": "Veer", "samplers": [{}, {}], "channels": [
          {{"sampler": 0, "target": {{"node": 1, "path": "translation"}}}},
          {{"sampler": 1, "target": {{"node": 1, "path": "rotation"}}}}]}})",
                                        straight, turn)};
  file.members["animations"] = fmt::format("[{}]", fmt::join(clips, ", "));
  return load_text(file.text());
}

class Traveller : public testing::Test {
 protected:
  void run_for(Duration time, int frame_count) {
    for (int i = 0; i < frame_count; ++i) advance_animation(scene, root, time / frame_count);
  }
  [[nodiscard]] DVec3 place_of(Entity entity) const { return scene.world_matrix(entity)[3]; }

  Assets assets;
  Scene scene;
  Model model = make_traveller();
  Entity root = instantiate(scene, assets, model).root;
  Entity hip = scene.find_child(root, "hip");
};

TEST_F(Traveller, MovesItsRootAcrossLoopsEitherWayAndPlaysOnTheSpot) {
  set_root_motion(scene, root);
  scene.set_transform(root, {{}, rotation_about({0, 1, 0}, 90_deg), Vec3(2)});
  animate(scene, root, "Walk");
  run_for(3.5_s, 11);
  EXPECT_TRUE(is_near(place_of(root), {7, 0, 0}, 1e-4));
  EXPECT_TRUE(is_near(scene.transform(hip).translation, {0, -50, 100}, 1e-3));
  set_track_speed(scene, root, "Walk", -1);
  run_for(5.25_s, 1);
  EXPECT_TRUE(is_near(root_motion(scene, root).translation, {-10.5, 0, 0}, 1e-4));
  EXPECT_TRUE(is_near(place_of(root), {-3.5, 0, 0}, 1e-4));
}

TEST_F(Traveller, MovesInACrowdOnManyThreadsAsItDoesAlone) {
  constexpr int count = 150;
  Scene alone;
  std::vector<std::pair<Entity, Entity>> twins;
  const auto add = [&](Scene& to, int number) {
    const Entity added = instantiate(to, assets, model).root;
    set_root_motion(to, added);
    animate(
        to, added, number % 2 == 0 ? "Veer" : "Climb",
        {.mode = number % 3 == 0 ? PlayMode::once : PlayMode::loop, .speed = 1 + 0.01 * number});
    return added;
  };
  twins.reserve(count);
  for (int i = 0; i < count; ++i) twins.emplace_back(add(scene, i), add(alone, i));
  Engine engine({4});
  for (int frame = 0; frame < 6; ++frame) {
    engine.process(scene, assets, {.elapsed = 0.3_s});
    for (const auto& [member, twin] : twins) {
      advance_animation(alone, twin, 0.3_s);
      ASSERT_EQ(scene.world_matrix(scene.find_child(member, "hip")),
                alone.world_matrix(alone.find_child(twin, "hip")));
      ASSERT_EQ(root_motion(scene, member).translation, root_motion(alone, twin).translation);
      ASSERT_EQ(animation_events(scene, member).size(), animation_events(alone, twin).size());
    }
  }
}

TEST_F(Traveller, LeavesItsHipWhereTheClipHasItThroughTheFirstLoop) {
  const Entity plain = instantiate(scene, assets, model).root;
  set_root_motion(scene, root, {.node = "hip"});
  animate(scene, root, "Veer");
  run_for(0.7_s, 7);
  set_animation_time(scene, plain, 0.7_s, "Veer");
  const DAffine wanted = scene.world_matrix(scene.find_child(plain, "hip"));
  EXPECT_TRUE(is_near(place_of(hip), wanted[3]));
  EXPECT_TRUE(is_near(scene.world_matrix(hip)[0], wanted[0], 1e-7));
  EXPECT_NEAR(root_motion(scene, root).turn.in_degrees(), 9, 1e-3);
}

TEST_F(Traveller, GoesRoundASquareInFourLoopsThatEachTurnAQuarter) {
  set_root_motion(scene, root);
  for (const int frame_count : {1, 7, 60}) {
    animate(scene, root, "Veer");
    run_for(2_s, frame_count);
    EXPECT_TRUE(is_near(place_of(hip), {1, 1, 1.5}, 1e-4));
    EXPECT_TRUE(is_near(scene.world_matrix(root)[2], {0, 0, -1}, 1e-4));
    run_for(2_s, frame_count);
    EXPECT_TRUE(is_near(place_of(root), {0, 0, 0}, 1e-4));
  }
}

TEST_F(Traveller, TravelsAtTheBlendedSpeedThroughACrossFade) {
  set_root_motion(scene, root);
  for (const int frame_count : {1, 50}) {
    scene.set_transform(root, {});
    animate(scene, root, "Walk");
    run_for(0.6_s, 1);
    animate(scene, root, "Run", {.transition = 1_s});
    run_for(1.5_s, frame_count);
    EXPECT_TRUE(is_near(place_of(root), {0, 0, 0.6 + 2 + 1.5}, 1e-4));
  }
  animate(scene, root, "Walk", {.layer = 1, .mask = {.exclude = {"hip"}}});
  run_for(1_s, 1);
  EXPECT_NEAR(root_motion(scene, root).translation.z, 3, 1e-4);
}

TEST_F(Traveller, RisesOnlyIfAskedAndCanMoveACarrierOrNothing) {
  set_root_motion(scene, root, {.moves = false});
  animate(scene, root, "Climb");
  run_for(0.5_s, 1);
  EXPECT_TRUE(is_near(root_motion(scene, root).translation, {0, 0, 0.5}));
  EXPECT_TRUE(is_near(place_of(hip), {0, 1.5, 0.5}));

  const Entity carrier = scene.create();
  EXPECT_ERROR(set_root_motion(scene, root, {.carrier = carrier}), "is not above the model");
  scene.set_parent(root, carrier);
  scene.set_rotation(root, rotation_about({0, 1, 0}, 180_deg));
  set_root_motion(scene, root, {.vertical = true, .carrier = carrier});
  run_for(2_s, 3);
  EXPECT_TRUE(is_near(place_of(carrier), {0, 2, -2}, 1e-4));
  EXPECT_EQ(scene.transform(root).translation, DVec3(0));
  EXPECT_ERROR(set_root_motion(scene, root, {.node = "tail"}), "has no node \"tail\"");
}

}  // namespace
}  // namespace spinney::test
