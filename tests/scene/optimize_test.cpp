#include "support/shot.hpp"

namespace spinney::test {
namespace {

struct Tag {};

/// How many of two like boxes are merged, after `change` has been made to the second.
std::size_t merged_after(FunctionRef<void(Shot&, Entity, MeshId)> change) {
  Shot shot;
  shot.add(make_box(), {});
  const Entity node = shot.add(make_box(), {});
  change(shot, node, shot.scene.meshes(node).at(0));
  return optimize_scene(shot.scene, shot.assets).merged_meshes;
}

std::size_t merged_with(const Geometry& geometry, const Material& material = {}) {
  return merged_after([&](Shot& shot, Entity node, MeshId mesh) {
    shot.scene.set_mesh(
        mesh, {shot.assets.geometries.add(geometry), shot.assets.materials.add(material), node});
  });
}

GeometryData like_a_box() {
  return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}},
          .uvs = std::vector(3, Vec2(0)),
          .indices = {0, 1, 2, 0, 2, 1}};
}

TEST(Optimizer, KeepsThePictureAndReportsWhatItDid) {
  Random random(1);
  Shot shot;
  const DVec3 far(450000, 0, -5400000);
  const Entity parent = shot.scene.create();
  for (int i = 0; i < 40; ++i) {
    const Material material = {.name = std::to_string(i),
                               .base_color = random.color(),
                               .opacity = 0.7f,
                               .alpha_mode = i % 4 == 0 ? AlphaMode::blend : AlphaMode::opaque};
    const Entity node = shot.add(
        i % 3 == 0 ? make_box() : make_torus(), material,
        {far + DVec3(random.in_cube(4)), random.rotation(), Vec3(i % 5 == 0 ? -1 : 1, 1, 0.7)});
    shot.scene.set_parent(node, parent);
    shot.scene.set_mesh_renderer(shot.scene.meshes(node).at(0),
                                 {.cast_shadow = true, .receive_shadow = true});
  }
  shot.add(make_box(), {.metallic = 1}, {far});
  shot.options = {.size = {128, 128}};
  shot.look(far + DVec3(3, 4, 18), far);
  const Image before = shot.picture();

  EXPECT_EQ(optimize_scene(shot.scene, shot.assets), (OptimizeReport{.meshes_before = 41,
                                                                     .meshes_after = 3,
                                                                     .merged_meshes = 40,
                                                                     .batches = 2,
                                                                     .geometries = 2,
                                                                     .pruned_nodes = 40}));
  // Instance matrices are floats, which can move an outline across a sample.
  EXPECT_LE(count_differing(shot.picture(), before, 1), 8);
  for (const Entity node : shot.scene.children(parent)) {
    const MeshId mesh = shot.scene.meshes(node).at(0);
    EXPECT_EQ(shot.assets.materials.get(shot.scene.mesh(mesh).material).base_color,
              (Color{1, 1, 1}));
    EXPECT_TRUE(shot.scene.batch(mesh) != nullptr && shot.scene.mesh_renderer(mesh).cast_shadow);
  }
  EXPECT_EQ(shot.scene.entity_count(), 4u);
  EXPECT_EQ(optimize_scene(shot.scene, shot.assets).merged_meshes, 0u);
}

TEST(Optimizer, SplitsASetThatFloatsCouldNotSpan) {
  Shot shot;
  for (const double x : {0.0, 1.0, 1e6, 1e6 + 0.013}) shot.add(make_box(1_cm), {}, {{x, 0, 0}});
  EXPECT_EQ(optimize_scene(shot.scene, shot.assets).batches, 2u);
  EXPECT_NEAR(bounds(shot.scene, shot.assets).max.x, 1e6 + 0.018, 1e-6);
}

TEST(Optimizer, GivesABatchItsMeshesVisibilityLayersAndOrder) {
  Shot shot;
  for (int i = 0; i < 2; ++i) {
    const Entity node = shot.add(make_box(), {});
    shot.scene.set_visible(node, false);
    shot.scene.set_layers(node, 6);
    shot.scene.set_render_order(node, -3);
  }
  ASSERT_EQ(optimize_scene(shot.scene, shot.assets).batches, 1u);
  const Entity node = shot.scene.mesh(shot.scene.meshes().at(0)).node;
  EXPECT_EQ(std::tuple(shot.scene.is_visible(node), shot.scene.layers(node),
                       shot.scene.render_order(node)),
            std::tuple(false, 6u, -3));
}

