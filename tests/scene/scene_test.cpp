#include "core/affine.hpp"
#include "support/gltf_text.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

TEST(Scene, KeepsNamesTransformsAndChildrenInOrder) {
  Scene scene;
  const Entity root = scene.create("root", {.translation = {1, 2, 3}});
  const Entity first = scene.create("first", {}, root);
  const Entity second = scene.create(scene.name(first), scene.transform(root), root);
  EXPECT_EQ(scene.name(second), "first");
  scene.set_name(second, "second");
  EXPECT_EQ(scene.name(second), "second");
  EXPECT_EQ(scene.world_matrix(second)[3], DVec3(2, 4, 6));
  EXPECT_EQ(scene.children(root), (std::vector{first, second}));
  EXPECT_EQ(scene.parent(first), root);
  EXPECT_FALSE(scene.parent(root));
  EXPECT_EQ(scene.entity_count(), 3u);
}

TEST(Scene, UpdatesManyMovedNodesWhateverTheOrderOfTheirIndices) {
  Random random(2);
  Scene scene;
  std::vector<Entity> nodes(20000);
  for (Entity& node : nodes) node = scene.create();
  for (std::size_t i = 1; i < nodes.size(); ++i) {
    std::swap(nodes[i], nodes[static_cast<std::size_t>(random.below(static_cast<int>(i)))]);
  }
  for (std::size_t i = 1; i < nodes.size(); ++i) scene.set_parent(nodes[i], nodes[(i - 1) / 3]);
  scene.update();
  for (std::size_t i = 5; i < nodes.size(); i += 7) {
    scene.set_transform(nodes[i], {random.in_cube(1), random.rotation()});
    scene.set_visible(nodes[i], i % 5 != 1);
  }
  const auto state = [&] {
    std::vector<std::pair<DAffine, bool>> all(nodes.size());
    std::ranges::transform(nodes, all.begin(), [&](Entity node) {
      return std::pair(scene.world_matrix(node), scene.is_shown(node));
    });
    return all;
  };
  const auto by_walks_to_the_root = state();
  scene.update();
  EXPECT_TRUE(state() == by_walks_to_the_root);
}

TEST(Scene, WorldMatricesFollowAnyMovesAndReparenting) {
  Random random(1);
  Scene scene;
  std::vector<Entity> nodes = {scene.create()};
  const auto any_node = [&] {
    return nodes[static_cast<std::size_t>(random.below(static_cast<int>(nodes.size())))];
  };
  const auto any_transform = [&] {
    return Transform{random.in_cube(2), random.rotation(), Vec3(1) + random.in_cube(0.2f)};
  };
  for (int step = 0; step < 1500; ++step) {
    const Entity node = any_node();
    const Entity other = any_node();
    Entity above = other;
    while (above && above != node) above = scene.parent(above);
    switch (random.below(6)) {
      case 0: nodes.push_back(scene.create({}, any_transform(), node)); break;
      case 1: scene.set_transform(node, any_transform()); break;
      case 2: scene.set_parent(node, above ? Entity() : other); break;
      case 3: scene.update(); break;
      default: break;
    }
    const Entity checked = any_node();
    DVec3 expected(1, 2, 3);
    for (Entity at = checked; at; at = scene.parent(at)) {
      expected = transform_point(to_matrix(scene.transform(at)), expected);
    }
    ASSERT_TRUE(is_near(transform_point(scene.world_matrix(checked), {1, 2, 3}), expected, 1e-9))
        << step;
    for (const Entity child : scene.children(checked)) ASSERT_EQ(scene.parent(child), checked);
  }
}

TEST(Scene, RefusesMisuseAndChangesNothing) {
  Scene scene;
  const Entity parent = scene.create();
  const Entity child = scene.create({}, {}, parent);
  const Entity foreign = Scene().create();
  EXPECT_ERROR(scene.set_parent(parent, child), "cycle");
  EXPECT_ERROR(scene.set_parent(child, child), "cycle");
  EXPECT_ERROR(scene.transform(foreign), "Scene::transform: entity 0 is unknown");
  EXPECT_ERROR(scene.create({}, {}, foreign), "Scene::create");
  EXPECT_ERROR(scene.add_mesh({}), "Scene::add_mesh: the entity id is empty");
  EXPECT_ERROR(scene.set_transform(child, {.translation = {NAN, 0, 0}}),
               "translation is not finite");
  EXPECT_ERROR(scene.set_camera(child, {Perspective{180_deg}}), "field of view is 180");
  EXPECT_ERROR(scene.set_camera(child, {.near_plane = 2_m, .far_plane = 1_m}), "far plane");
  EXPECT_ERROR(scene.set_light(child, {.intensity = -1}), "intensity is -1");
  EXPECT_EQ(scene.entity_count(), 2u);
  EXPECT_EQ(scene.parent(child), parent);
  EXPECT_TRUE(scene.meshes().empty());
  EXPECT_EQ(scene.camera(child), nullptr);
  EXPECT_EQ(scene.light(child), nullptr);
}

