#include <gmock/gmock.h>

#include <map>

#include "support/shot.hpp"

namespace spinney::test {
namespace {

using testing::ElementsAre;

struct First {
  int value = 0;
};
struct Second {
  std::unique_ptr<int> value{};
};

class Components : public testing::Test {
 protected:
  /// Steps that write to the log, and send each component on to `next`.
  template <class Component>
  StageSteps<Component> logged(const std::string& name, Stage next) {
    return {[this, name](const StageContext&) { log.push_back(name + " shared"); },
            [this, name, next](const StageContext&, Entity, Component&) {
              log.push_back(name);
              return next;
            }};
  }

  void process(std::size_t passes = 0) {
    const RenderPass pass = {.target = RenderTarget({4, 4})};
    engine.process(scene, assets,
                   {.expressions = {{.passes = std::vector(passes, pass)}}, .elapsed = 0.25_s});
  }

  Assets assets;
  Scene scene;
  Engine engine{{.threads = 1}};
  std::vector<std::string> log;
};

TEST_F(Components, RunByStageThenByTypeWithTheSharedStepFirst) {
  register_component<First>(scene, {.create = logged<First>("create 1", Stage::load),
                                    .load = logged<First>("load 1", Stage::logic),
                                    .logic = logged<First>("logic 1", Stage::pre_render),
                                    .pre_render = logged<First>("pre 1", Stage::render),
                                    .render = logged<First>("render 1", Stage::render)});
  register_component<Second>(scene, {.load = logged<Second>("load 2", Stage::settled)});
  for (int i = 0; i < 2; ++i) add_component(scene, scene.create(), Second());
  add_component(scene, scene.create(), First());
  process(2);
  EXPECT_THAT(log,
              ElementsAre("create 1 shared", "create 1", "load 1 shared", "load 1", "load 2 shared",
                          "load 2", "load 2", "logic 1 shared", "logic 1", "pre 1 shared", "pre 1",
                          "render 1 shared", "render 1", "render 1 shared", "render 1"));
}

TEST_F(Components, AreInOneStageAtATimeAndAreNotVisitedOnceSettled) {
  int visits = 0;
  register_component<First>(
      scene, {.logic = {.each = [&](const StageContext& context, Entity, First& first) {
                ++visits;
                EXPECT_EQ(context.elapsed, 0.25_s);
                return --first.value > 0 ? Stage::logic : Stage::settled;
              }}});
  const Entity brief = scene.create();
  add_component(scene, brief, First{1});
  add_component(scene, scene.create(), First{3});
  EXPECT_EQ(stage_of<First>(scene, brief), Stage::logic);
  for (int frame = 0; frame < 5; ++frame) process();
  EXPECT_EQ(visits, 4);
  EXPECT_EQ(stage_of<First>(scene, brief), Stage::settled);
  set_stage<First>(scene, brief, Stage::logic);
  static_cast<void>(engine.render(scene, assets, {.size = {4, 4}}));
  EXPECT_EQ(visits, 4);
  process();
  EXPECT_EQ(visits, 5);
}

TEST_F(Components, StayPackedAndWithTheirOwnersThroughAnyEdits) {
  register_component<Second>(scene);
  Random random(1);
  std::vector<Entity> entities(30);
  for (Entity& entity : entities) entity = scene.create();
  std::map<Entity, std::pair<int, Stage>> expected;
  for (int edit = 0; edit < 1500; ++edit) {
    Entity& entity = entities[static_cast<std::size_t>(random.below(30))];
    const int choice = random.below(8);
    if (choice == 0) {
      expected.erase(entity);
      scene.destroy(std::exchange(entity, scene.create()));
    } else if (choice == 1) {
      expected.erase(entity);
      remove_component<Second>(scene, entity);
    } else if (choice < 4 || !expected.contains(entity)) {
      expected[entity] = {edit, Stage::settled};
      add_component(scene, entity, Second{std::make_unique<int>(edit)});
    } else {
      set_stage<Second>(scene, entity,
                        expected[entity].second = static_cast<Stage>(random.below(6)));
    }
    std::map<Entity, std::pair<int, Stage>> found;
    for (std::size_t i = 0; i < components<Second>(scene).size(); ++i) {
      const Entity owner = component_owners<Second>(scene)[i];
      ASSERT_EQ(find_component<Second>(scene, owner), &components<Second>(scene)[i]);
      found[owner] = {*components<Second>(scene)[i].value, stage_of<Second>(scene, owner)};
    }
    ASSERT_EQ(found, expected);
  }
}

TEST_F(Components, QueueStructuralChangesUntilTheStageEnds) {
  const Entity doomed = scene.create();
  const Entity moved = scene.create();
  const MeshId mesh = scene.add_mesh({.node = moved});
  Entity born;
  const auto change = [&](const StageContext&) {
    born = scene.create();
    add_component(scene, born, First());
    scene.destroy(doomed);
    scene.destroy(doomed);
    add_component(scene, doomed, First());
    scene.set_parent(moved, born);
    scene.remove_mesh(mesh);
    remove_component<First>(scene, moved);
  };
  const auto look = [&](const StageContext&) {
    log.push_back(testing::PrintToString(
        std::tuple(scene.contains(doomed), scene.parent(moved) == born, scene.meshes().size(),
                   find_component<First>(scene, born) != nullptr,
                   find_component<First>(scene, moved) != nullptr)));
  };
  register_component<First>(scene, {.load = {change}});
  register_component<Second>(scene, {.load = {look}, .logic = {look}});
  add_component(scene, moved, First());
  process();
  EXPECT_THAT(log, ElementsAre("(true, false, 1, false, true)", "(false, true, 0, true, false)"));
  EXPECT_EQ(components<First>(scene).size(), 1u);
}

TEST_F(Components, CheckAQueuedChangeAgainstThoseBeforeIt) {
  const Entity first = scene.create();
  const Entity second = scene.create({}, {}, first);
  register_component<First>(scene, {.logic = {[&](const StageContext&) {
                                      scene.set_parent(second, {});
                                      scene.set_parent(first, second);
                                    }}});
  process();
  EXPECT_EQ(scene.parent(first), second);
}

TEST_F(Components, LoseNothingWhenAStepThrows) {
  register_component<First>(
      scene, {.create = {.each = [&](const StageContext&, Entity entity, First& first) {
                if (first.value == 0) return Stage::settled;
                scene.destroy(entity);
                throw std::logic_error("mine");
              }}});
  const Entity done = scene.create();
  const Entity faulty = scene.create();
  add_component(scene, done, First{0});
  add_component(scene, faulty, First{1});
  EXPECT_THROW(process(), std::logic_error);
  EXPECT_EQ(stage_of<First>(scene, done), Stage::settled);
  EXPECT_FALSE(scene.contains(faulty));
  scene.destroy(done);
  EXPECT_FALSE(scene.contains(done));
}

TEST_F(Components, RefuseMisuseByName) {
  const Entity entity = scene.create();
  EXPECT_ERROR(add_component(scene, entity, First()), "First is not registered");
  register_component<First>(scene, {.logic = {[&](const StageContext&) { process(); }}});
  EXPECT_ERROR(register_component<First>(scene), "registered already");
  EXPECT_ERROR(stage_of<First>(scene, entity), "entity 0 has no");
  EXPECT_ERROR(add_component(scene, Entity(), First()), "the entity id is empty");
  EXPECT_ERROR(process(), "from one of its own stages");
}

TEST_F(Components, SeeEachPassAndCanChangeWhatItDraws) {
  const Entity wall = create_mesh(scene, assets.geometries.add(make_plane({9_m, 9_m})),
                                  assets.materials.add(unlit()));
  register_component<First>(
      scene, {.render = {[&](const StageContext& context) {
                log.push_back(testing::PrintToString(
                    std::tuple(context.expression, context.pass, context.camera.translation.z)));
                scene.set_visible(wall, context.expression == 1);
              }}});
  const RenderPass first = {.target = RenderTarget({4, 4}), .camera = Viewpoint{{{0, 0, 3}}}};
  const RenderPass second = {.target = RenderTarget({4, 4}), .camera = Viewpoint{{{0, 0, 5}}}};
  engine.process(scene, assets, {{{"a", {first, first}}, {"b", {second}}}});
  EXPECT_THAT(log, ElementsAre("(0, 0, 3)", "(0, 1, 3)", "(1, 0, 5)"));
  EXPECT_EQ(
      std::pair(first.target.picture().at(1, 1).alpha, second.target.picture().at(1, 1).alpha),
      (std::pair<std::uint8_t, std::uint8_t>(0, 255)));
}

TEST(Helpers, CreateEntitiesWithTheUsualComponents) {
  Assets assets;
  Scene scene;
  const Entity group = create_group(scene, {.name = "group", .transform = {{1, 0, 0}}});
  const Mesh wanted = {assets.geometries.add(make_box()), assets.materials.add({}), {}};
  const Entity box = create_mesh(scene, wanted.geometry, wanted.material, {.parent = group},
                                 {.cast_shadow = true});
  const MeshId mesh = scene.meshes(box).at(0);
  EXPECT_EQ(scene.mesh(mesh), (Mesh{wanted.geometry, wanted.material, box}));
  EXPECT_TRUE(scene.mesh_renderer(mesh).cast_shadow);
  EXPECT_EQ(scene.world_matrix(box)[3].x, 1);
  EXPECT_NE(scene.camera(create_camera(scene)), nullptr);
  EXPECT_EQ(scene.light(create_light(scene, {.intensity = 7}))->intensity, 7);
  EXPECT_ERROR(create_light(scene, {.intensity = -1}), "create_light: intensity");
  EXPECT_EQ(scene.entity_count(), 4u);
}

}  // namespace
}  // namespace spinney::test
