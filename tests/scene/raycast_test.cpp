#include "support/stage.hpp"

namespace spinney::test {
namespace {

std::vector<RayHit> cast(const Stage& stage, const RaycastOptions& options = {},
                         const Ray& ray = {{0.1, 0.2, 4}, {0, 0, -3}}) {
  return raycast(stage.scene, stage.assets, ray, options);
}

std::vector<double> distances(const std::vector<RayHit>& hits) {
  std::vector<double> found(hits.size());
  std::ranges::transform(hits, found.begin(), [](const RayHit& hit) {
    return std::round(1e6 * hit.distance.in_metres()) / 1e6;
  });
  return found;
}

TEST(Raycast, SaysWhereAndWhatItHit) {
  Stage stage;
  const Entity node =
      stage.add(make_plane(), {},
                std::vector{Affine(to_matrix({{9, 0, 0}})), Affine(to_matrix({{0, 0, 1}}))});
  const RayHit hit = cast(stage).at(0);
  EXPECT_DOUBLE_EQ(hit.distance.in_metres(), 3);
  EXPECT_TRUE(is_near(hit.point, {0.1, 0.2, 1}));
  EXPECT_TRUE(is_near(hit.normal, {0, 0, 1}));
  EXPECT_TRUE(is_near(Vec3(hit.uv, 0), {0.6, 0.3, 0}));
  EXPECT_EQ(std::tuple(hit.entity, hit.mesh, hit.instance, hit.triangle),
            std::tuple(node, stage.scene.meshes().at(0), std::optional(1u), 0u));
}

TEST(Raycast, HonoursSidesAlsoInMirrorsAndFlattenedNodes) {
  for (const float mirror : {1.0f, -1.0f}) {
    for (const auto& [side, expected] : {std::pair(Side::front, std::vector{3.5}),
                                         {Side::back, {4.5}},
                                         {Side::both, {3.5, 4.5}}}) {
      Stage stage;
      stage.add(make_box(), {.side = side}, {.scale = {mirror, 1, 1}});
      EXPECT_EQ(distances(cast(stage)), expected);
      EXPECT_TRUE(is_near(cast(stage).back().normal, {0, 0, 1}));
    }
  }
  Stage flat;
  flat.add(make_box(), {}, {.scale = {1, 1, 0}});
  EXPECT_EQ(distances(cast(flat)), std::vector{4.0});
}

TEST(Raycast, GoesGroupByGroup) {
  Stage stage;
  const MeshId mesh = stage.scene.meshes(stage.add(make_box(), {})).at(0);
  std::vector<MaterialId> list(5, stage.assets.materials.add({.side = Side::back}));
  stage.scene.set_materials(mesh, list);
  EXPECT_TRUE(cast(stage).empty());
  list.push_back(stage.assets.materials.add({.side = Side::both}));
  stage.scene.set_materials(mesh, list);
  ASSERT_EQ(distances(cast(stage)), std::vector{4.5});
  EXPECT_EQ(cast(stage)[0].material, list[5]);
}

TEST(Raycast, KeepsToItsRangeLayersRootAndWhatIsShown) {
  Stage stage;
  const std::array walls = {stage.add_wall({}, 0), stage.add_wall({}, 2), stage.add_wall({}, 1),
                            stage.add_wall({}, 5)};
  EXPECT_EQ(distances(cast(stage)), (std::vector{2.0, 3.0, 4.0}));
  EXPECT_EQ(distances(cast(stage, {.near = 2.5_m, .far = 3.5_m})), std::vector{3.0});
  stage.scene.set_parent(walls[2], walls[0]);
  EXPECT_EQ(distances(cast(stage, {.root = walls[0]})), (std::vector{3.0, 4.0}));
  stage.scene.set_layers(walls[1], 2);
  stage.scene.set_visible(walls[2], false);
  EXPECT_EQ(distances(cast(stage)), std::vector{4.0});
  EXPECT_EQ(distances(cast(stage, {.root = walls[0]})), std::vector{4.0});
  EXPECT_EQ(distances(cast(stage, {.layers = 2})), std::vector{2.0});
  EXPECT_ERROR(cast(stage, {}, {{0, 0, 0}, {0, 0, 0}}), "no direction");
  EXPECT_ERROR(cast(stage, {.near = 2_m, .far = 1_m}), "near is 2 m");
}

TEST(Raycast, AskedAboutOneLodTestsTheLevelThatItsOriginSelects) {
  Stage stage;
  Lod lod;
  lod.add_level({stage.add_wall({}, 0), 0_m});
  lod.add_level({stage.add_wall({}, 1), 3_m});
  const Entity holder = stage.scene.create();
  stage.scene.set_lod(holder, lod);
  EXPECT_EQ(distances(cast(stage)), std::vector{4.0});
  EXPECT_EQ(distances(cast(stage, {.root = holder})), std::vector{3.0});
}

TEST(Raycast, HitsLinesAndPointsWithinItsThreshold) {
  Stage stage;
  stage.add(Geometry({.positions = {{-1, 0, 0}, {1, 0, 0}}, .topology = Topology::lines}), {},
            {.scale = Vec3(5)});
  stage.add(Geometry({.positions = {{9, 9, 9}, {0.4f, 0.2f, 1}}, .topology = Topology::points}),
            {});
  EXPECT_TRUE(cast(stage, {.threshold = 19_cm}).empty());
  EXPECT_TRUE(is_near(cast(stage, {.threshold = 21_cm}).at(0).point, {0.1, 0, 0}));
  ASSERT_EQ(distances(cast(stage, {.threshold = 31_cm})), (std::vector{3.0, 4.0}));
  EXPECT_EQ(cast(stage, {.threshold = 31_cm})[0].triangle, 1u);
}

TEST(Raycast, AgreesWithTheIdDepthAndNormalOutputs) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Random random(seed);
    Stage stage;
    std::vector<Affine> matrices(80);
    for (Affine& matrix : matrices) {
      matrix = Affine(to_matrix({random.in_cube(4), random.rotation(), random.in_cube(1)}));
    }
    stage.scene.set_transform(stage.add(make_torus(), {}, matrices),
                              {random.in_cube(1), random.rotation(), {1, -1.2f, 0.8f}});
    stage.add(make_sphere(3_m), {.side = Side::back});
    stage.options.size = {48, 40};
    stage.look(random.in_cube(2) + Vec3(0, 0, 12), {0, 0, 0},
               seed % 2 == 0 ? Camera() : Camera{Orthographic{8_m}});
    const Surfaces surfaces = stage.surfaces();
    const Viewpoint viewpoint = viewpoint_of(stage.scene, stage.assets, stage.options);
    int agreeing = 0;
    int covered = 0;
    for (int y = 0; y < 40; ++y) {
      for (int x = 0; x < 48; ++x) {
        const std::vector<RayHit> hits =
            cast(stage, {}, ray_through(viewpoint, stage.options.size, x, y));
        const IdRange* range = surfaces.range_of(surfaces.ids.at(x, y));
        if (hits.empty() && range == nullptr) continue;
        ++covered;
        if (hits.empty() || range == nullptr) continue;
        const double depth =
            glm::dot(viewpoint.pose.translation - hits[0].point, to_matrix(viewpoint.pose)[2]);
        agreeing += int{hits[0].entity == range->node &&
                        range->first_id + hits[0].instance.value_or(0) == surfaces.ids.at(x, y) &&
                        std::abs(depth - surfaces.depth.at(x, y)) < 0.01 &&
                        glm::distance(hits[0].normal, surfaces.normals.at(x, y)) < 0.01f};
      }
    }
    // Snapping moves an outline by up to 1/512 of a pixel, so a few centres change sides.
    EXPECT_GT(covered, 500);
    EXPECT_GE(agreeing, covered - covered / 100) << seed;
  }
}

TEST(Bounds, OfASubtreeLeaveTheRestOut) {
  Stage stage;
  const Entity parent = stage.add_wall({}, 1);
  stage.scene.set_parent(stage.add_wall({}, 2), parent);
  stage.add_wall({}, -5);
  EXPECT_EQ(bounds(stage.scene, stage.assets, parent).min.z, 1);
  EXPECT_EQ(bounds(stage.scene, stage.assets, parent).max.z, 3);
}

}  // namespace
}  // namespace spinney::test
