#include "spinney/physics/physics.hpp"
#include "support/fields.hpp"

namespace spinney::test {
namespace {

class Characters : public testing::Test {
 protected:
  void stand_at(const DVec3& feet) {
    player = shot.scene.create("player", {feet});
    add_component(shot.scene, player, CharacterController());
  }

  /// Level where x is under 0, and from there at this slope.
  Field& add_hill(Angle slope) {
    Field field({.region_size = 32});
    set_ground(field, {-20, -20}, 41,
               [&](int x, int) { return std::max(x, 0) * std::tan(slope.in_radians()); });
    return put_in(shot, std::move(field));
  }

  Entity add_block(const Vec3& size, const Transform& place, BodyKind kind = BodyKind::fixed,
                   BodyShape shape = BodyShape::box) {
    const Entity block = shot.scene.create("block", place);
    add_component(shot.scene, block, RigidBody{.size = size, .shape = shape, .kind = kind});
    return block;
  }

  /// Returns how many of its frames it spent in the air.
  int walk(const DVec3& velocity, Duration time) {
    controller().walk = velocity;
    int in_air = 0;
    for (int frame = 0; frame < std::lround(time.in_frames()); ++frame) {
      advance(frames(1));
      in_air += controller().is_grounded ? 0 : 1;
    }
    return in_air;
  }

  void advance(Duration elapsed) {
    engine.process(shot.scene, shot.assets, {.elapsed = elapsed});
    contacts.insert(contacts.end(), physics.contacts().begin(), physics.contacts().end());
  }

  [[nodiscard]] DVec3 feet() const { return shot.scene.world_matrix(player)[3]; }
  CharacterController& controller() {
    return *find_component<CharacterController>(shot.scene, player);
  }

