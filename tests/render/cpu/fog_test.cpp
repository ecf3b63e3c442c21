#include "support/shot.hpp"

namespace spinney::test {
namespace {

constexpr Color blue = {0, 0, 1};

Pixel fogged_red(double share) { return shown({1 - share, 0, share}); }

TEST(Fog, ThickensAsThreeJsDoes) {
  Shot shot;
  shot.add_wall(unlit({1, 0, 0}));
  for_each_instruction_set([&] {
    shot.scene.set_fog(Fog{blue, LinearFog{3_m, 7_m}});
    EXPECT_TRUE(is_near(shot.center(), fogged_red(0.25 * 0.25 * (3 - 0.5))));
    shot.scene.set_fog(Fog{blue, ExponentialFog{0.3}});
    EXPECT_TRUE(is_near(shot.center(), fogged_red(1 - std::exp(-1.2 * 1.2))));
  });
  shot.scene.set_fog(std::nullopt);
  EXPECT_EQ(shot.center(), fogged_red(0));
}

TEST(Fog, EndsInTheColourOfABackgroundWhateverTheToneMap) {
  Shot shot;
  const Color haze = srgb(200, 215, 235);
  shot.options = {.size = {32, 32}, .background = haze, .tone_map = ToneMap::aces, .exposure = 3};
  const Image empty = shot.picture();
  shot.scene.set_fog(Fog{haze, LinearFog{1_mm, 2_mm}});
  shot.add(make_torus(), {.emissive = {9, 0, 0}});
  EXPECT_LE(largest_difference(shot.picture(), empty), 1);
  shot.add(make_box(), unlit({1, 0, 0}, 0.5f));
  EXPECT_LE(largest_difference(shot.picture(), empty), 1);
}

TEST(Fog, CoversEachBlendedLayerAtItsOwnDistanceAndLeavesAlphaAlone) {
  Shot shot;
  shot.scene.set_fog(Fog{blue, LinearFog{2_m, 6_m}});
  shot.add_wall(unlit({1, 0, 0}, 0.5f), 0);
  EXPECT_EQ(shot.center().alpha, 128);
  shot.add_wall(unlit({0, 1, 0}, 0.5f), 3);
  shot.options.background = Color{0, 0, 0};
  EXPECT_TRUE(is_near(shot.center(), shown({0.125, 0.5, 0.125})));
}

TEST(Fog, SparesAMaterialThatOptsOutAndRefusesBadValues) {
  Shot shot;
  shot.scene.set_fog(Fog{blue, ExponentialFog{9}});
  shot.add_wall({.shading = Shading::unlit, .base_color = {1, 0, 0}, .fog = false});
  EXPECT_EQ(shot.center(), fogged_red(0));
  EXPECT_ERROR(shot.scene.set_fog(Fog{blue, LinearFog{2_m, 2_m}}), "far is 2");
  EXPECT_ERROR(shot.scene.set_fog(Fog{blue, ExponentialFog{-1}}), "density is -1");
}

}  // namespace
}  // namespace spinney::test
