#include <fmt/format.h>

#include "support/animated_gltf.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// The puppet, whose clips each move both hip and neck along one axis: "X" by 1 m in 1 s, "Y" by
/// 1 m in 2 s, and "Z" by 1 m in 1 s.
Model make_two_jointed() {
  GltfText file = make_puppet();
  file.members["nodes"] = R"([{"name": "square"}, {"name": "hip", "children": [2]},
                              {"name": "neck"}, {}])";
  const auto clip = [&](std::string_view name, float length, const Vec3& end) {
    return fmt::format(R"({{"name": "{}", "samplers": [{}], "channels": [
        {{"sampler": 0, "target": {{"node": 1, "path": "translation"}}}},
        {{"sampler": 0, "target": {{"node": 2, "path": "translation"}}}}]}})",
                       name,
                       add_sampler(file, {0, length}, {0, 0, 0, end.x, end.y, end.z}, "VEC3"));
  };
  const std::array clips = {clip("X", 1, {1, 0, 0}), clip("Y", 2, {0, 1, 0}),
                            clip("Z", 1, {0, 0, 1})};
  file.members["animations"] = fmt::format("[{}]", fmt::join(clips, ", "));
  return load_text(file.text());
}

class Tracks : public testing::Test {
 protected:
  void advance(Duration elapsed) { engine.process(scene, assets, {.elapsed = elapsed}); }
  [[nodiscard]] DVec3 place_of(std::string_view name) const {
    return scene.transform(scene.find_child(root, name)).translation;
  }

  /// Each as its name or kind, and its offset.
  std::string events_over(Duration elapsed) {
    advance(elapsed);
    constexpr std::array kinds = {"", "loop", "end"};
    std::string all;
    for (const AnimationEvent& event : animation_events(scene, root)) {
      all += fmt::format("{}{}@{:g} ", event.name, kinds[static_cast<std::size_t>(event.kind)],
                         event.offset.in_seconds());
    }
    return all;
  }

  Assets assets;
  Scene scene;
  Engine engine{{.threads = 1}};
  Entity root = instantiate(scene, assets, make_two_jointed()).root;
};

TEST_F(Tracks, AreAveragedByWeightAndTheRestPoseMakesUpWhatIsLeft) {
  animate(scene, root, "X", {.weight = 0.25});
  add_track(scene, root, "Y", {.speed = 2, .weight = 0.25});
  advance(0.5_s);
  EXPECT_TRUE(is_near(place_of("hip"), {0.125, 0.125, 0}));
  set_track_weight(scene, root, "X", 3);
  add_track(scene, root, "Z", {.weight = 0.75});
  set_track_time(scene, root, "Z", 1_s);
  EXPECT_TRUE(is_near(place_of("hip"), DVec3(3 * 0.5, 0.25 * 0.5, 0.75) / 4.0));
}

TEST_F(Tracks, OfAHigherLayerCoverOnlyWhatIsInTheirMasks) {
  animate(scene, root, "Z", {.layer = 1, .mask = {.include = {"neck"}}});
  animate(scene, root, "X");
  advance(0.5_s);
  EXPECT_TRUE(is_near(place_of("hip"), {0.5, 0, 0}));
  EXPECT_TRUE(is_near(place_of("neck"), {0, 0, 0.5}));
  set_track_weight(scene, root, "Z", 0.5);
  EXPECT_TRUE(is_near(place_of("neck"), {0.25, 0, 0.25}));
  set_track_mask(scene, root, "Z", {.include = {"hip"}, .exclude = {"neck"}});
  EXPECT_TRUE(is_near(place_of("hip"), {0.25, 0, 0.25}));
  EXPECT_TRUE(is_near(place_of("neck"), {0.5, 0, 0}));
  EXPECT_EQ(animation_state(scene, root).sequence, 1u);
}

TEST_F(Tracks, ChangeSpeedWithoutStartingAgain) {
  animate(scene, root, "X", {.mode = PlayMode::once});
  advance(0.25_s);
  set_track_speed(scene, root, "X", 2);
  EXPECT_EQ(place_of("hip").x, 0.25);
  advance(0.25_s);
  EXPECT_EQ(place_of("hip").x, 0.75);
  advance(1_s);
  advance(1_s);
  EXPECT_TRUE(animation_tracks(scene, root).at(0).has_ended);
  set_track_speed(scene, root, "X", -1);
  advance(0.5_s);
  EXPECT_EQ(place_of("hip").x, 0.5);
}

TEST_F(Tracks, BothRunInACrossFadeWhichCanBeInterrupted) {
  animate(scene, root, "X");
  advance(0.25_s);
  animate(scene, root, "Y", {.transition = 1_s});
  advance(0.5_s);
  EXPECT_TRUE(is_near(place_of("hip"), {0.75 / 2, 0.25 / 2, 0}));
  animate(scene, root, "Z", {.transition = 1_s});
  EXPECT_TRUE(is_near(place_of("hip"), {0.75 / 2, 0.25 / 2, 0}));
  advance(0.5_s);
  EXPECT_TRUE(is_near(place_of("hip"), {0.25 / 4, 0.5 / 4, 0.5 / 2}));
  for (int frame = 0; frame < 30; ++frame) advance(frames(1));
  ASSERT_EQ(animation_tracks(scene, root).size(), 1u);
  EXPECT_EQ(animation_tracks(scene, root)[0].name, "Z");
}