  Shot shot;
  Engine engine{{.threads = 1}};
  Physics physics{shot.scene};
  Entity player;
  std::vector<Contact> contacts;
};

TEST_F(Characters, WalkUpAndDownTerrainWithoutLeavingItAndStandStillOnIt) {
  add_hill(35_deg);
  stand_at({-2, 0, 0.3});
  EXPECT_EQ(walk({3, 0, 0.5}, 2_s), 0);
  // Its round foot rests on the slope a little uphill of its axis.
  const double lift = 0.3 / std::cos(glm::radians(35.0)) - 0.3;
  EXPECT_TRUE(is_near(feet(), {4, 4 * std::tan(glm::radians(35.0)) + lift, 1.3}, 0.01));
  const DVec3 high = feet();
  EXPECT_EQ(walk({}, 1_s), 0);
  EXPECT_TRUE(is_near(feet(), high, 1e-6));
  EXPECT_NEAR(controller().ground_normal.y, std::cos(glm::radians(35.0)), 1e-3);
  EXPECT_EQ(walk({-8, 0, 0}, 1_s), 0);
  EXPECT_TRUE(is_near(feet(), {-4, 0, 1.3}, 0.01));
}

TEST_F(Characters, AreStoppedBySteepTerrainAndSlideAlongItAndDownIt) {
  add_hill(50_deg);
  stand_at({-1, 0, 0.3});
  EXPECT_EQ(walk({2, 0, 1}, 3_s), 0);
  EXPECT_TRUE(is_near(feet(), {-0.3 * std::tan(glm::radians(25.0)), 0, 3.3}, 0.02));
  EXPECT_TRUE(is_near(controller().velocity, {0, 0, 1}, 0.01));
  shot.scene.set_translation(player, {3, 4, 0});
  EXPECT_GT(walk({2, 0, 0}, 3_s), 30);
  EXPECT_NEAR(feet().y, 0, 0.01);
  controller().max_slope = 55_deg;
  walk({2, 0, 0}, 1_s);
  EXPECT_GT(feet().y, 2);
}

TEST_F(Characters, WalkUpGentleMeshesButNotSteepOnes) {
  add_hill(0_deg);
  stand_at({});
  for (const BodyShape shape :
       {BodyShape::box, BodyShape::convex_hull, BodyShape::concave_mesh, BodyShape::compound}) {
    for (const Angle slope : {30_deg, 60_deg}) {
      const Entity ramp = add_block({12, 0.2f, 4}, {{0, -0.1, 0}, rotation_about({0, 0, 1}, slope)},
                                    BodyKind::fixed, shape);
      shot.scene.set_translation(player, {-1, 0, 0.1});
      EXPECT_EQ(walk({3, 0, 0}, 1_s), 0);
      EXPECT_NEAR(feet().y, slope == 30_deg ? 1.2 : 0, slope == 30_deg ? 0.1 : 0.01);
      EXPECT_EQ(controller().ground == ramp, slope == 30_deg);
      shot.scene.destroy(ramp);
    }
  }
}

TEST_F(Characters, AreStoppedByATrunkOrSlideRoundIt) {
  Field& field = add_hill(20_deg);
  PlantType tree = make_plant_type({Species::conifer});
  tree.collider = PlantCollider{.radius = 40_cm, .height = 6_m};
  const std::size_t type = field.add_type(tree);
  field.add(std::array{Plant{type, {{-5, 0, 0}}},
                       Plant{type, {{5, 1.5, 0}, rotation_about({0, 0, 1}, 5_deg)}}});
  stand_at({-8, 0, 0});
  walk({4, 0, 0}, 1_s);
  EXPECT_TRUE(is_near(feet(), {-5.7, 0, 0}, 0.01));
  EXPECT_TRUE(contacts.back().plant && contacts.back().begins && contacts.back().body == player);
  // Also uphill, round one that leans over it.
  shot.scene.set_translation(player, {3, 1.15, 0.2});
  walk({}, 0.25_s);
  EXPECT_EQ(walk({3, 0, 0}, 2_s), 0);
  EXPECT_GT(feet().x, 7);
  EXPECT_NEAR(feet().z, 0.7, 0.03);
}

TEST_F(Characters, WanderThroughABumpyWoodWithoutLeavingTheGroundEnteringATrunkOrSticking) {
  Random random(3);
  Field made({.region_size = 32});
  set_ground(made, {-20, -20}, 41, [&](int x, int z) {
    return 1.5 * std::sin(x / 4.0) * std::cos(z / 5.0) + random.between(-0.1f, 0.1f);
  });
  Field& field = put_in(shot, std::move(made));
  PlantType tree = make_plant_type({Species::conifer});
  tree.collider = PlantCollider{.radius = 30_cm, .height = 6_m};
  const std::size_t type = field.add_type(tree);
  std::vector<Plant> trees;
  for (int z = -8; z <= 8; z += 2) {
    for (int x = -9; x <= 9; x += 2) {
      const GroundPoint place =
          GroundPoint(x, z) + GroundPoint{random.between(-0.3f, 0.3f), random.between(-0.3f, 0.3f)};
      trees.push_back({type, {{place.x, field.height_at(place).value_or(0), place.y}}});
    }
  }
  field.add(trees);
  stand_at({0, 0.5, 0});
  walk({}, 1_s);
  double way = 0;
  for (int leg = 0; leg < 30; ++leg) {
    const DVec3 goal{random.between(-8, 8), feet().y, random.between(-8, 8)};
    const DVec3 velocity = 4.0 * glm::normalize(goal - feet());
    for (int frame = 0; frame < 60; ++frame) {
      const DVec3 before = feet();
      ASSERT_EQ(walk(velocity, frames(1)), 0) << leg;
      const DVec3 now = feet();
      ASSERT_LT(glm::distance(now, before), 0.1) << leg;
      ASSERT_NEAR(now.y, field.height_at({now.x, now.z}).value_or(99), 0.08) << leg;
      for (const Plant& each : trees) {
        const DVec3 apart = each.transform.translation - now;
        ASSERT_GT(std::hypot(apart.x, apart.z), 0.59) << leg;
      }
      way += glm::distance(now, before);
    }
  }
  EXPECT_GT(way, 0.75 * 30 * 4);
  EXPECT_GT(
      std::ranges::count_if(contacts, [](const Contact& each) { return each.plant.has_value(); }),
      20);
}

TEST_F(Characters, ClimbStairsButNotHigherLedgesAndStopInCorners) {
  add_hill(0_deg);
  for (int step = 0; step < 4; ++step) {
    add_block({4, 0.25f, 4}, {{2 + 0.4 * step, 0.125 + 0.25 * step, 0}});
  }
  add_block({2, 0.35f, 4}, {{4, 1.175, 0}});
  add_block({9, 9, 1}, {{0, 0, 1.5}});
  stand_at({-1, 0, 0});
  EXPECT_EQ(walk({2, 0, 0.5}, 4_s), 0);
  EXPECT_TRUE(is_near(feet(), {2.7, 1, 0.7}, 0.02));
  EXPECT_EQ(walk({-2, 0, 0}, 2_s), 0);
  EXPECT_NEAR(feet().y, 0, 0.01);
}

TEST_F(Characters, FallJumpAndHitTheirHeadsButNeverPassThrough) {
  Field& field = add_hill(0_deg);
  stand_at({0.3, 200, 0.3});
  walk({}, 1_s);
  EXPECT_NEAR(feet().y, 200 - 9.81 / 2, 1e-6);
  walk({}, 6_s);
  EXPECT_NEAR(feet().y, 0, 1e-3);
  controller().jump = 4.905;
  walk({}, 0.5_s);
  EXPECT_NEAR(feet().y, 9.81 / 8, 1e-3);
  walk({}, 0.6_s);
  add_block({4, 1, 4}, {{0, 2.5, 0}});
  controller().jump = 4.905;
  EXPECT_LT(walk({}, 1_s), 20);
  add_block({0.1f, 9, 9}, {{5, 0, 0}});
  walk({500, 0, 0}, frames(2));
  EXPECT_NEAR(feet().x, 4.65, 0.01);
  set_ground(field, {-10, -10}, 21, [](int, int) { return 7; });
  walk({}, frames(2));
  EXPECT_NEAR(feet().y, 7, 0.01);
}

TEST_F(Characters, PushLightBodiesButNotHeavyOnesOrEachOther) {
  add_hill(0_deg);
  const Entity light = add_block(Vec3(1), {{1, 0.5, 0}}, BodyKind::dynamic);
  const Entity heavy = add_block(Vec3(1), {{-2, 0.5, 0}}, BodyKind::dynamic);
  find_component<RigidBody>(shot.scene, heavy)->mass = 1000;
  stand_at({0, 0, 2});
  const Entity other = player;
  stand_at({});
  walk({0, 0, 2}, 1_s);
  EXPECT_NEAR(feet().z, 1.4, 0.02);
  EXPECT_TRUE(is_near(shot.scene.transform(other).translation, {0, 0, 2}, 0.02));
  shot.scene.set_translation(player, {});
  walk({-2, 0, 0}, 2_s);
  EXPECT_NEAR(feet().x, -1.2, 0.03);
  walk({2, 0, 0}, 2_s);
  EXPECT_GT(shot.scene.transform(light).translation.x, 3);
  EXPECT_TRUE(std::ranges::any_of(contacts, [&](const Contact& contact) {
    return contact.body == player && contact.other == light;
  }));
}

TEST_F(Characters, RideAPlatform) {
  const Entity platform = add_block({2, 1, 2}, {{0, -0.5, 0}}, BodyKind::kinematic);
  stand_at({});
  for (int frame = 1; frame <= 120; ++frame) {
    shot.scene.set_translation(platform, {frame / 30.0, frame / 120.0 - 0.5, 0});
    EXPECT_EQ(walk({}, frames(1)), 0);
  }
  EXPECT_TRUE(is_near(feet(), {4, 1, 0}, 0.03));
}

TEST_F(Characters, RideAPlatformSteadilyWhateverTheFrameRate) {
  const Entity platform = add_block({2, 1, 2}, {{0, -0.5, 0}}, BodyKind::kinematic);
  stand_at({});
  Random random(1);
  DVec3 place(0, -0.5, 0);
  const auto ride = [&] {
    const double elapsed = random.between(0.002f, 0.02f);
    place += DVec3(2, 0.5, 0) * elapsed;
    shot.scene.set_translation(platform, place);
    advance(seconds(elapsed));
    return feet() - place;
  };
  advance(frames(1));
  for (int frame = 0; frame < 20; ++frame) ride();
  const DVec3 spot = ride();
  for (int frame = 0; frame < 100; ++frame) ASSERT_TRUE(is_near(ride(), spot, 1e-3)) << frame;
}

TEST_F(Characters, AreNotHitByABodyThatJumpsTowardThemWithinAStep) {
  const Entity block = add_block(Vec3(2), {}, BodyKind::kinematic);
  stand_at({20, 0, 0});
  advance(frames(1));
  shot.scene.set_translation(block, {10, 0, 0});
  advance(frames(0.25));  // Half a step, so at that pace the step would end at x = 20.
  EXPECT_TRUE(contacts.empty());
}

TEST_F(Characters, AndBodiesMoveEvenlyWhateverTheFrameRate) {
  add_hill(0_deg);
  stand_at({-5, 0, 0});
  controller().walk = {2, 0, 0};
  const Entity thrown = add_block(Vec3(1), {{0, 50, 0}}, BodyKind::dynamic);
  find_component<RigidBody>(shot.scene, thrown)->velocity = {3, 0, 0};
  Random random(1);
  double time = 0;
  for (int frame = 0; frame < 100; ++frame) {
    const double elapsed = random.between(0, 0.015f);
    advance(seconds(elapsed));
    time += elapsed;
    ASSERT_NEAR(feet().x, -5 + 2 * time, 1e-5);
    ASSERT_NEAR(shot.scene.transform(thrown).translation.x, 3 * time, 1e-5);
    for (const Entity turned : {player, thrown}) {
      shot.scene.set_rotation(turned, rotation_about({0, 1, 0}, degrees(frame)));
    }
  }
}

TEST_F(Characters, AreNamedInAnError) {
  stand_at({});
  controller().height = 10_cm;
  EXPECT_ERROR(advance(frames(1)), R"(CharacterController of entity 0 ("player"): radius must be)");
  controller() = {.walk = DVec3(NAN)};
  EXPECT_ERROR(advance(frames(1)), "walk and jump must be speeds");
  controller() = {};
  add_component(shot.scene, player, RigidBody());
  EXPECT_ERROR(advance(frames(1)), "has a RigidBody too");
}

}  // namespace
}  // namespace spinney::test
