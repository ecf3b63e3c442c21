#include <thread>

#include "support/shot.hpp"

namespace spinney::test {
namespace {

bool are_identical(const Surfaces& a, const Surfaces& b) {
  return a.ids == b.ids && a.depth == b.depth;
}

TEST(SamePicture, OnOneTwoAndEightThreads) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    Shot shot = make_busy_shot(seed);
    shot.options.size = {400, 260};
    const Image picture = shot.picture(1);
    const Surfaces surfaces = shot.surfaces(1);
    for (const int threads : {2, 8}) {
      EXPECT_EQ(largest_difference(shot.picture(threads), picture), 0);
      const Surfaces again = shot.surfaces(threads);
      EXPECT_TRUE(are_identical(again, surfaces) && again.normals == surfaces.normals);
    }
  }
}

TEST(SamePicture, WithAndWithoutCulling) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    Shot shot = make_busy_shot(seed);
    shot.options.samples = seed < 6 ? 4 : 1;
    const Shot::Drawn culled = shot.draw_counting(true);
    const Shot::Drawn whole = shot.draw_counting(false);
    EXPECT_EQ(largest_difference(culled.picture, whole.picture), 0) << seed;
    EXPECT_LT(2 * culled.counters[cpu::transformed_meshlets],
              whole.counters[cpu::transformed_meshlets])
        << seed;
  }
}

TEST(SamePicture, OnEveryInstructionSet) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    Shot shot = make_busy_shot(seed);
    const Image picture = shot.picture();
    const Surfaces surfaces = shot.surfaces();
    for_each_instruction_set([&] {
      EXPECT_LE(largest_difference(shot.picture(), picture), 1) << seed;
      EXPECT_TRUE(are_identical(shot.surfaces(), surfaces)) << seed;
    });
  }
}

TEST(SamePicture, FromAnEngineThatHasDrawnOthers) {
  Shot first = make_busy_shot(0);
  Shot second = make_busy_shot(1);
  second.options.size = {90, 300};
  second.options.samples = 1;
  Engine engine;
  Image picture;
  for (Shot* shot : {&first, &second, &first}) {
    engine.render(shot->scene, shot->assets, shot->options, picture);
    EXPECT_EQ(largest_difference(picture, shot->picture()), 0);
  }
}

TEST(SamePicture, FromTwoEnginesOnTwoThreadsAtOnce) {
  std::array<Image, 2> pictures;
  {
    const std::jthread first([&] { pictures[0] = make_busy_shot(0).picture(2); });
    const std::jthread second([&] { pictures[1] = make_busy_shot(1).picture(2); });
  }
  EXPECT_EQ(largest_difference(pictures[0], make_busy_shot(0).picture()), 0);
  EXPECT_EQ(largest_difference(pictures[1], make_busy_shot(1).picture()), 0);
}

TEST(SamePicture, AtMapCoordinatesWhetherInNodesInstancesOrVertices) {
  const DVec3 far(450000, 256, -5400000);
  const Geometry box = make_box(2_m);
  const auto picture_with = [&](const DVec3& place, FunctionRef<void(Shot&)> add) {
    Shot shot;
    shot.options = {.size = {96, 96}};
    add(shot);
    shot.look(place + DVec3(3.125, 2.375, 5.0625), place);
    return shot.picture();
  };
  const Image expected = picture_with(DVec3(0), [&](Shot& shot) { shot.add(box, {}); });
  GeometryData moved{.indices = {box.indices().begin(), box.indices().end()}};
  for (const Vec3& position : box.positions()) moved.positions.push_back(position + Vec3(far));
  EXPECT_LE(largest_difference(
                picture_with(far, [&](Shot& shot) { shot.add(box, {}, {.translation = far}); }),
                expected),
            1);
  EXPECT_LE(
      largest_difference(
          picture_with(
              far, [&](Shot& shot) { shot.add(box, {}, std::vector{Affine(to_matrix({far}))}); }),
          expected),
      1);
  EXPECT_LE(largest_difference(
                picture_with(far, [&](Shot& shot) { shot.add(Geometry(moved), {}); }), expected),
            1);
}

TEST(Culling, NeverTransformsInstancesThatAreHiddenOrOutOfView) {
  Random random(1);
  Shot shot;
  shot.options.size = {256, 256};
  shot.look({0, 0, 4}, {0, 0, 0}, {Perspective{20_deg}});
  shot.add_wall(unlit());
  std::vector<Affine> matrices(30000);
  for (Affine& matrix : matrices) {
    matrix = Affine(to_matrix({random.in_cube(60) - Vec3(0, 0, 200)}));
  }
  shot.add(make_box(), unlit(), matrices);
  const cpu::Counters counters = shot.draw_counting(true).counters;
  EXPECT_EQ(counters[cpu::transformed_meshlets], 1u);
  EXPECT_LT(counters[cpu::tested_instances], matrices.size() / 20);
}

TEST(Culling, DrawsOnlyTheShadowsThatFallOnWhatShows) {
  const auto triangles_drawn = [](bool is_hidden, bool shadows) {
    Shot shot;
    shot.options.shadows = shadows;
    shot.look({0, 0, 4}, {0, 0, 0}, {Perspective{20_deg}});
    shot.add(make_sphere(), {}, {.translation = {0, 0, -8}});
    shot.scene.set_mesh_renderer(shot.scene.meshes().front(),
                                 {.cast_shadow = true, .receive_shadow = true});
    shot.add_light({.cast_shadow = true}, look_at({1, 2, 1}, DVec3(0)));
    if (is_hidden) shot.add_wall(unlit());
    return shot.draw_counting(true).counters[cpu::rasterized_triangles];
  };
  EXPECT_GT(triangles_drawn(false, true), triangles_drawn(false, false));
  EXPECT_EQ(triangles_drawn(true, true), triangles_drawn(true, false));
}

TEST(Costs, CoverWhatWasDrawnSinceTheyWereLastTaken) {
  Shot shot;
  shot.add_wall(unlit());
  Engine engine;
  const auto shading_of = [&](int pictures) {
    for (int i = 0; i < pictures; ++i) {
      static_cast<void>(engine.render(shot.scene, shot.assets, shot.options));
    }
    const std::vector<StageCost> costs = engine.take_costs();
    return *std::ranges::find(costs, std::string_view("shade"), &StageCost::name);
  };
  const StageCost one = shading_of(1);
  EXPECT_GE(one.count, shot.options.size.area());
  EXPECT_GT(one.milliseconds, 0);
  EXPECT_EQ(shading_of(3).count, 3 * one.count);
  EXPECT_EQ(shading_of(0).milliseconds, 0);
}

TEST(Shading, HappensOnceAPixelHoweverManyLayersAndSamples) {
  Shot shot;
  shot.options.samples = 4;
  const Geometry covering({.positions = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}}});
  for (int layer = 0; layer < 5; ++layer) {
    shot.add(covering, {}, {.translation = {0, 0, 0.1 * layer}});
  }
  EXPECT_EQ(shot.draw_counting(true).counters[cpu::shaded_fragments], shot.options.size.area());
}

}  // namespace
}  // namespace spinney::test
