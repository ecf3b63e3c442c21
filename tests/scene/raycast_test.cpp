#include "support/fields.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

std::vector<RayHit> cast(const Shot& shot, const RaycastOptions& options = {},
                         const Ray& ray = {{0.1, 0.2, 4}, {0, 0, -3}}) {
  return raycast(shot.scene, shot.assets, ray, options);
}

std::vector<double> distances(const std::vector<RayHit>& hits) {
  std::vector<double> found(hits.size());
  std::ranges::transform(hits, found.begin(), [](const RayHit& hit) {
    return std::round(1e6 * hit.distance.in_meters()) / 1e6;
  });
  return found;
}

TEST(Raycast, SaysWhereAndWhatItHit) {
  Shot shot;
  const Entity node =
      shot.add(make_plane(), {},
               std::vector{Affine(to_matrix({{9, 0, 0}})), Affine(to_matrix({{0, 0, 1}}))});
  const RayHit hit = cast(shot).at(0);
  EXPECT_DOUBLE_EQ(hit.distance.in_meters(), 3);
  EXPECT_TRUE(is_near(hit.point, {0.1, 0.2, 1}));
  EXPECT_TRUE(is_near(hit.normal, {0, 0, 1}));
  EXPECT_TRUE(is_near(Vec3(hit.uv, 0), {0.6, 0.3, 0}));
  EXPECT_EQ(std::tuple(hit.node, hit.mesh, hit.instance, hit.triangle),
            std::tuple(node, shot.scene.meshes().at(0), std::optional(1u), 0u));
}

TEST(Raycast, HonoursSidesAlsoInMirrorsAndFlattenedNodes) {
  for (const float mirror : {1.0f, -1.0f}) {
    for (const auto& [side, expected] : {std::pair(Side::front, std::vector{3.5}),
                                         {Side::back, {4.5}},
                                         {Side::both, {3.5, 4.5}}}) {
      Shot shot;
      shot.add(make_box(), {.side = side}, {.scale = {mirror, 1, 1}});
      EXPECT_EQ(distances(cast(shot)), expected);
      EXPECT_TRUE(is_near(cast(shot).back().normal, {0, 0, 1}));
    }
  }
  Shot flat;
  flat.add(make_box(), {}, {.scale = {1, 1, 0}});
  EXPECT_EQ(distances(cast(flat)), std::vector{4.0});
}

TEST(Raycast, GoesGroupByGroup) {
  Shot shot;
  const MeshId mesh = shot.scene.meshes(shot.add(make_box(), {})).at(0);
  std::vector<MaterialId> list(5, shot.assets.materials.add({.side = Side::back}));
  shot.scene.set_materials(mesh, list);
  EXPECT_TRUE(cast(shot).empty());
  list.push_back(shot.assets.materials.add({.side = Side::both}));
  shot.scene.set_materials(mesh, list);
  ASSERT_EQ(distances(cast(shot)), std::vector{4.5});
  EXPECT_EQ(cast(shot)[0].material, list[5]);
}

TEST(Raycast, KeepsToItsRangeLayersRootAndWhatIsShown) {
  Shot shot;
  const std::array walls = {shot.add_wall({}, 0), shot.add_wall({}, 2), shot.add_wall({}, 1),
                            shot.add_wall({}, 5)};
  EXPECT_EQ(distances(cast(shot)), (std::vector{2.0, 3.0, 4.0}));
  EXPECT_EQ(distances(cast(shot, {.near = 2.5_m, .far = 3.5_m})), std::vector{3.0});
  shot.scene.set_parent(walls[2], walls[0]);
  EXPECT_EQ(distances(cast(shot, {.root = walls[0]})), (std::vector{3.0, 4.0}));
  shot.scene.set_layers(walls[1], 2);
  shot.scene.set_visible(walls[2], false);
  EXPECT_EQ(distances(cast(shot)), std::vector{4.0});
  EXPECT_EQ(distances(cast(shot, {.root = walls[0]})), std::vector{4.0});
  EXPECT_EQ(distances(cast(shot, {.layers = 2})), std::vector{2.0});
  EXPECT_ERROR(cast(shot, {}, {{0, 0, 0}, {0, 0, 0}}), "no direction");
  EXPECT_ERROR(cast(shot, {.near = 2_m, .far = 1_m}), "near is 2 m");
}

