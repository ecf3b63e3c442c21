#include "support/shot.hpp"

namespace spinney::test {
namespace {

TEST(CutOut, HasAntiAliasedEdgesAtFourSamplesAndKeepsItsArea) {
  Image disc({64, 64});
  for (int i = 0; i < 64 * 64; ++i) {
    const float inside = 24.5f - glm::distance(Vec2(i % 64, i / 64) + 0.5f, Vec2(32));
    disc.at(i % 64, i / 64) = {255, 255, 255,
                               static_cast<std::uint8_t>(255 * std::clamp(inside, 0.0f, 1.0f))};
  }
  for (const Wrap wrap : {Wrap::repeat, Wrap::mirror}) {
    for (const int side : {48, 160}) {
      Shot shot;
      Material material = unlit();
      material.alpha_mode = AlphaMode::mask;
      material.base_color_map = shot.add_map(disc, ColorSpace::srgb, {.wrap_u = wrap});
      material.base_color_map.offset = {1, 0};
      shot.add_wall(material);
      shot.options.size = {4 * side, 4 * side};
      const Image fine = shot.picture();
      shot.options.size = {side, side};
      const Image hard = shot.picture();
      shot.options.samples = 4;
      const Image smooth = shot.picture();

      const auto error_of = [&](const Image& picture) {
        double sum = 0;
        for (int i = 0; i < side * side; ++i) {
          int alpha = 0;
          for (int j = 0; j < 16; ++j) {
            alpha += fine.at(i % side * 4 + j % 4, i / side * 4 + j / 4).alpha;
          }
          const int own = picture.at(i % side, i / side).alpha;
          sum += std::abs(alpha / 16.0 - own);
        }
        return sum;
      };
      EXPECT_LT(error_of(smooth), 0.5 * error_of(hard)) << side;
      for_each_instruction_set([&] { EXPECT_EQ(shot.picture(), smooth); });
    }
  }
}

TEST(AnisotropicFiltering, KeepsStripesThatRunIntoTheDistanceAndAveragesThoseAcross) {
  const auto contrast_of = [](bool runs_away, int anisotropy) {
    Image stripes({64, 64});
    for (int i = 0; i < 64 * 64; ++i) {
      const auto level = static_cast<std::uint8_t>((runs_away ? i % 64 : i / 64) / 2 % 2 * 255);
      stripes.at(i % 64, i / 64) = {level, level, level, 255};
    }
    Shot shot;
    Material material = unlit();
    material.base_color_map = shot.add_map(stripes, ColorSpace::linear, {.anisotropy = anisotropy});
    // A pixel is one texel wide and eight high.
    material.base_color_map.scale = {1, 8};
    shot.add_wall(material);
    const Image picture = shot.picture();
    const auto [least, most] = std::ranges::minmax(picture.pixels, {}, &Pixel::green);
    return most.green - least.green;
  };
  EXPECT_LT(contrast_of(true, 1), 4);
  EXPECT_GT(contrast_of(true, 8), 240);
  EXPECT_LT(contrast_of(false, 8), 4);
  EXPECT_ERROR(contrast_of(true, 17), "anisotropy");
}

}  // namespace
}  // namespace spinney::test
