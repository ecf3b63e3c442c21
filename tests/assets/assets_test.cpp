#include "assets/cooked_texture.hpp"
#include "assets/instance_block.hpp"
#include "assets/panorama.hpp"
#include "assets/prefilter.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

TEST(Store, GivesBackWhatWasAddedAndKeepsItsAddress) {
  Assets assets;
  const MaterialId first = assets.materials.add({.name = "first"});
  const Material* address = &assets.materials.get(first);
  for (int i = 0; i < 100; ++i) assets.materials.add({});
  EXPECT_EQ(assets.materials.count(), 101u);
  EXPECT_EQ(&assets.materials.get(first), address);
  EXPECT_EQ(address->name, "first");
  EXPECT_EQ(assets.geometries.count(), 0u);
}

TEST(Store, ThrowsForAnEmptyOrForeignIdEvenIfItsIndexExists) {
  Assets mine;
  Assets other;
  mine.geometries.add(make_box());
  const GeometryId foreign = other.geometries.add(make_box());
  EXPECT_FALSE(mine.geometries.contains(foreign));
  EXPECT_ERROR(mine.geometries.get(foreign), "geometry 0 is unknown");
  EXPECT_ERROR(mine.textures.get({}), "texture id is empty");
}

TEST(Store, NamesTheFieldOfAMaterialThatIsOutOfRange) {
  Assets assets;
  EXPECT_ERROR(assets.materials.add({.roughness = 1.5f}), "roughness is 1.5");
  EXPECT_ERROR(assets.materials.add({.iridescence = 2}), "iridescence is 2");
  EXPECT_ERROR(assets.materials.add({.iridescence_ior = 0}), "iridescence_ior is 0");
  EXPECT_ERROR(assets.materials.add({.iridescence_thickness_min = -1}), "thickness_min is -1");
  EXPECT_ERROR(assets.materials.add({.iridescence_thickness_max = NAN}), "thickness_max");
  EXPECT_ERROR(assets.materials.add({.anisotropy = -1}), "anisotropy is -1");
  EXPECT_ERROR(assets.materials.add({.anisotropy_rotation = radians(NAN)}), "anisotropy_rotation");
  EXPECT_ERROR(assets.materials.add({.diffuse_transmission = 2}), "diffuse_transmission is 2");
  EXPECT_ERROR(assets.materials.add({.diffuse_transmission_color = {0, -1, 0}}),
               "diffuse_transmission_color");
  EXPECT_ERROR(assets.materials.add({.dispersion = -1}), "dispersion is -1");
  EXPECT_ERROR(assets.materials.add({.base_color = {NAN, 0, 0}}), "base_color");
  EXPECT_ERROR(assets.materials.add({.normal_map = {.uv_set = 2}}), "normal_map: uv_set is 2");
  EXPECT_EQ(assets.materials.count(), 0u);
}

TEST(Texture, GivesBackEveryLevelOfEveryChannelExactly) {
  const Image image = Random(1).image({67, 45});
  for (const ColorSpace space : {ColorSpace::srgb, ColorSpace::linear}) {
    EXPECT_EQ(Texture(image, space).to_image(), image);
  }
}

TEST(Texture, KeepsItsMeanDownToOneTexelAtOddSizes) {
  const Image image = Random(2).image({37, 11});
  double mean = 0;
  for (const Pixel pixel : image.pixels) {
    mean += srgb(pixel.red, 0, 0).red / static_cast<double>(image.pixels.size());
  }
  const Texture texture(image);
  const CookedTexture& cooked = CookedTexture::of(texture);
  ASSERT_EQ(cooked.levels.size(), 6u);
  const double root =
      (cooked.texels[cooked.levels.back().index(0, 0)] & CookedTexture::channel_mask) /
      double{CookedTexture::channel_one};
  EXPECT_NEAR(root * root, mean, 0.002);
}

TEST(Texture, RefusesAPictureThatIsNotWhatItSays) {
  EXPECT_ERROR(Texture(Image{}), "0x0");
  EXPECT_ERROR(Texture(Image{{2, 2}, std::vector<Pixel>(3)}), "holds 3 pixels");
}

TEST(Checkerboard, AlternatesFromTheTopLeft) {
  const Image board =
      make_checkerboard({.size = 6, .squares = 3, .first = {1, 0, 0}, .second = {0, 0, 1}})
          .to_image();
  EXPECT_EQ(board.at(1, 1), shown({1, 0, 0}));
  EXPECT_EQ(board.at(2, 1), shown({0, 0, 1}));
  EXPECT_EQ(board.at(2, 2), shown({1, 0, 0}));
  EXPECT_ERROR(make_checkerboard({.squares = 0}), "squares is 0");
}

TEST(Instances, KeepTheirOrderAndLieInsideEveryGroupAboveThem) {
  Random random(3);
  std::vector<Affine> matrices(1000);
  for (Affine& matrix : matrices) {
    matrix = Affine(to_matrix({random.in_cube(50), random.rotation(), random.in_cube(2)}));
  }
  const Instances instances(matrices);
  EXPECT_TRUE(std::ranges::equal(instances.matrices(), matrices));
  const InstanceBlock& block = InstanceBlock::of(instances);
  for (std::size_t place = 0; place < matrices.size(); ++place) {
    const Affine& matrix = matrices[block.tree.order()[place]];
    std::size_t index = place;
    for (const std::vector<TreeBox>& level : block.tree.levels()) {
      const TreeBox& group = level[index /= BoundsTree::fan_out];
      ASSERT_TRUE(glm::all(
          glm::lessThanEqual(glm::abs(matrix[3] - group.center), group.half_size + 1e-4f)));
      ASSERT_LE(glm::length(matrix[0]), group.stretch * 1.0001f);
    }
  }
  matrices[7][2].x = INFINITY;
  EXPECT_ERROR(Instances(matrices), "instance 7 is not finite");
}

TEST(Prefilter, TurnsASmallSunIntoTheCosineLaw) {
  constexpr Size size = {512, 256};
  Raster<Vec3> panorama{size, std::vector<Vec3>(size.area(), Vec3(0))};
  const Vec2 point(300.5f / size.width, 70.5f / size.height);
  const float solid_angle =
      2 * pi_f * pi_f / static_cast<float>(size.area()) * std::sin(point.y * pi_f);
  panorama.at(300, 70) = Vec3(pi_f / solid_angle);

  constexpr int side = 16;
  const std::vector<Vec3> map = Prefilter(panorama, size).blur(side, 1);
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const float cosine =
          glm::dot(octahedral_direction(x, y, side), panorama_direction(point.x, point.y));
      EXPECT_NEAR(map[(Size{side, side}.index(x, y))].r, std::max(cosine, 0.0f), 0.02f);
    }
  }
}

}  // namespace
}  // namespace spinney::test
