#include "assets/mip_levels.hpp"

#include "support/testing.hpp"

namespace spinney::test {
namespace {

constexpr std::array<Size, 7> sizes = {
    {{1, 1}, {270, 6}, {64, 96}, {40, 2}, {33, 17}, {16, 5}, {1, 50}}};

/// Red, green and blue, in linear light if they are colours, and alpha.
glm::dvec4 value_at(const CookedTexture& texture, std::size_t index) {
  const std::uint32_t texel = texture.texels[index];
  const DVec3 value(channel_of(texel, 0), channel_of(texel, 1), channel_of(texel, 2));
  return {texture.space == ColorSpace::srgb ? value * value : value, texture.alphas[index]};
}

/// Over the area of the level above that one texel covers.
glm::dvec4 mean_under(const CookedTexture& texture, std::size_t number, glm::dvec2 texel) {
  const MipLevel& above = texture.levels[number - 1];
  const MipLevel& level = texture.levels[number];
  const glm::dvec2 span =
      glm::dvec2(above.width, above.height) / glm::dvec2(level.width, level.height);
  const glm::dvec2 from = texel * span;
  const glm::dvec2 to = from + span;
  glm::dvec4 sum(0);
  for (auto y = static_cast<int>(from.y); y < above.height && y < to.y; ++y) {
    for (auto x = static_cast<int>(from.x); x < above.width && x < to.x; ++x) {
      const glm::dvec2 shared =
          glm::min(glm::dvec2(x + 1, y + 1), to) - glm::max(glm::dvec2(x, y), from);
      sum += value_at(texture, above.index(x, y)) * shared.x * shared.y;
    }
  }
  return sum / (span.x * span.y);
}

template <class Visit>
void for_each_texel(const CookedTexture& texture, const Visit& visit) {
  for (std::size_t number = 0; number < texture.levels.size(); ++number) {
    for (int y = 0; y < texture.levels[number].height; ++y) {
      for (int x = 0; x < texture.levels[number].width; ++x) visit(number, x, y);
    }
  }
}

TEST(MipLevels, AreTheMeansOfTheAreasAbove) {
  for (const ColorSpace space : {ColorSpace::srgb, ColorSpace::linear}) {
    const auto stored = [space](const glm::dvec4& value) {
      return space == ColorSpace::srgb ? glm::dvec4(glm::sqrt(DVec3(value)), value.w) : value;
    };
    for (const Size size : sizes) {
      const Texture texture(Random(1).image(size), space);
      const CookedTexture& cooked = CookedTexture::of(texture);
      double worst = 0;
      for_each_texel(cooked, [&](std::size_t number, int x, int y) {
        if (number == 0) return;
        const glm::dvec4 gap =
            glm::abs(stored(value_at(cooked, cooked.levels[number].index(x, y))) -
                     stored(mean_under(cooked, number, {x, y})));
        worst = std::max({worst, gap.x, gap.y, gap.z, gap.w});
      });
      EXPECT_LE(worst, 0.501) << size.width << " x " << size.height;
    }
  }
}

TEST(MipLevels, KeepAlphaIfAnyOnePixelHasIt) {
  for (const ColorSpace space : {ColorSpace::srgb, ColorSpace::linear}) {
    Image image = Random(3).image({270, 3});
    for (Pixel& pixel : image.pixels) pixel.alpha = 255;
    EXPECT_TRUE(CookedTexture::of(Texture(image, space)).alphas.empty());
    for (const int x : {0, 127, 128, 269}) {
      image.at(x, 2).alpha = 254;
      EXPECT_TRUE(Texture(image, space).to_image() == image) << x;
      image.at(x, 2).alpha = 255;
    }
  }
}

TEST(MipLevels, HaveEachTexelsNeighboursAtFixedSteps) {
  for (const Size size : sizes) {
    const Texture texture(Random(2).image(size));
    const CookedTexture& cooked = CookedTexture::of(texture);
    for_each_texel(cooked, [&](std::size_t number, int x, int y) {
      const MipLevel& level = cooked.levels[number];
      for (const auto& [right, down] : {std::pair(1, 0), {0, 1}, {1, 1}}) {
        ASSERT_EQ(
            value_at(cooked,
                     level.index(x, y) + static_cast<std::size_t>(right + down * MipLevel::pitch)),
            value_at(cooked, level.index((x + right) % level.width, (y + down) % level.height)));
      }
    });
  }
}

}  // namespace
}  // namespace spinney::test