TEST(Raycast, AskedAboutOneLodTestsTheLevelThatItsOriginSelects) {
  Shot shot;
  Lod lod;
  lod.add_level({shot.add_wall({}, 0), 0_m});
  lod.add_level({shot.add_wall({}, 1), 3_m});
  const Entity holder = shot.scene.create();
  shot.scene.set_lod(holder, lod);
  EXPECT_EQ(distances(cast(shot)), std::vector{4.0});
  EXPECT_EQ(distances(cast(shot, {.root = holder})), std::vector{3.0});
}

TEST(Raycast, HitsLinesAndPointsWithinItsThreshold) {
  Shot shot;
  shot.add(Geometry({.positions = {{-1, 0, 0}, {1, 0, 0}}, .topology = Topology::lines}), {},
           {.scale = Vec3(5)});
  shot.add(Geometry({.positions = {{9, 9, 9}, {0.4f, 0.2f, 1}}, .topology = Topology::points}), {});
  EXPECT_TRUE(cast(shot, {.threshold = 19_cm}).empty());
  EXPECT_TRUE(is_near(cast(shot, {.threshold = 21_cm}).at(0).point, {0.1, 0, 0}));
  ASSERT_EQ(distances(cast(shot, {.threshold = 31_cm})), (std::vector{3.0, 4.0}));
  EXPECT_EQ(cast(shot, {.threshold = 31_cm})[0].triangle, 1u);
}

