#include "support/animated_gltf.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

class Puppet : public testing::Test {
 protected:
  void advance(Duration elapsed) { engine.process(scene, shot.assets, {.elapsed = elapsed}); }
  [[nodiscard]] double hip_x() const { return scene.transform(hip).translation.x; }
  [[nodiscard]] double neck_degrees() const {
    return glm::degrees(glm::angle(scene.transform(scene.find_child(root, "neck")).rotation));
  }
  [[nodiscard]] AnimationState state() const { return animation_state(scene, root); }

  Shot shot;
  Scene& scene = shot.scene;
  Engine engine{{.threads = 1}};
  Model model = load_text(make_puppet().text());
  Entity root = instantiate(scene, shot.assets, model).root;
  Entity hip = scene.find_child(root, "hip");
};

TEST_F(Puppet, LoopsEitherWayInTheLogicStage) {
  advance(1_s);
  EXPECT_FALSE(state().is_playing);
  animate(scene, root, "Slide", {.speed = 0.5});
  advance(2.5_s);
  EXPECT_DOUBLE_EQ(hip_x(), 0.5);
  EXPECT_EQ(std::tuple(state().sequence, state().time, state().length, state().is_playing),
            std::tuple(1ul, 0.25_s, 1_s, true));
  static_cast<void>(shot.picture());
  EXPECT_DOUBLE_EQ(hip_x(), 0.5);

  animate(scene, root, 1, {.speed = -1});
  EXPECT_DOUBLE_EQ(hip_x(), 2);
  advance(1.25_s);
  EXPECT_DOUBLE_EQ(hip_x(), 1.5);
}

TEST_F(Puppet, PingPongsAndPlaysOnceAndStops) {
  animate(scene, root, "Slide", {.mode = PlayMode::ping_pong});
  for (const double expected : {1.5, 1.0, 0.5, 2.0, 0.5, 1.0}) {
    advance(0.75_s);
    EXPECT_DOUBLE_EQ(hip_x(), expected);
  }
  stop_animation(scene, root);
  advance(0.25_s);
  EXPECT_EQ(std::pair(hip_x(), state().is_playing), std::pair(1.0, false));
  for (const double speed : {1.0, -1.0}) {
    animate(scene, root, "Slide", {.mode = PlayMode::once, .speed = speed});
    advance(0.75_s);
    EXPECT_TRUE(state().is_playing);
    advance(0.75_s);
    EXPECT_EQ(std::pair(hip_x(), state().is_playing), std::pair(1 + speed, false));
  }
}

TEST_F(Puppet, PutsWhatAClipDoesNotTouchBackButLeavesOtherNodesAlone) {
  const Entity rig = scene.find_child(root, "rig");
  scene.set_transform(rig, {{5, 0, 0}});
  set_animation_time(scene, root, 9_s, "Slide");
  EXPECT_EQ(std::pair(hip_x(), state().time), std::pair(2.0, 1_s));
  set_animation_time(scene, root, 1_s, "Nod");
  EXPECT_EQ(hip_x(), 0);
  EXPECT_NEAR(neck_degrees(), 45, 1e-3);
  EXPECT_EQ(scene.transform(rig).translation.x, 5);
}

TEST_F(Puppet, SequenceZeroIsAllClipsAFrameApart) {
  EXPECT_EQ(sequence_count(scene, root), 4u);
  EXPECT_EQ(sequence_of_clip(scene, root, 0), 1u);
  EXPECT_EQ(sequence_of_clip(scene, root, "Lean"), 3u);
  EXPECT_NEAR(state().length.in_frames(), 60 + 1 + 120 + 1 + 30, 1e-9);
  set_animation_time(scene, root, frames(60));
  EXPECT_EQ(hip_x(), 2);
  set_animation_time(scene, root, frames(61));
  EXPECT_EQ(hip_x(), 0);
  set_animation_time(scene, root, frames(121));
  EXPECT_NEAR(neck_degrees(), 45, 1e-3);
  set_animation_time(scene, root, frames(197));
  EXPECT_NEAR(scene.morph_weights(scene.meshes().at(0))[0], 0.5, 1e-6);
}

TEST_F(Puppet, CutsSequencesOutOfOthers) {
  const std::size_t cut = cut_sequence(scene, root, frames(30), frames(121));
  const std::size_t again = cut_sequence(scene, root, frames(15), frames(91), cut);
  EXPECT_EQ(std::pair(cut, again), std::pair(4ul, 5ul));
  set_animation_time(scene, root, 0_s, again);
  EXPECT_NEAR(hip_x(), 1.5, 1e-6);
  set_animation_time(scene, root, 99_s);
  EXPECT_NEAR(neck_degrees(), 45, 1e-3);
  EXPECT_ERROR(cut_sequence(scene, root, 0_s, 2_s, "Slide"),
               "frames 0 to 120 do not lie within sequence 1");
}

TEST_F(Puppet, BlendsFromThePresentPose) {
  set_animation_time(scene, root, 1_s, "Slide");
  animate(scene, root, "Nod", {.transition = 2_s});
  EXPECT_EQ(hip_x(), 2);
  advance(1_s);
  EXPECT_DOUBLE_EQ(hip_x(), 1);
  EXPECT_NEAR(neck_degrees(), 22.5, 1e-3);
  advance(1.5_s);
  EXPECT_EQ(hip_x(), 0);
}

