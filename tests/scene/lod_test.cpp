#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// Red, green and blue walls as levels from 0, 10 and 20 m, added out of order.
struct Levels : Shot {
  Entity holder = scene.create("holder");
  std::array<Entity, 3> nodes = {add_wall(unlit({1, 0, 0})), add_wall(unlit({0, 1, 0})),
                                 add_wall(unlit({0, 0, 1}))};
  Lod lod;

  Levels() {
    lod.add_level({nodes[2], 20_m, 0.25});
    lod.add_level({nodes[0], 0_m});
    lod.add_level({nodes[1], 10_m, 0.5});
    scene.set_lod(holder, lod);
  }

  [[nodiscard]] std::array<bool, 3> visible() const {
    const auto shows = [&](Entity node) { return scene.contains(node) && scene.is_visible(node); };
    return {shows(nodes[0]), shows(nodes[1]), shows(nodes[2])};
  }
};

TEST(Lod, KeepsLevelsInOrderOfDistanceAndChoosesTheLastReached) {
  Levels levels;
  EXPECT_EQ(levels.lod.levels()[1], (LodLevel{levels.nodes[1], 10_m, 0.5}));
  EXPECT_EQ(levels.lod.level_for(9.9_m), 0u);
  EXPECT_EQ(levels.lod.level_for(10_m), 1u);
  EXPECT_EQ(levels.lod.level_for(1000_m), 2u);
  EXPECT_TRUE(levels.lod.remove_level(levels.nodes[0]));
  EXPECT_FALSE(levels.lod.remove_level(levels.nodes[0]));
  EXPECT_EQ(levels.lod.level_for(1_m), 0u);
  EXPECT_EQ(Lod().level_for(1_m), std::nullopt);
  EXPECT_EQ(Lod().current_level(), std::nullopt);
}

TEST(Lod, HoldsAShownLevelThroughItsHysteresis) {
  const Levels levels;
  EXPECT_EQ(levels.lod.level_from(15_m, 2), 2u);
  EXPECT_EQ(levels.lod.level_from(14.9_m, 2), 1u);
  EXPECT_EQ(levels.lod.level_from(15_m, 1), 1u);
  EXPECT_EQ(levels.lod.level_from(5_m, 1), 1u);
  EXPECT_EQ(levels.lod.level_from(5_m, 2), 0u);
}

TEST(Lod, MakesItsLevelsChildrenAndShowsTheFirst) {
  const Levels levels;
  EXPECT_EQ(levels.scene.children(levels.holder),
            std::vector(levels.nodes.begin(), levels.nodes.end()));
  EXPECT_EQ(levels.visible(), (std::array{true, false, false}));
  EXPECT_EQ(levels.scene.lod(levels.holder)->current_level(), 0u);
  EXPECT_EQ(triangle_count(levels.scene, levels.assets), 2u);
}

TEST(Lod, MeasuresToItsNodesWorldOriginUnlessItOptsOut) {
  Levels levels;
  levels.scene.set_parent(levels.holder, levels.scene.create({}, {.translation = {0, 0, -12}}));
  levels.scene.update_lods({0, 0, 0});
  EXPECT_EQ(levels.visible(), (std::array{false, true, false}));
  levels.lod.auto_update = false;
  levels.scene.set_lod(levels.holder, levels.lod);
  levels.scene.update_lods({0, 0, 50});
  EXPECT_EQ(levels.visible(), (std::array{false, true, false}));
  levels.scene.update_lod(levels.holder, {0, 0, 50});
  EXPECT_EQ(levels.visible(), (std::array{false, false, true}));
}

TEST(Lod, FollowsTheCameraOfARender) {
  Levels levels;
  for (const auto& [distance, color] :
       {std::pair(25.0, Vec3(0, 0, 1)), {16, {0, 0, 1}}, {12, {0, 1, 0}}, {4, {1, 0, 0}}}) {
    levels.look({0, 0, distance}, {0, 0, 0});
    EXPECT_EQ(levels.center(), shown(color)) << distance;
  }
}

TEST(Lod, LosesALevelThatIsDestroyedReparentedOrLeftOut) {
  Levels levels;
  levels.scene.update_lods({0, 0, 50});
  levels.scene.destroy(levels.nodes[2]);
  EXPECT_EQ(levels.visible(), (std::array{false, true, false}));
  levels.scene.set_parent(levels.nodes[1], {});
  ASSERT_EQ(levels.scene.lod(levels.holder)->levels().size(), 1u);
  EXPECT_TRUE(levels.scene.is_visible(levels.nodes[0]));
  levels.scene.set_lod(levels.holder, {});
  EXPECT_FALSE(levels.scene.is_visible(levels.nodes[0]));
  levels.scene.destroy(levels.holder);
  EXPECT_EQ(levels.scene.lod(levels.scene.create()), nullptr);
}

TEST(Lod, RefusesLevelsThatMakeNoSense) {
  Levels levels;
  const Entity spare = levels.scene.create();
  EXPECT_ERROR(levels.lod.add_level({spare, -1_m}), "distance is -1 m");
  EXPECT_ERROR(levels.lod.add_level({spare, 1_m, 1.5}), "hysteresis is 1.5");
  EXPECT_ERROR(levels.lod.add_level({spare, 1_m, NAN}), "hysteresis");
  EXPECT_ERROR(levels.lod.add_level({levels.nodes[0], 1_m}), "a level already");
  EXPECT_ERROR(levels.scene.set_lod(spare, levels.lod), "is a level of entity 0 already");
  EXPECT_ERROR(levels.scene.update_lod(spare, {0, 0, 0}), "has no LOD");
  levels.scene.set_parent(levels.holder, spare);
  for (const Entity above : {levels.holder, spare}) {
    Lod circular;
    circular.add_level({above});
    EXPECT_ERROR(levels.scene.set_lod(levels.holder, circular), "own node or an ancestor");
  }
  EXPECT_EQ(levels.visible(), (std::array{true, false, false}));
}

TEST(Lod, ShowsOneLevelUnderAFramingCameraHoweverOftenItIsDrawn) {
  Shot shot;
  Lod lod;
  lod.add_level({shot.add(make_box(2_m), unlit()), 0_m});
  lod.add_level({shot.add(make_sphere(), unlit()), 4.5_m});
  shot.scene.set_lod(shot.scene.create(), lod);
  shot.options.camera = Orbit();
  const Image first = shot.picture();
  EXPECT_EQ(shot.picture(), first);
}

}  // namespace
}  // namespace spinney::test
