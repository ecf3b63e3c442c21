#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// A box of 0.8 m at the top left of a view from above, and a small one at the bottom right.
class Ground : public testing::Test {
 protected:
  Ground() {
    for (const auto& [side, place] :
         {std::pair(0.8_m, DVec3(-0.3, 5.4, -0.3)), {0.1_m, {0.65, 5.05, 0.65}}}) {
      shot.scene.set_mesh_renderer(shot.scene.meshes(shot.add(make_box(side), {}, {place})).at(0),
                                   {.cast_shadow = true});
    }
    shot.look({0, 9, 0}, {0, 0, 0}, {Orthographic{2_m}});
  }

  Shot shot;
  Engine engine;
};

TEST_F(Ground, IsBlackAndFadesAwayFromWhatStandsOnIt) {
  add_ground(engine, shot.scene, shot.assets, {.darkness = 1});
  const Pixel beside = shot.pixel_at(0.13, 0.3);
  EXPECT_EQ(beside.red, 0);
  // A wall hides half of the sky at its foot.
  EXPECT_NEAR(beside.alpha, 110, 25);
  EXPECT_GT(beside.alpha, shot.pixel_at(0.22, 0.3).alpha);
  EXPECT_GT(shot.pixel_at(0.22, 0.3).alpha, 0);
  EXPECT_EQ(shot.pixel_at(0.6, 0.3).alpha, 0);
  EXPECT_EQ(shot.pixel_at(-0.3, -0.6).alpha, 0);
}

TEST_F(Ground, CatchesTheShareOfLightThatAShadowTakes) {
  add_ground(engine, shot.scene, shot.assets, {.darkness = 1});
  shot.add_light({.cast_shadow = true}, look_at({-1, 1, 0}, {0, 0, 0}));
  EXPECT_EQ(shot.pixel_at(0.7, 0.3).alpha, 255);
  shot.add_light({}, look_at({-1, 1, 0}, {0, 0, 0}));
  EXPECT_NEAR(shot.pixel_at(0.7, 0.3).alpha, 128, 1);
  EXPECT_EQ(shot.pixel_at(-0.3, -0.6).alpha, 0);
}

TEST_F(Ground, ChangesNeitherTheFramingNorTheSurfaces) {
  shot.options.camera = Orbit();
  const Surfaces before = shot.surfaces();
  add_ground(engine, shot.scene, shot.assets);
  EXPECT_EQ(shot.surfaces().depth, before.depth);
  EXPECT_NEAR(bounds(shot.scene, shot.assets).max.x, 0.7, 1e-6);
  EXPECT_TRUE(raycast(shot.scene, shot.assets, {{2, 9, 0}, {0, -1, 0}}).empty());
}

TEST_F(Ground, NeedsSomethingToLieUnder) {
  EXPECT_FALSE(add_ground(engine, shot.scene, shot.assets, {.layers = 2}));
  EXPECT_ERROR(add_ground(engine, shot.scene, shot.assets, {.darkness = 2}), "darkness is 2");
}

TEST(GroundShadows, StayInsideAnOrbitsPicture) {
  for (const auto& [type, place] : {std::pair(LightType::directional, DVec3(-3, 2, 1)),
                                    {LightType::directional, {0, 0.06, -1}},
                                    {LightType::point, {3, 3, 0}}}) {
    Shot shot;
    create_mesh(shot.scene, shot.assets.geometries.add(make_box()), shot.assets.materials.add({}),
                {}, {.cast_shadow = true});
    shot.add_light({.type = type, .intensity = 9, .cast_shadow = true}, look_at(place, DVec3(0)));
    Engine engine;
    add_ground(engine, shot.scene, shot.assets);
    shot.options.camera = Orbit{.fill = 0.76};
    shot.options.size = {200, 200};
    const Image picture = shot.picture();
    int edge = 0;
    for (int i = 0; i < 200; ++i) {
      edge = std::max<int>({edge, picture.at(i, 0).alpha, picture.at(i, 199).alpha,
                            picture.at(0, i).alpha, picture.at(199, i).alpha});
    }
    EXPECT_LE(edge, 4);
    EXPECT_GT(
        std::ranges::count_if(picture.pixels,
                              [](Pixel pixel) { return pixel.alpha > 150 && pixel.alpha < 255; }),
        500);
  }
}

}  // namespace
}  // namespace spinney::test
