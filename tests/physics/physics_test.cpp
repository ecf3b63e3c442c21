#include "spinney/physics/physics.hpp"

#include "physics/sample_solids.hpp"
#include "support/fields.hpp"
#include "world/plant_builder.hpp"

namespace spinney::test {
namespace {

class Bodies : public testing::Test {
 protected:
  Bodies() {
    save_model(ball, world::model_of(make_sphere(25_cm).to_data(), {}));
    save_model(crate, world::model_of(make_box(1_m).to_data(), {}));
  }

  Entity add(const RigidBody& body, const Transform& transform, Entity parent = {}) {
    const Entity entity = shot.scene.create("body", transform, parent);
    add_component(shot.scene, entity, body);
    return entity;
  }

  Field& add_level_ground(int corner = -40) {
    Field field({.region_size = 32});
    set_ground(field, {corner, corner}, 81, [](int, int) { return 2; });
    return put_in(shot, std::move(field));
  }

  void run_for(Duration time) {
    for (int frame = 0; frame < std::lround(time.in_frames()); ++frame) {
      engine.process(shot.scene, shot.assets, {.elapsed = frames(1)});
      contacts.insert(contacts.end(), physics.contacts().begin(), physics.contacts().end());
    }
  }

  [[nodiscard]] DVec3 place_of(Entity entity) const { return shot.scene.world_matrix(entity)[3]; }
  [[nodiscard]] RigidBody& body_of(Entity entity) {
    return *find_component<RigidBody>(shot.scene, entity);
  }