TEST(Raycast, AgreesWithTheIdDepthAndNormalOutputs) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    Random random(seed);
    Shot shot;
    std::vector<Affine> matrices(80);
    for (Affine& matrix : matrices) {
      matrix = Affine(to_matrix({random.in_cube(4), random.rotation(), random.in_cube(1)}));
    }
    shot.scene.set_transform(shot.add(make_torus(), {}, matrices),
                             {random.in_cube(1), random.rotation(), {1, -1.2f, 0.8f}});
    const MeshId sphere = shot.scene.meshes(shot.add(make_sphere(3_m), {.side = Side::back})).at(0);
    BatchedMesh batch;
    for (int i = 0; i < 12; ++i) {
      const GeometryId geometry = shot.assets.geometries.add(i % 2 == 0 ? make_box() : make_cone());
      batch.set_matrix(batch.add_instance(geometry),
                       Transform{random.in_cube(4), random.rotation()});
    }
    batch.set_visible(3, false);
    shot.scene.add_batch(shot.scene.mesh(sphere).material, shot.scene.create(), std::move(batch));
    shot.options.size = {48, 40};
    shot.look(random.in_cube(2) + Vec3(0, 0, 12), {0, 0, 0},
              seed % 2 == 0 ? Camera() : Camera{Orthographic{8_m}});
    const Surfaces surfaces = shot.surfaces();
    const Viewpoint viewpoint = viewpoint_of(shot.scene, shot.assets, shot.options);
    int agreeing = 0;
    int covered = 0;
    for (int y = 0; y < 40; ++y) {
      for (int x = 0; x < 48; ++x) {
        const std::vector<RayHit> hits =
            cast(shot, {}, ray_through(viewpoint, shot.options.size, x, y));
        const IdRange* range = surfaces.range_of(surfaces.ids.at(x, y));
        if (hits.empty() && range == nullptr) continue;
        ++covered;
        if (hits.empty() || range == nullptr) continue;
        const double depth =
            glm::dot(viewpoint.pose.translation - hits[0].point, to_matrix(viewpoint.pose)[2]);
        agreeing += int{hits[0].node == range->node &&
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

TEST(Raycast, FindsWhatTestingEveryMeshDoesAfterAnyEdits) {
  Random random(1);
  Shot shot;
  Scene& scene = shot.scene;
  const Entity root = scene.create();
  const Mesh box = {shot.assets.geometries.add(make_box(2_m)), shot.assets.materials.add({}), {}};
  std::vector<Entity> nodes = {root};
  const auto any_node = [&] {
    return nodes[static_cast<std::size_t>(random.below(static_cast<int>(nodes.size())))];
  };
  std::size_t hits = 0;
  for (int edit = 0; edit < 800; ++edit) {
    const Entity node = any_node();
    const int choice = node == root ? 0 : random.below(12);
    if (choice < 4) {
      nodes.push_back(create_mesh(scene, box.geometry, box.material,
                                  {"", {random.in_cube(3)}, choice == 1 ? node : root}));
    } else if (choice < 8) {
      scene.set_transform(node, {random.in_cube(3), random.rotation()});
    } else if (choice == 8) {
      scene.set_parent(node, root);
    } else if (choice == 9) {
      scene.destroy(node);
      std::erase_if(nodes, [&](Entity entity) { return !scene.contains(entity); });
    } else if (choice == 10) {
      scene.add_mesh({box.geometry, box.material, node}, Instances(1));
    } else {
      scene.update();
    }
    if (random.below(3) != 0) continue;
    const Ray ray = {random.in_cube(6), random.in_cube(1)};
    ASSERT_EQ(distances(cast(shot, {}, ray)), distances(cast(shot, {.root = root}, ray))) << edit;
    hits += cast(shot, {}, ray).size();
  }
  EXPECT_GT(hits, 200u);
}

TEST(Bounds, OfASubtreeLeaveTheRestOut) {
  Shot shot;
  const Entity parent = shot.add_wall({}, 1);
  shot.scene.set_parent(shot.add_wall({}, 2), parent);
  shot.add_wall({}, -5);
  EXPECT_EQ(bounds(shot.scene, shot.assets, parent).min.z, 1);
  EXPECT_EQ(bounds(shot.scene, shot.assets, parent).max.z, 3);
}

TEST(RaysAndAlpha, HitJustWhatACutOutDraws) {
  for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
    for (const Filter filter : {Filter::nearest, Filter::linear}) {
      Shot shot;
      TextureMap map = shot.add_map(Random(2).image({5, 3}), ColorSpace::srgb,
                                    {.wrap_u = wrap, .wrap_v = wrap, .magnify = filter});
      map.offset = {-0.63f, -0.41f};
      map.scale = {2.3f, 1.7f};
      shot.add_wall({.alpha_mode = AlphaMode::mask, .alpha_cutoff = 0.45f, .base_color_map = map});
      const Surfaces surfaces = shot.surfaces();
      int differing = 0;
      for (int y = 0; y < 64; ++y) {
        for (int x = 0; x < 64; ++x) {
          const bool is_hit = !shot.hits_at((x + 0.5) / 32 - 1, 1 - (y + 0.5) / 32).empty();
          differing += int{is_hit != (surfaces.ids.at(x, y) != 0)};
        }
      }
      EXPECT_LE(differing, 8);
      EXPECT_GT(std::ranges::count(surfaces.ids.pixels, 0u), 400);
    }
  }
}

TEST(RaysAndAlpha, HitGlassButNotWhatIsWhollyTransparentUnlessAsked) {
  Shot shot;
  shot.add_wall(unlit({1, 1, 1}, 0), 1);
  const Entity glass = shot.add_wall(unlit({1, 1, 1}, 0.1f));
  ASSERT_EQ(shot.hits_at(0.1, 0.2).size(), 1);
  EXPECT_EQ(shot.hits_at(0.1, 0.2)[0].node, glass);
  EXPECT_EQ(raycast(shot.scene, shot.assets, {{0.1, 0.2, 4}}, {.ignores_alpha = true}).size(), 2);
}

TEST(Raycast, FindsTheNearestOrAnyOfAllItsHitsAlsoInBulk) {
  Shot shot = make_busy_shot(2);
  put_in(shot, make_small_wood(), {{0, -3, 0}});
  Random random(5);
  std::vector<Ray> rays(300);
  for (Ray& ray : rays) ray = {random.in_cube(6) + Vec3(0, 4, 0), random.in_cube(1)};
  const RaycastOptions options = {.far = 30_m, .threshold = 5_cm};
  const std::vector<std::optional<RayHit>> bulk =
      nearest_hits(shot.scene, shot.assets, rays, options, 3);
  const auto parts = [](const RayHit& hit) {
    return std::tuple(hit.distance, hit.node, hit.instance, hit.triangle, hit.plant);
  };
  std::array<int, 3> by_count{};
  for (std::size_t i = 0; i < rays.size(); ++i) {
    const std::vector<RayHit> all = cast(shot, options, rays[i]);
    ++by_count[std::min<std::size_t>(all.size(), 2)];
    EXPECT_EQ(hits_anything(shot.scene, shot.assets, rays[i], options), !all.empty());
    ASSERT_EQ(bulk[i].has_value(), !all.empty());
    EXPECT_EQ(parts(bulk[i].value_or(RayHit())), parts(all.empty() ? RayHit() : all[0]));
  }
  EXPECT_GT(std::ranges::min(by_count), 10);
  rays[200].direction = DVec3(0);
  EXPECT_ERROR(nearest_hits(shot.scene, shot.assets, rays), "no direction");
}

}  // namespace
}  // namespace spinney::test
