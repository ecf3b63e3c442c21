#include "spinney/physics/drop.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "physics/sample_solids.hpp"
#include "support/fields.hpp"

namespace spinney::test {
namespace {

/// Of the vertices of the node's own mesh.
double lowest_of(const Shot& shot, Entity entity, const DVec3& up = {0, 1, 0}) {
  const GeometryId id = shot.scene.mesh(shot.scene.meshes(entity)[0]).geometry;
  const DAffine matrix = shot.scene.world_matrix(entity);
  double lowest = 1e30;
  for (const Vec3& position : shot.assets.geometries.get(id).positions()) {
    lowest = std::min(lowest, glm::dot(matrix * glm::dvec4(position, 1), up));
  }
  return lowest;
}

double height_of(const Shot& shot, Entity entity) { return shot.scene.world_matrix(entity)[3].y; }

DropResult drop_in(Shot& shot, const std::vector<Entity>& objects,
                   const DropOptions& options = {}) {
  return drop(shot.scene, shot.assets, objects, options);
}

std::vector<Transform> heap_of(const Geometry& geometry, std::uint64_t seed,
                               ShapeCache* shapes = nullptr) {
  Shot shot;
  std::vector<Entity> objects;
  objects.reserve(4);
  for (int i = 0; i < 4; ++i) objects.push_back(shot.add(geometry, {}, {.scale = Vec3(0.05f)}));
  drop_in(shot, objects, {.seed = seed, .spread = 5_cm, .max_time = 0.6_s, .shapes = shapes});
  std::vector<Transform> heap;
  heap.reserve(objects.size());
  for (const Entity object : objects) heap.push_back(shot.scene.transform(object));
  return heap;
}

Geometry make_corner() { return geometry_of_faces(cube_faces({{}, {{1, 0, 0}}, {{0, 1, 0}}})); }

TEST(Drop, RestsCubesOfAnySizeOnAFace) {
  for (const double side : {0.01, 0.3, 5.0}) {
    for (const BodyShape shape : {BodyShape::box, BodyShape::convex_hull, BodyShape::compound}) {
      Shot shot;
      const Entity cube = shot.add(make_box(meters(side)), {});
      EXPECT_TRUE(drop_in(shot, {cube}, {.floor = 2_m, .shape = shape}).has_settled) << side;
      EXPECT_NEAR(height_of(shot, cube), 2 + side / 2, std::min(0.001, side / 100)) << side;
    }
  }
}

TEST(Drop, RestsThingsOnEachOtherAndOnAnObstacleThatStays) {
  Shot shot;
  const Entity table = shot.add(make_box(), {}, {{0, 0.25, 0}});
  const Entity book = shot.add(make_box({30_cm, 2_cm, 20_cm}), {}, {{0, 0.8, 0}});
  const Entity die = shot.add(make_box(1_cm), {}, {{0.05, 0.9, 0}});
  EXPECT_TRUE(drop_in(shot, {book, die}, {.scatters = false}).has_settled);
  EXPECT_NEAR(lowest_of(shot, book), 0.75, 0.001);
  EXPECT_NEAR(lowest_of(shot, die), 0.77, 0.001);
  EXPECT_EQ(shot.scene.transform(table), (Transform{{0, 0.25, 0}}));

  // They start above what `center` is inside of, and pass through what is hidden.
  drop_in(shot, {die, book}, {.spread = 20_cm, .max_time = 0_s});
  EXPECT_GT(lowest_of(shot, die), 0.75);
  shot.scene.set_visible(table, false);
  drop_in(shot, {die, book}, {.scatters = false});
  EXPECT_NEAR(std::min(lowest_of(shot, die), lowest_of(shot, book)), 0, 0.001);
}

TEST(Drop, KeepsABallInABowlButOnTopOfItsHull) {
  for (const BodyShape shape : {BodyShape::compound, BodyShape::convex_hull}) {
    Shot shot;
    const Entity bowl = shot.add(make_bowl(10_cm), {}, {{0, 0.101, 0}});
    const Entity ball = shot.add(make_sphere(2_cm), {}, {{0, 0.13, 0}});
    drop_in(shot, {bowl, ball}, {.scatters = false, .shape = shape, .max_time = 0.5_s});
    EXPECT_NEAR(height_of(shot, ball), shape == BodyShape::compound ? 0.02 : 0.12, 0.003);
  }
}

TEST(Drop, PutsADieOnTheBottomOfACupWithThickWalls) {
  const std::array<glm::dvec2, 6> outline = {{{0, 0}, {4, 0}, {4, 9}, {3.5, 9}, {3.5, 1}, {0, 1}}};
  const auto at = [&](std::size_t ring, int step) {
    const DVec3 outward = direction_at(degrees(step % 12 * 30), 0_deg);
    return (outward * outline[ring].x + DVec3(0, outline[ring].y, 0)) / 100.0;
  };
  std::vector<physics::Face> faces;
  for (std::size_t ring = 0; ring + 1 < outline.size(); ++ring) {
    for (int step = 0; step < 12; ++step) {
      faces.push_back({at(ring, step), at(ring, step + 1), at(ring + 1, step + 1)});
      faces.push_back({at(ring, step), at(ring + 1, step + 1), at(ring + 1, step)});
    }
  }
  Shot shot;
  const Entity cup = shot.add(geometry_of_faces(faces), {}, {{0, 0.002, 0}});
  const Entity die = shot.add(make_box(2_cm), {}, {{0.01, 0.12, 0}});
  EXPECT_TRUE(drop_in(shot, {cup, die}, {.scatters = false}).has_settled);
  EXPECT_NEAR(lowest_of(shot, die), 0.01, 0.001);
}

TEST(Drop, TakesASkinAsItIsPosedAndKeepsOneShapeForIt) {
  GeometryData data = make_box(10_cm).to_data();
  data.influences.assign(data.positions.size(), {.weights = {1, 0, 0, 0}});
  Shot shot;
  const Entity figure = shot.add(Geometry(std::move(data)), {});
  const Entity joint = shot.scene.create("", {{0, -0.2, 0}}, figure);
  shot.scene.set_skeletal(figure, {.joints = {joint}, .inverse_binds = {Affine(1)}});
  ShapeCache shapes;
  for (const std::uint64_t seed : {1u, 2u}) {
    EXPECT_TRUE(drop_in(shot, {figure}, {.seed = seed, .shapes = &shapes}).has_settled);
    EXPECT_NEAR(height_of(shot, joint), 0.05, 0.001);
  }
  EXPECT_EQ(shapes.size(), 1);
}

TEST(Drop, LandsACardOnASurfaceThoughNeitherHasAnyThickness) {
  Shot shot;
  shot.add(make_plane({4_m, 4_m}), {}, {.rotation = rotation_about({1, 0, 0}, -90_deg)});
  const Entity sheet = shot.add(make_plane({8_cm, 5_cm}), {});
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    EXPECT_TRUE(
        drop_in(shot, {sheet}, {.seed = seed, .floor = {}, .center = {0, 0.3, 0}}).has_settled);
    EXPECT_NEAR(lowest_of(shot, sheet), 0, 0.001);
  }
}

TEST(Drop, StandsAStoolOfInstancesAstrideAnObstacle) {
  Shot shot;
  shot.add(make_box(20_cm), {}, {{0, 0.1, 0}});
  std::vector<Affine> boards = {
      to_matrix({.translation = {0, 0.42, 0}, .scale = {0.5, 0.04, 0.5}})};
  for (const double x : {-0.2, 0.2}) {
    for (const double z : {-0.2, 0.2}) {
      boards.emplace_back(to_matrix({.translation = {x, 0.2, z}, .scale = {0.04, 0.4, 0.04}}));
    }
  }
  const Entity stool = shot.add(make_box(), {}, boards);
  shot.scene.set_translation(stool, {0, 0.1, 0});
  EXPECT_TRUE(drop_in(shot, {stool}, {.scatters = false}).has_settled);
  EXPECT_NEAR(height_of(shot, stool), 0, 0.001);
}

TEST(Drop, LaysAFelledTreeWithItsFootOnTheGround) {
  for (const Species species : {Species::conifer, Species::broadleaf}) {
    Shot shot;
    const Model model = make_plant_type({.species = species, .height = 10_m}).levels[1].model;
    const Entity tree = instantiate(shot.scene, shot.assets, model).root;
    shot.scene.set_transform(tree, {{0, 4, 0}, rotation_about({0, 0, 1}, 80_deg)});
    drop_in(shot, {tree}, {.scatters = false});
    EXPECT_LT(height_of(shot, tree), 0.6);
    EXPECT_LT(shot.scene.world_matrix(tree)[1].y, 0.6);
  }
}

TEST(Drop, TakesAnyUpAndKeepsScalesUnderAMirroredParent) {
  Shot shot;
  const Entity parent =
      shot.scene.create("", {{3, 1, 2}, rotation_about({1, 2, 3}, 70_deg), {2, -2, 2}});
  const Vec3 scale(0.03f, 0.02f, -0.05f);
  const Entity object = shot.add(make_corner(), {}, {.scale = scale});
  shot.scene.set_parent(object, parent);
  EXPECT_TRUE(
      drop_in(shot, {object}, {.up = {0, 0, 3}, .floor = -1_m, .center = {7, 8, -1}}).has_settled);
  EXPECT_NEAR(lowest_of(shot, object, {0, 0, 1}), -1, 0.001);
  EXPECT_TRUE(is_near(shot.scene.world_matrix(object)[3], {7, 8, -1}, 0.5));
  EXPECT_EQ(shot.scene.transform(object).scale, scale);
}

TEST(Drop, LandsOnTheGroundOfAFieldAndSaysWhenThereIsNothingToLandOn) {
  Shot shot;
  const Entity cube = shot.add(make_box(10_cm), {});
  EXPECT_FALSE(drop_in(shot, {cube}, {.floor = {}}).has_settled);
  Field field({.region_size = 32});
  set_ground(field, {-8, -8}, 17, [](int, int) { return 2; });
  put_in(shot, std::move(field));
  EXPECT_TRUE(drop_in(shot, {cube}, {.floor = {}}).has_settled);
  EXPECT_NEAR(height_of(shot, cube), 2.05, 0.001);
}

TEST(Drop, GivesTheSameBytesForASeedOnAnyThreadAndWithAnyCache) {
  const Geometry corner = make_corner();
  const std::vector<Transform> expected = heap_of(corner, 5);
  EXPECT_NE(heap_of(corner, 6), expected);
  ShapeCache shapes;
  {
    const auto check = [&] { EXPECT_EQ(heap_of(corner, 5, &shapes), expected); };
    const std::array threads = {std::jthread(check), std::jthread(check), std::jthread(check)};
  }
  EXPECT_EQ(heap_of(corner, 5, &shapes), expected);
  EXPECT_EQ(shapes.size(), 1);
}

TEST(Drop, GivesTheSameBytesInAForkedChild) {
  const Geometry corner = make_corner();
  const std::vector<Transform> expected = heap_of(corner, 5);
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) _exit(heap_of(corner, 5) == expected ? 0 : 1);
  int status = -1;
  waitpid(child, &status, 0);
  EXPECT_EQ(status, 0);
}

