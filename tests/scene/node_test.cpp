#include "support/shot.hpp"

namespace spinney::test {
namespace {

TEST(Destroy, TakesTheSubtreeWithItsMeshesAndLights) {
  Shot shot;
  const Entity kept = shot.add_wall(unlit({0, 1, 0}));
  const Entity parent = shot.add_light({});
  const Entity child = shot.add_wall(unlit({1, 0, 0}), 1);
  shot.scene.set_parent(parent, kept);
  shot.scene.set_parent(child, parent);
  const MeshId mesh = shot.scene.meshes(child).at(0);
  shot.scene.destroy(parent);
  EXPECT_EQ(shot.center(), shown({0, 1, 0}));
  EXPECT_EQ(shot.scene.entity_count(), 1u);
  EXPECT_EQ(shot.scene.meshes(), shot.scene.meshes(kept));
  EXPECT_TRUE(shot.scene.children(kept).empty());
  EXPECT_ERROR(shot.scene.name(child), "destroyed");
  EXPECT_ERROR(shot.scene.mesh(mesh), "destroyed");
}

TEST(Destroy, FreesAnIndexThatNeitherItsOldIdNorItsOldStateReaches) {
  Scene scene;
  const Entity old = scene.create("old", {.translation = {1, 2, 3}});
  scene.set_visible(old, false);
  scene.set_layers(old, 4);
  scene.set_render_order(old, 9);
  scene.set_user_data(old, 5);
  scene.set_light(old, {});
  scene.set_camera(old, {});
  scene.add_mesh({.node = old});
  scene.destroy(old);
  const Entity fresh = scene.create();
  ASSERT_EQ(fresh.index(), old.index());
  EXPECT_FALSE(scene.contains(old));
  EXPECT_EQ(std::tuple(scene.name(fresh), scene.is_shown(fresh), scene.layers(fresh),
                       scene.render_order(fresh)),
            std::tuple("", true, first_layer, 0));
  EXPECT_TRUE(scene.user_data(fresh) == nullptr && scene.light(fresh) == nullptr &&
              scene.camera(fresh) == nullptr);
  EXPECT_TRUE(scene.meshes(fresh).empty());
  EXPECT_EQ(scene.world_matrix(fresh), DAffine(1));
}

TEST(Scene, StaysConsistentUnderAnyCreatingHidingAndDestroying) {
  Random random(1);
  Scene scene;
  std::vector<Entity> nodes;
  for (int step = 0; step < 2000; ++step) {
    const Entity node =
        nodes.empty()
            ? Entity()
            : nodes[static_cast<std::size_t>(random.below(static_cast<int>(nodes.size())))];
    const int action = node ? random.below(10) : 0;
    if (action < 5) {
      nodes.push_back(scene.create({}, {}, action < 2 ? Entity() : node));
      scene.set_user_data(nodes.back(), scene.add_mesh({.node = nodes.back()}));
    } else if (action < 7) {
      scene.set_visible(node, action == 5);
    } else if (action < 9) {
      scene.update();
    } else {
      scene.destroy(node);
      std::erase_if(nodes, [&](Entity each) { return !scene.contains(each); });
    }
    ASSERT_EQ(scene.entity_count(), nodes.size());
    if (!scene.contains(node)) continue;
    const Entity parent = scene.parent(node);
    ASSERT_EQ(scene.is_shown(node), scene.is_visible(node) && (!parent || scene.is_shown(parent)));
    ASSERT_EQ(scene.meshes(node), std::vector{std::any_cast<MeshId>(*scene.user_data(node))});
  }
  EXPECT_EQ(scene.meshes().size(), nodes.size());
}

TEST(Visibility, HidesASubtreeFromPicturesAndBoundsButKeepsIds) {
  Shot shot;
  const Entity group = shot.scene.create();
  shot.scene.set_parent(shot.add_wall(unlit(), 1), group);
  shot.scene.set_parent(shot.add_light({}), group);
  shot.add_wall({});
  shot.scene.set_visible(group, false);
  EXPECT_EQ(bounds(shot.scene, shot.assets).max.z, 0);
  EXPECT_EQ(triangle_count(shot.scene, shot.assets), 2u);
  EXPECT_EQ(shot.center(), shown(Vec3(0)));
  EXPECT_EQ(shot.surfaces().ids.at(32, 32), 2u);
  shot.scene.set_visible(group, true);
  EXPECT_EQ(shot.center(), shown(Vec3(1)));
}

TEST(Layers, ChooseMeshesLightsAndFramingAndAreNotInherited) {
  Shot shot;
  const Entity front = shot.add_wall(unlit({1, 0, 0}), 1);
  shot.scene.set_parent(shot.add(make_plane({0.01_m, 0.01_m}), {}), front);
  shot.scene.set_layers(front, 2);
  shot.scene.set_layers(shot.add_light({}), 2);
  shot.options.camera = Orbit{0_deg, 0_deg};
  EXPECT_EQ(shot.picture().at(8, 8), shown(Vec3(0)));
  shot.options.layers = 2;
  EXPECT_EQ(shot.picture().at(8, 8), shown({1, 0, 0}));
}

TEST(RenderOrder, ComesBeforeDepthInBlendingAndBreaksTiesInDepth) {
  Shot blended;
  blended.add_wall(unlit({1, 0, 0}, 0.5f), 1);
  blended.scene.set_render_order(blended.add_wall(unlit({0, 1, 0}, 0.5f), -1), 1);
  blended.options.background = Color{};
  EXPECT_TRUE(is_near(blended.center(), shown({0.25f, 0.5f, 0})));

  Shot opaque;
  opaque.add_wall(unlit({1, 0, 0}));
  opaque.scene.set_render_order(opaque.add_wall(unlit({0, 1, 0})), -1);
  EXPECT_EQ(opaque.center(), shown({1, 0, 0}));
}

TEST(Mesh, MovesBetweenNodesAndIsRemovedWithoutItsNode) {
  Scene scene;
  const Entity first = scene.create();
  const Entity second = scene.create();
  const std::array ids = {scene.add_mesh({.node = first}), scene.add_mesh({.node = first}),
                          scene.add_mesh({.node = first})};
  scene.set_mesh(ids[1], {.node = second});
  scene.remove_mesh(ids[0]);
  EXPECT_EQ(scene.meshes(first), std::vector{ids[2]});
  EXPECT_EQ(scene.meshes(second), std::vector{ids[1]});
  EXPECT_ERROR(scene.remove_mesh(ids[0]), "Scene::remove_mesh");
}

}  // namespace
}  // namespace spinney::test