TEST(Optimizer, MergesOnlyLikeMaterialsAndAttributes) {
  GeometryData data = like_a_box();
  EXPECT_EQ(merged_with(Geometry(data), {.name = "red", .base_color = {1, 0, 0}}), 2u);
  EXPECT_EQ(merged_with(Geometry(data), {.opacity = 0.5f}), 0u);
  EXPECT_EQ(merged_with(Geometry(data), {.side = Side::both}), 0u);
  data.colors.resize(3);
  EXPECT_EQ(merged_with(Geometry(data)), 0u);
  data = like_a_box();
  data.indices.clear();
  EXPECT_EQ(merged_with(Geometry(data)), 0u);
}

TEST(Optimizer, MergesOnlyWhereNodesAndRenderersAgree) {
  EXPECT_EQ(merged_after([](Shot&, Entity, MeshId) {}), 2u);
  EXPECT_EQ(merged_after([](Shot& shot, Entity node, MeshId) {
              shot.scene.set_parent(node, shot.scene.create());
            }),
            0u);
  EXPECT_EQ(
      merged_after([](Shot& shot, Entity node, MeshId) { shot.scene.set_visible(node, false); }),
      0u);
  EXPECT_EQ(merged_after([](Shot& shot, Entity node, MeshId) { shot.scene.set_layers(node, 3); }),
            0u);
  EXPECT_EQ(
      merged_after([](Shot& shot, Entity node, MeshId) { shot.scene.set_render_order(node, 1); }),
      0u);
  for (const MeshRenderer& renderer :
       {MeshRenderer{.frustum_culled = false}, {.cast_shadow = true}, {.receive_shadow = true}}) {
    EXPECT_EQ(merged_after([&](Shot& shot, Entity, MeshId mesh) {
                shot.scene.set_mesh_renderer(mesh, renderer);
              }),
              0u);
  }
}

TEST(Optimizer, LeavesAloneNodesThatAreMoreThanAMesh) {
  using Change = void (*)(Scene&, Entity);
  const std::array<Change, 6> changes = {
      [](Scene& scene, Entity node) { scene.create({}, {}, node); },
      [](Scene& scene, Entity node) { scene.set_user_data(node, 1); },
      [](Scene& scene, Entity node) { scene.set_camera(node, {}); },
      [](Scene& scene, Entity node) { scene.set_light(node, {}); },
      [](Scene& scene, Entity node) { scene.set_light_target(create_light(scene), node); },
      [](Scene& scene, Entity node) {
        register_component<Tag>(scene);
        add_component(scene, node, Tag());
      }};
  for (const Change change : changes) {
    EXPECT_EQ(merged_after([&](Shot& shot, Entity node, MeshId) { change(shot.scene, node); }), 0u);
  }
}

TEST(Optimizer, LeavesAloneMeshesThatAreNotPlain) {
  GeometryData data = like_a_box();
  data.morph_targets.emplace_back();
  EXPECT_EQ(merged_with(Geometry(data)), 0u);
  data = like_a_box();
  data.draw_range = DrawRange{0, 3};
  EXPECT_EQ(merged_with(Geometry(data)), 0u);
  data.draw_range = DrawRange{0, 99};
  EXPECT_EQ(merged_with(Geometry(data)), 2u);
  EXPECT_EQ(merged_after([](Shot& shot, Entity, MeshId mesh) {
              shot.scene.set_materials(mesh, {shot.scene.mesh(mesh).material});
            }),
            0u);
  EXPECT_EQ(merged_after([](Shot& shot, Entity, MeshId mesh) {
              shot.scene.add_mesh(Mesh(shot.scene.mesh(mesh)), Instances(2));
              shot.scene.remove_mesh(mesh);
            }),
            0u);
}

TEST(Optimizer, LeavesAloneLevelsOfDetailTheKeepListAndNodesThatWereEmpty) {
  Shot shot;
  Lod lod;
  for (int i = 0; i < 3; ++i) lod.add_level({shot.add(make_box(), {}), meters(i)});
  shot.scene.set_lod(shot.scene.create(), lod);
  const Entity group = shot.scene.create();
  for (int i = 0; i < 2; ++i) shot.scene.set_parent(shot.add(make_box(), {}), group);
  const Entity kept = shot.add(make_box(), {});
  shot.add(make_box(), {});
  const Entity marker = shot.scene.create();
  EXPECT_EQ(optimize_scene(shot.scene, shot.assets, {.keep = {group, kept}}).merged_meshes, 0u);
  EXPECT_EQ(optimize_scene(shot.scene, shot.assets).merged_meshes, 4u);
  EXPECT_TRUE(shot.scene.contains(marker));
}

}  // namespace
}  // namespace spinney::test