TEST(Mesh, IsThreeIdsSoGeometriesAndNodesAreShared) {
  static_assert(sizeof(Mesh) == 3 * sizeof(Entity));
  Shot shot;
  const Entity left = shot.scene.create("left", {.translation = {-0.5, 0, 0}});
  const Entity right = shot.scene.create("right", {.translation = {0.5, 0, 0}});
  const GeometryId ball = shot.assets.geometries.add(make_sphere(0.3_m));
  const GeometryId post = shot.assets.geometries.add(make_box({0.1_m, 2_m, 0.1_m}));
  const MaterialId red = shot.assets.materials.add(unlit({1, 0, 0}));
  shot.scene.add_mesh({ball, red, left});
  const MeshId second = shot.scene.add_mesh({ball, red, right});
  shot.scene.add_mesh({post, red, right});
  shot.scene.set_mesh(second, {ball, shot.assets.materials.add(unlit({0, 1, 0})), right});
  const Image picture = shot.picture();
  EXPECT_EQ(picture.at(16, 32), shown({1, 0, 0}));
  EXPECT_EQ(picture.at(16, 4).alpha, 0);
  EXPECT_EQ(picture.at(48, 32), shown({0, 1, 0}));
  EXPECT_EQ(picture.at(48, 4), shown({1, 0, 0}));
}

TEST(Bounds, AreTightAroundEveryVertexOfEveryInstance) {
  Random random(2);
  Shot shot;
  EXPECT_TRUE(bounds(shot.scene, shot.assets).empty());
  const Geometry torus = make_torus();
  std::vector<Affine> matrices(100);
  for (Affine& matrix : matrices) {
    matrix = Affine(to_matrix({random.in_cube(5), random.rotation(), random.in_cube(2)}));
  }
  const Transform outer = {{1, 2, 3}, random.rotation(), {1, -2, 0.5f}};
  shot.scene.set_transform(shot.add(torus, {}, matrices), outer);
  shot.add(torus, {}, std::vector<Affine>());

  Box expected;
  for (const Affine& matrix : matrices) {
    const DAffine world = compose(to_matrix(outer), DAffine(matrix));
    for (const Vec3& position : torus.positions()) {
      expected.include(transform_point(world, position));
    }
  }
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).min, expected.min));
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).max, expected.max));
  EXPECT_EQ(triangle_count(shot.scene, shot.assets), 100 * torus.triangle_count());
}

TEST(Instantiate, SharesVerticesBetweenCopiesThatOutliveTheModel) {
  Assets assets;
  Scene scene;
  const Entity holder = scene.create("holder", {.translation = {5, 0, 0}});
  {
    const Model model = load_text(GltfText().text());
    instantiate(scene, assets, model);
    EXPECT_EQ(scene.parent(instantiate(scene, assets, model, {.parent = holder}).root), holder);
  }
  const auto vertices = [&](std::size_t i) {
    return assets.geometries.get(scene.mesh(scene.meshes().at(i)).geometry).positions().data();
  };
  EXPECT_EQ(vertices(0), vertices(1));
  EXPECT_TRUE(is_near(bounds(scene, assets).max, {6, 1, 0}));
}

TEST(Scene, ListsItsNodesAndItsRoots) {
  Scene scene;
  const Entity first = scene.create();
  const Entity gone = scene.create();
  const Entity child = scene.create("child", {}, first);
  const Entity last = scene.create();
  scene.destroy(gone);
  EXPECT_EQ(scene.nodes(), (std::vector{first, child, last}));
  EXPECT_EQ(scene.roots(), (std::vector{first, last}));
}

TEST(Scene, RemovesALightOrACameraAndKeepsItsNode) {
  Shot shot;
  const Entity wall = shot.add_wall({});
  const Entity node = shot.add_light({.intensity = 2}, {{0, 0, 3}});
  shot.scene.set_light_target(node, wall);
  shot.scene.set_camera(node, {});
  shot.scene.set_active_camera(node);
  EXPECT_GT(shot.center().red, 100);
  shot.scene.remove_light(node);
  shot.scene.remove_camera(node);
  shot.scene.remove_light(wall);
  EXPECT_EQ(shot.center().red, 0);
  EXPECT_EQ(shot.scene.light(node), nullptr);
  EXPECT_EQ(shot.scene.camera(node), nullptr);
  shot.scene.set_camera(node, {});
  EXPECT_FALSE(shot.scene.active_camera() || shot.scene.light_target(node));
}

}  // namespace
}  // namespace spinney::test