TEST(ShapeCache, ServesEveryPoseAndEvenScaleAndStaysBounded) {
  Shot shot;
  ShapeCache shapes;
  const Entity cube = shot.add(make_box(), {});
  const auto drop_scaled = [&](const Vec3& scale) {
    shot.scene.set_transform(cube, {DVec3(scale), rotation_about(scale, degrees(scale.x)), scale});
    drop_in(shot, {cube}, {.shape = BodyShape::box, .max_time = 0_s, .shapes = &shapes});
  };
  for (const float scale : {0.3f, 1.0f, 7.0f}) drop_scaled(Vec3(scale));
  EXPECT_EQ(shapes.size(), 1);
  for (int i = 0; i < 260; ++i) drop_scaled(Vec3(2 + i, 1, 1));
  EXPECT_EQ(shapes.size(), ShapeCache::max_size);
}

TEST(Drop, RefusesMisuseAndChangesNothingWhenItThrows) {
  Shot shot;
  const Entity group = shot.scene.create("group", {.scale = {1, 2, 1}});
  const Entity cube = shot.add(make_box(), {});
  EXPECT_ERROR(drop_in(shot, {cube, cube}), "is given twice");
  EXPECT_ERROR(drop_in(shot, {group}), R"(("group"): it has no triangles)");
  EXPECT_ERROR(drop_in(shot, {Entity()}), "drop");
  EXPECT_ERROR(drop_in(shot, {cube}, {.up = DVec3(0)}), "`up`");
  EXPECT_ERROR(drop_in(shot, {cube}, {.spread = -1_m}), "`spread` is -1 m");
  EXPECT_ERROR(drop_in(shot, {cube}, {.friction = 11}), "`friction` is 11");
  EXPECT_ERROR(drop_in(shot, {cube}, {.max_time = -1_s}), "`max_time` is -1 s");
  Progress progress;
  progress.cancel();
  EXPECT_EQ(kind_thrown_by([&] { drop_in(shot, {cube}, {.progress = &progress}); }),
            ErrorKind::cancelled);
  shot.scene.set_parent(cube, group);
  EXPECT_ERROR(drop_in(shot, {cube, group}), "is inside");
  EXPECT_ERROR(drop_in(shot, {cube}), "scaled unevenly");
  EXPECT_EQ(shot.scene.transform(cube), Transform());
  EXPECT_TRUE(drop_in(shot, {}).has_settled);
}

}  // namespace
}  // namespace spinney::test