  ScratchFolder folder;
  std::filesystem::path ball = folder / "ball.spny";
  std::filesystem::path crate = folder / "crate.spny";
  Shot shot;
  Engine engine{{.threads = 1}};
  Physics physics{shot.scene};
  std::vector<Contact> contacts;
};

TEST_F(Bodies, ABallDroppedInAForestHitsATrunkAndRestsOnTheGround) {
  constexpr int far = 100'000;
  Field& field = add_level_ground(far - 40);
  const std::size_t spruce = field.add_type(make_plant_type({Species::conifer}));
  field.paint(spruce, Disc{{far, far}, 39_m}, {.density = 0.02});
  field.erase(Disc{{far, far}, 9_m});
  field.add(std::array{Plant{spruce, {{far + 3, 2, far}}}});
  const Entity entity =
      add({.model = ball, .shape = BodyShape::sphere, .restitution = 0.3, .velocity = {5, 0, 0}},
          {{far, 6, far}});
  run_for(12_s);

  ASSERT_GE(contacts.size(), 3);
  EXPECT_EQ(contacts[0].body, entity);
  EXPECT_TRUE(is_near(field.plant(contacts[0].plant.value_or(PlantId())).transform.translation,
                      {far + 3, 2, far}));
  EXPECT_TRUE(is_near(contacts[0].normal, {-1, 0, 0}, 0.05));
  EXPECT_FALSE(contacts[1].begins);
  EXPECT_TRUE(contacts.back().begins && !contacts.back().plant);
  EXPECT_LT(place_of(entity).x, far + 2.5);
  EXPECT_NEAR(place_of(entity).y, 2.25, 0.01);
  EXPECT_EQ(body_of(entity).velocity, DVec3(0));
  EXPECT_LE(physics.usage().cells, 4);
}

TEST_F(Bodies, FallAsNewtonSaysAndTakeImpulses) {
  const Entity parent =
      shot.scene.create("", {{5, 0, 0}, rotation_about({0, 0, 1}, 40_deg), Vec3(2)});
  const Entity entity = add({.model = crate, .mass = 4}, {}, parent);
  body_of(entity).apply_impulse({0, 0, 8}, {0.1, 0, 0});
  run_for(1_s);
  EXPECT_TRUE(is_near(place_of(entity), {5, -9.81 / 2, 2}, 0.05));
  EXPECT_TRUE(is_near(body_of(entity).velocity, {0, -9.81, 2}, 1e-6));
  EXPECT_LT(body_of(entity).angular_velocity.y, -0.1);
}

TEST_F(Bodies, OfEachShapeRestOnTheGroundAndShareTheirShapes) {
  add_level_ground();
  std::vector<Entity> entities;
  entities.reserve(10);
  for (int i = 0; i < 10; ++i) {
    entities.push_back(
        add({.model = crate, .shape = static_cast<BodyShape>(i % 5)}, {{3 * i - 15.3, 3, 0.4}}));
  }
  run_for(3_s);
  for (const Entity entity : entities) EXPECT_NEAR(place_of(entity).y, 2.5, 0.06) << entity.index();
  EXPECT_EQ(physics.usage().shapes, 5);
  for (const Entity entity : entities) shot.scene.destroy(entity);
  run_for(frames(1));
  EXPECT_EQ(physics.usage().shapes, 0);
}

TEST_F(Bodies, FallThroughTheHoleOfAConcaveMeshButNotOfItsHull) {
  save_model(folder / "ring.spny", world::model_of(make_torus().to_data(), {}));
  const Quat flat = rotation_about({1, 0, 0}, 90_deg);
  add({.model = folder / "ring.spny", .shape = BodyShape::concave_mesh, .kind = BodyKind::fixed},
      {{0, 0, 0}, flat});
  const Entity hull =
      add({.model = folder / "ring.spny", .kind = BodyKind::fixed}, {{9, 0, 0}, flat});
  const Entity through = add({.model = ball, .shape = BodyShape::sphere}, {{0, 1, 0}});
  const Entity held = add({.model = ball, .shape = BodyShape::sphere}, {{9, 1, 0}});
  run_for(4_s);
  EXPECT_LT(place_of(through).y, -10);
  EXPECT_GT(place_of(held).y, 0.3);
  remove_component<RigidBody>(shot.scene, hull);
  run_for(1_s);
  EXPECT_LT(place_of(held).y, -3);
}

TEST_F(Bodies, ArePushedByAKinematicOneAndFollowEditsOfTheGround) {
  Field& field = add_level_ground();
  const Entity pusher =
      add({.model = crate, .shape = BodyShape::box, .kind = BodyKind::kinematic}, {{0, 2.5, 0}});
  const Entity pushed = add({.model = crate, .shape = BodyShape::box}, {{1.5, 2.5, 0}});
  run_for(3_s);
  for (int i = 1; i <= 120; ++i) {
    shot.scene.set_transform(pusher, {{i / 60.0, 2.5, 0}});
    run_for(frames(1));
  }
  run_for(3_s);
  EXPECT_NEAR(place_of(pushed).x, 3.1, 0.15);
  set_ground(field, {-10, -10}, 21, [](int, int) { return -1; });
  shot.scene.destroy(pusher);
  run_for(3_s);
  EXPECT_NEAR(place_of(pushed).y, -0.5, 0.05);
}

TEST_F(Bodies, MeetGroundThatIsNotInMemoryHoweverFastTheyFall) {
  Field& field = add_level_ground();
  save_world(folder / "world", field);
  field = load_world(folder / "world").field;
  field.set_streaming({0});
  const Entity entity =
      add({.model = ball, .shape = BodyShape::sphere, .velocity = {0, -150, 0}}, {{0.3, 30, 0.3}});
  run_for(1_s);
  field.update(DVec3(0));
  run_for(1_s);
  EXPECT_NEAR(place_of(entity).y, 2.25, 0.02);
}

TEST_F(Bodies, SlideOverTheGroundWithoutCatchingOnItsEdges) {
  add_level_ground();
  for (const BodyShape shape : {BodyShape::box, BodyShape::convex_hull}) {
    const Entity entity =
        add({.model = crate, .shape = shape, .friction = 0, .velocity = {10, 0, 0}},
            {{-30, 2.51, 0.3}});
    run_for(4_s);
    EXPECT_TRUE(is_near(place_of(entity), {10, 2.5, 0.3}, 0.2));
    shot.scene.destroy(entity);
  }
}

TEST_F(Bodies, StayOnGroundThatIsRaisedOrThatTheyAreTooSmallToMeet) {
  Field& field = add_level_ground();
  const Entity large = add({.model = ball, .shape = BodyShape::sphere}, {{0, 3, 0}});
  const Entity small = add({.model = crate, .shape = BodyShape::concave_mesh},
                           {.translation = {5.3, 12, 0.2}, .scale = Vec3(0.05f)});
  run_for(3_s);
  EXPECT_NEAR(place_of(small).y, 2.03, 0.03);
  set_ground(field, {-10, -10}, 21, [](int, int) { return 5; });
  run_for(2_s);
  EXPECT_NEAR(place_of(large).y, 5.25, 0.02);
}

TEST_F(Bodies, RestOnALargePlantOfAnotherRegionUntilItIsErased) {
  Field& field = add_level_ground();
  field.add(std::array{Plant{field.add_type(make_plant_type({Species::rock})),
                             {.translation = {32.5, 2, 9}, .scale = Vec3(10)}}});
  const Entity entity = add({.model = crate, .shape = BodyShape::box}, {{27, 13, 9}});
  run_for(4_s);
  EXPECT_NEAR(place_of(entity).y, 11.5, 0.05);
  field.erase({});
  save_world(folder / "world", field);
  field.set_streaming({0});
  field.update(DVec3(0));
  run_for(3_s);
  EXPECT_NEAR(place_of(entity).y, 2.5, 0.05);
}

TEST_F(Bodies, TakeTheirShapesFromMemoryAndMayBeCompound) {
  const Geometry bowl = make_bowl(1_m);
  const Model model = world::model_of(make_sphere(25_cm).to_data(), {});
  const Entity holder =
      add({.shape = BodyShape::compound, .kind = BodyKind::fixed, .source = bowl}, {});
  const Entity held = add({.shape = BodyShape::sphere, .source = model}, {{0, 0.3, 0}});
  run_for(2_s);
  EXPECT_NEAR(place_of(held).y, -0.75, 0.04);
  body_of(holder).source = make_bowl(2_m);
  run_for(2_s);
  EXPECT_NEAR(place_of(held).y, -1.75, 0.08);
  EXPECT_EQ(physics.usage().shapes, 2);
  body_of(held).model = ball;
  EXPECT_ERROR(run_for(frames(1)), "both a model and a source");
}

TEST_F(Bodies, TurnAboutTheirTrueCentreOfMassOrAGivenOne) {
  const RigidBody spinning = {.angular_velocity = {0, 0, 3}, .source = make_cone({.height = 4_m})};
  const Entity cone = add(spinning, {});
  const Entity loaded = add(spinning, {.translation = {20, 0, 0}, .scale = Vec3(2)});
  body_of(loaded).shape = BodyShape::box;
  body_of(loaded).center_of_mass = DVec3(0, 1, 0);
  run_for(0.5_s);
  const DVec3 center = shot.scene.world_matrix(cone) * glm::dvec4(0, -1, 0, 1);
  EXPECT_TRUE(is_near(center, {0, -1 - 9.81 / 8, 0}, 0.03));
  EXPECT_TRUE(is_near(shot.scene.world_matrix(loaded) * glm::dvec4(0, 1, 0, 1),
                      center + DVec3(20, 3, 0), 1e-4));
  EXPECT_NEAR(place_of(cone).x, -std::sin(1.5), 0.01);
}

TEST_F(Bodies, AreNamedInAnError) {
  const Entity entity = add({.model = folder / "absent.glb"}, {});
  EXPECT_ERROR(run_for(frames(1)), "absent.glb");
  body_of(entity) = {.model = ball, .mass = 0};
  EXPECT_ERROR(run_for(frames(1)), R"(("body"): mass is 0)");
}

TEST_F(Bodies, NeedNoModelAndCanStayUpright) {
  add_level_ground();
  const RigidBody post = {.size = {0.4f, 2, 0.4f}, .shape = BodyShape::capsule};
  const Entity loose = add(post, {{-5, 3.1, 0}});
  const Entity held = add(post, {{5, 3.1, 0}});
  body_of(held).upright = true;
  for (const Entity entity : {loose, held}) body_of(entity).apply_impulse({0, 0, 1}, {0, 1, 0});
  run_for(3_s);
  EXPECT_NEAR(place_of(loose).y, 2.2, 0.02);
  EXPECT_NEAR(place_of(held).y, 3, 0.02);
  body_of(held).size.x = 0;
  EXPECT_ERROR(run_for(1_s), "size must be above 0");
}

}  // namespace
}  // namespace spinney::test