TEST_F(Tracks, CrossFadeIntoTheirOwnStartAndFadeOutToTheRestPose) {
  animate(scene, root, "X");
  advance(0.5_s);
  animate(scene, root, "X", {.transition = 0.5_s});
  advance(0.25_s);
  EXPECT_EQ(place_of("hip").x, (0.75 + 0.25) / 2);
  advance(0.25_s);
  remove_track(scene, root, "X", 0.5_s);
  advance(0.25_s);
  EXPECT_EQ(place_of("hip").x, 0.75 / 2);
  advance(0.25_s);
  EXPECT_EQ(place_of("hip").x, 0);
  EXPECT_FALSE(animation_state(scene, root).is_playing);
}

TEST_F(Tracks, FadeInFromAHeldPoseWhateverStartsOnAnotherLayer) {
  scene.set_translation(scene.find_child(root, "hip"), {0, 4, 0});
  animate(scene, root, "X", {.transition = 1_s});
  advance(0.5_s);
  animate(scene, root, "Z", {.layer = 1, .mask = {.include = {"neck"}}});
  EXPECT_TRUE(is_near(place_of("hip"), {0.25, 2, 0}));
}

TEST_F(Tracks, StopAndResumeInTheMiddleOfAFade) {
  animate(scene, root, "X");
  animate(scene, root, "Z", {.transition = 1_s});
  advance(0.25_s);
  stop_animation(scene, root);
  advance(5_s);
  resume_animation(scene, root);
  advance(0.25_s);
  EXPECT_TRUE(is_near(place_of("hip"), {0.25, 0, 0.25}));
  set_animation_time(scene, root, 1_s, "Y");
  EXPECT_TRUE(is_near(place_of("hip"), {0, 0.5, 0}));
}

TEST_F(Tracks, ThatAreSynchronizedLoopInStepAtTheirMeanPace) {
  animate(scene, root, "X", {.synchronized = true});
  advance(0.25_s);
  add_track(scene, root, "Y", {.synchronized = true});
  advance(0.5_s);
  const std::vector<TrackState> tracks = animation_tracks(scene, root);
  EXPECT_DOUBLE_EQ(tracks.at(0).time.in_seconds(), 0.25 + 0.5 * 0.75);
  EXPECT_DOUBLE_EQ(tracks.at(1).time.in_seconds(), 2 * tracks[0].time.in_seconds());
}

TEST_F(Tracks, PassEachMarkerOnceWhateverTheFrames) {
  add_animation_event(scene, root, "X", 0_s, "start");
  add_animation_event(scene, root, "X", 0.5_s, "half");
  animate(scene, root, "X");
  EXPECT_EQ(events_over(0.5_s), "start@0 half@0.5 ");
  EXPECT_EQ(events_over(0.25_s), "");
  EXPECT_EQ(events_over(1.5_s), "start@0.25 loop@0.25 half@0.75 start@1.25 loop@1.25 ");
  std::size_t count = 0;
  for (int frame = 0; frame < 600; ++frame) {
    advance(frames(1));
    count += animation_events(scene, root).size();
  }
  EXPECT_EQ(count, 30u);
  set_track_weight(scene, root, "X", 0);
  EXPECT_EQ(events_over(1_s), "");
}

TEST_F(Tracks, PassMarkersBackwardAndOnBothWaysAndEndOnce) {
  add_animation_event(scene, root, "X", 0.25_s, "step");
  animate(scene, root, "X", {.speed = -1});
  EXPECT_EQ(events_over(2_s), "step@0.75 loop@1 step@1.75 loop@2 ");
  animate(scene, root, "X", {.mode = PlayMode::ping_pong});
  EXPECT_EQ(events_over(2.5_s), "step@0.25 loop@1 step@1.75 loop@2 step@2.25 ");
  animate(scene, root, "X", {.mode = PlayMode::once, .speed = 2});
  EXPECT_EQ(events_over(3_s), "step@0.125 end@0.5 ");
  EXPECT_EQ(events_over(3_s), "");
}

TEST_F(Tracks, NameWhatIsWrongAndThenChangeNothing) {
  animate(scene, root, "X");
  EXPECT_ERROR(animate(scene, root, "Y", {.mask = {.include = {"tail"}}}),
               "animate: the mask names \"tail\"");
  EXPECT_ERROR(add_track(scene, root, "Y", {.weight = -1}), "weight is -1");
  EXPECT_ERROR(add_track(scene, root, "Y", {.mode = PlayMode::once, .synchronized = true}),
               "only a track that loops");
  EXPECT_ERROR(set_track_speed(scene, root, "Y", 2), "sequence \"Y\" has no track");
  EXPECT_ERROR(add_animation_event(scene, root, "X", 2_s, "late"), "2 s is not within sequence 1");
  EXPECT_ERROR(advance_animation(scene, root, -1_s), "elapsed is -1 s");
  ASSERT_EQ(animation_tracks(scene, root).size(), 1u);
  EXPECT_FALSE(animation_tracks(scene, root)[0].is_fading_out);
}

}  // namespace
}  // namespace spinney::test