TEST_F(Puppet, TakesMoreSequencesFromAnotherFileByNodeName) {
  GltfText other;
  other.members.erase("scenes");
  other.members["nodes"] = R"([{"name": "stranger"}, {"name": "hip"}])";
  const std::string rise = add_sampler(other, {0, 1}, {0, 0, 0, -4, 0, 0}, "VEC3");
  other.members["animations"] = "[" + clip_json("Back", 1, "translation", rise) + "]";
  const ScratchFolder folder;
  cut_sequence(scene, root, 0_s, 1_s);
  EXPECT_EQ(load_sequences(scene, root, folder.write("more.gltf", other.text())), 5u);
  EXPECT_EQ(sequence_of_clip(scene, root, 3), 5u);
  set_animation_time(scene, root, 0.5_s, "Back");
  EXPECT_EQ(hip_x(), -2);

  other.members["animations"] = "[" + clip_json("Lost", 0, "translation", rise) + "]";
  EXPECT_ERROR(load_sequences(scene, root, folder.write("odd.gltf", other.text())),
               "odd.gltf: add_sequences: none of the 1 clips");
}

TEST_F(Puppet, CopiesShareGeometryAndClipsButKeepTheirOwnTime) {
  const long users = model.clips()[0].channels[0].keys.use_count();
  const Entity twin = instantiate(scene, shot.assets, model).root;
  const auto positions_of = [&](std::size_t mesh) {
    return shot.assets.geometries.get(scene.mesh(scene.meshes().at(mesh)).geometry)
        .positions()
        .data();
  };
  EXPECT_EQ(positions_of(0), positions_of(1));
  EXPECT_EQ(model.clips()[0].channels[0].keys.use_count(), users);
  animate(scene, twin, "Slide");
  advance(0.5_s);
  EXPECT_EQ(std::pair(hip_x(), scene.transform(scene.find_child(twin, "hip")).translation.x),
            std::pair(0.0, 1.0));
  scene.destroy(twin);
  advance(0.5_s);
  EXPECT_EQ(scene.meshes().size(), 1u);
}

TEST_F(Puppet, ListsWhatExistsForAnUnknownClip) {
  EXPECT_ERROR(sequence_of_clip(scene, root, "Run"),
               R"(no clip "Run"; there are 0 "Slide", 1 "Nod", 2 "Lean")");
  EXPECT_ERROR(animate(scene, root, 4), "no sequence 4");
  EXPECT_ERROR(animate(scene, root, 0, {.speed = NAN}), "speed is nan");
  EXPECT_ERROR(animate(scene, hip), "(\"hip\") is not the root of a model");
}

TEST_F(Puppet, IsMorphedAndThenSkinnedWithoutItsOwnNodesTransform) {
  EXPECT_TRUE(is_near(bounds(scene, shot.assets).max, {1, 1, 0}));
  set_animation_time(scene, root, 2_s, "Nod");
  scene.set_morph_weights(scene.meshes().at(0), std::array{0.5f});
  EXPECT_TRUE(is_near(bounds(scene, shot.assets).max, {1, 2, 0.5}));
}

TEST_F(Puppet, HasCamerasThatAreInactiveUntilTurnedOn) {
  shot.options.camera = ActiveCamera();
  const auto eye = [&] { return viewpoint_of(scene, shot.assets, shot.options).pose.translation; };
  const DVec3 framing = eye();
  EXPECT_FALSE(scene.active_camera());
  const Entity camera = scene.find_child(root, "rig camera");
  EXPECT_EQ(scene.parent(camera), scene.parent(scene.find_child(root, "lamp")));
  EXPECT_EQ(scene.camera(camera)->far_plane, 50_m);
  scene.set_active_camera(camera);
  EXPECT_EQ(eye(), DVec3(1, 2, 9));
  scene.destroy(camera);
  EXPECT_EQ(eye(), framing);
  EXPECT_ERROR(scene.set_active_camera(hip), "has no camera");
}

TEST_F(Puppet, KeepsItsJointsAndAnimatedNodesFromTheOptimizer) {
  GltfText file;
  file.members.erase("scenes");
  file.members["nodes"] = R"([{"mesh": 0}, {"mesh": 0}, {"mesh": 0}])";
  file.members["animations"] =
      "[" + clip_json("", 0, "scale", add_sampler(file, {0}, {1, 1, 1}, "VEC3")) + "]";
  const ModelInstance boxes = instantiate(scene, shot.assets, load_text(file.text()));
  scene.set_skeletal(scene.create(), {{boxes.nodes[1]}});
  scene.set_parent(scene.find_child(instantiate(scene, shot.assets, model).root, "square"), root);
  EXPECT_EQ(optimize_scene(scene, shot.assets).merged_meshes, 0u);
}

TEST(FindChild, SearchesDepthFirst) {
  Scene scene;
  const Entity root = scene.create("x");
  const Entity deep = scene.create("x", {}, scene.create("a", {}, root));
  scene.create("x", {}, root);
  EXPECT_EQ(scene.find_child(root, "x"), deep);
  EXPECT_FALSE(scene.find_child(deep, "x"));
}

}  // namespace
}  // namespace spinney::test
