#include "support/shot.hpp"

namespace spinney::test {
namespace {

constexpr Pixel black = {0, 0, 0, 255};
constexpr Pixel white = {255, 255, 255, 255};

Image one_texel(Pixel pixel) { return {{1, 1}, {pixel}}; }

/// The first view, filled with a picture.
Image show(const Image& image, TextureMap placement, Size size) {
  Shot shot;
  placement.texture = shot.add_map(image).texture;
  shot.options.size = size;
  shot.add(make_plane({meters(2.0 * size.width / size.height), 2_m}),
           {.shading = Shading::unlit, .base_color_map = placement});
  return shot.picture();
}

std::vector<int> reds(const Image& picture) {
  std::vector<int> levels;
  levels.reserve(picture.pixels.size());
  for (const Pixel pixel : picture.pixels) levels.push_back(pixel.red);
  return levels;
}

TEST(Texturing, ShowsAPictureExactlyAtItsOwnSize) {
  Image image = Random(1).image({70, 37});
  for (Pixel& pixel : image.pixels) pixel.alpha = 255;
  EXPECT_EQ(largest_difference(show(image, {}, image.size), image), 0);
}

TEST(Texturing, WrapsInEachMode) {
  const Image ramp = {{2, 1}, {black, white}};
  const auto wrapped = [&](Wrap wrap) {
    return reds(
        show(ramp, {.sampler = {.wrap_u = wrap}, .offset = {-1, 0}, .scale = {3, 1}}, {6, 1}));
  };
  EXPECT_EQ(wrapped(Wrap::repeat), (std::vector{0, 255, 0, 255, 0, 255}));
  EXPECT_EQ(wrapped(Wrap::clamp), (std::vector{0, 0, 0, 255, 255, 255}));
  EXPECT_EQ(wrapped(Wrap::mirror), (std::vector{255, 0, 0, 255, 255, 0}));
}

TEST(Texturing, MagnifiesInLinearLightOrByTheNearestTexel) {
  const Image ramp = {{2, 1}, {black, white}};
  const int quarter = shown(Vec3(0.25f)).red;
  const int three_quarters = shown(Vec3(0.75f)).red;
  EXPECT_EQ(reds(show(ramp, {.sampler = {.wrap_u = Wrap::clamp}}, {4, 1})),
            (std::vector{0, quarter, three_quarters, 255}));
  EXPECT_EQ(reds(show(ramp, {}, {4, 1})),
            (std::vector{quarter, quarter, three_quarters, three_quarters}));
  EXPECT_EQ(reds(show(ramp, {.sampler = {.magnify = Filter::nearest}}, {4, 1})),
            (std::vector{0, 0, 255, 255}));
}

TEST(Texturing, MinifiesThroughMipLevelsAsTheSamplerSays) {
  // The first pixel's centre is kept on the black texel, so only the grey level below can lighten
  // it.
  const auto minified = [](MipFilter mips, float level) {
    const float scale = std::exp2(level);
    return show({{2, 1}, {black, white}},
                {.sampler = {.mips = mips}, .offset = {0.25f - scale / 4, 0}, .scale = {scale, 1}},
                {2, 1})
        .at(0, 0);
  };
  EXPECT_TRUE(is_near(minified(MipFilter::linear, 0.4f), shown(Vec3(0.2f))));
  EXPECT_TRUE(is_near(minified(MipFilter::linear, 5), shown(Vec3(0.5f))));
  EXPECT_TRUE(is_near(minified(MipFilter::nearest, 0.4f), black));
  EXPECT_TRUE(is_near(minified(MipFilter::nearest, 0.6f), shown(Vec3(0.5f))));
  EXPECT_TRUE(is_near(minified(MipFilter::none, 2), black));
}

TEST(Texturing, RotatesCoordinatesAsKhrTextureTransformDoes) {
  const Image corner = {{2, 2}, {white, black, black, black}};
  // (u, v) becomes (v, -u), so the picture turns clockwise.
  EXPECT_EQ(reds(show(corner, {.rotation = 90_deg}, {2, 2})), (std::vector{0, 255, 0, 0}));
}

TEST(Texturing, InterpolatesInPerspectiveAcrossAClippedTriangle) {
  Shot shot;
  shot.add(Geometry({.positions = {{-900, -1, 10}, {900, -1, 10}, {0, -1, -10}},
                     .colors = {{0, 0, 0, 1}, {0, 0, 0, 1}, {1, 1, 1, 1}}}),
           unlit());
  shot.look({0, 0, 0}, {0, 0, -1}, {Perspective{90_deg}});
  const Image picture = shot.picture();
  for (int y = 36; y < 64; ++y) {
    const float distance = 32 / (static_cast<float>(y) + 0.5f - 32);
    EXPECT_TRUE(is_near(picture.at(32, y), shown(Vec3(0.5f + distance / 20)))) << y;
  }
}

TEST(Material, MultipliesFactorsByMapsAndVertexColours) {
  Shot shot;
  TextureMap map = shot.add_map({{2, 1}, {black, shown({1, 0.5f, 1})}}, ColorSpace::srgb,
                                {.magnify = Filter::nearest});
  map.uv_set = 1;
  shot.add(Geometry({.positions = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}},
                     .uvs = std::vector(3, Vec2(0.25f)),
                     .second_uvs = std::vector(3, Vec2(0.75f)),
                     .colors = std::vector(3, Vec4(1, 1, 0.25f, 1))}),
           {.shading = Shading::unlit, .base_color = {0.8f, 0.8f, 0.8f}, .base_color_map = map});
  EXPECT_TRUE(is_near(shot.center(), shown({0.8f, 0.4f, 0.2f})));
}

TEST(Material, ReadsOcclusionRoughnessAndMetalFromRedGreenAndBlue) {
  const auto lit = [](FunctionRef<Material(Shot&)> material, float environment) {
    Shot shot;
    shot.options.environment = Environment::studio();
    shot.options.exposure = environment;
    shot.add(make_sphere(), material(shot));
    return shot.picture();
  };
  const Image expected =
      lit([](Shot&) { return Material{.metallic = 0.8f, .roughness = 0.2f}; }, 0.8f);
  for (const bool shares_picture : {true, false}) {
    const auto mapped = [&](Shot& shot) {
      const TextureMap map = shot.add_map(one_texel({153, 102, 204, 255}), ColorSpace::linear);
      return Material{
          .metallic = 1,
          .roughness = 0.5f,
          .metallic_roughness_map = map,
          .occlusion_map =
              shares_picture ? map : shot.add_map(one_texel({153, 0, 0, 255}), ColorSpace::linear),
          .occlusion_strength = 0.5f};
    };
    EXPECT_LE(largest_difference(lit(mapped, 1), expected), 1);
  }
}

TEST(Material, EmitsWithoutLight) {
  Shot shot;
  shot.add_wall({.emissive = {0.1f, 0.2f, 0},
                 .emissive_strength = 4,
                 .emissive_map = shot.add_map(one_texel(shown({1, 0.5f, 1})))});
  EXPECT_TRUE(is_near(shot.center(), shown({0.4f, 0.4f, 0})));
}

TEST(Material, TiltsNormalsByItsMapOnBothSidesAndInMirrors) {
  const DVec3 tilt = glm::normalize(DVec3(0.6, 0.2, 1));
  for (const bool has_tangents : {true, false}) {
    const auto normal_with = [&](const Vec3& scale, double eye_z) {
      Shot shot;
      GeometryData data{.positions = {{-9, -9, 0}, {9, -9, 0}, {0, 9, 0}},
                        .uvs = {{0, 1}, {1, 1}, {0.5f, 0}}};
      if (has_tangents) data.tangents.assign(3, {1, 0, 0, 1});
      shot.add(Geometry(data),
               {.side = Side::both,
                .normal_map = shot.add_map(one_texel({204, 153, 255, 255}), ColorSpace::linear)},
               {.scale = scale});
      shot.look({0, 0, eye_z}, {0, 0, 0});
      return shot.surfaces().normals.at(32, 32);
    };
    EXPECT_TRUE(is_near(normal_with({1, 1, 1}, 4), tilt));
    EXPECT_TRUE(is_near(normal_with({1, 1, 1}, -4), -tilt));
    EXPECT_TRUE(is_near(normal_with({-1, 1, 1}, 4), tilt * DVec3(-1, 1, 1)));
  }
}

TEST(Material, DrawsOnlyTheSidesThatItNamesAlsoWhenMirrored) {
  for (const float mirror : {1.0f, -1.0f}) {
    for (const auto& [side, depth] :
         {std::pair(Side::front, 3.5f), {Side::back, 4.5f}, {Side::both, 3.5f}}) {
      Shot shot;
      shot.add(make_box({1_m, 1_m, 1_m, 12, 12, 12}), {.side = side}, {.scale = {mirror, 1, 1}});
      const Surfaces surfaces = shot.surfaces();
      EXPECT_EQ(surfaces.depth.at(32, 32), depth);
      EXPECT_TRUE(is_near(surfaces.normals.at(32, 32), {0, 0, 1}));
    }
  }
}

TEST(Alpha, IsIgnoredWhenOpaqueAndCutsAtTheCutoffWhenMasked) {
  const auto alpha_with = [](AlphaMode mode, std::uint8_t texel, float cutoff) {
    Shot shot;
    shot.add_wall({.opacity = 0.5f,
                   .alpha_mode = mode,
                   .alpha_cutoff = cutoff,
                   .base_color_map = shot.add_map(one_texel({0, 0, 0, texel}))});
    return int{shot.center().alpha};
  };
  EXPECT_EQ(alpha_with(AlphaMode::opaque, 0, 0.5f), 255);
  EXPECT_EQ(alpha_with(AlphaMode::mask, 102, 0.21f), 0);
  EXPECT_EQ(alpha_with(AlphaMode::mask, 102, 0.19f), 255);
  EXPECT_EQ(alpha_with(AlphaMode::mask, 255, 0.5f), 255);
  EXPECT_EQ(alpha_with(AlphaMode::blend, 102, 0.5f), 51);
}

TEST(Alpha, BlendsFarToNearInLinearLightAcrossMeshesAndInstances) {
  Shot shot;
  shot.add_wall(unlit({0, 1, 0}, 0.5f), 0);
  shot.add(make_plane(), unlit({1, 0, 0}, 0.5f),
           std::vector{Affine(to_matrix({{0, 0, 1}})), Affine(to_matrix({{0, 0, -1}})),
                       Affine(to_matrix({{0, 0, -3}}))});
  shot.add_wall(unlit({0, 0, 1}), -2);
  EXPECT_TRUE(is_near(shot.center(), shown({0.625f, 0.25f, 0.125f})));
}

TEST(Alpha, BlendsAMeshsTrianglesInTheAuthorsOrder) {
  Random random(1);
  GeometryData data;
  Vec3 expected(0);
  for (int i = 0; i < 200; ++i) {
    const Vec3 color = random.in_cube(0.5f) + 0.5f;
    const Vec3 shift = random.in_cube(0.1f);
    data.positions.insert(data.positions.end(),
                          {shift + Vec3(-1, -1, 0), shift + Vec3(1, -1, 0), shift + Vec3(0, 1, 0)});
    data.colors.insert(data.colors.end(), 3, Vec4(color, 1));
    expected = glm::mix(expected, color, 0.5f);
  }
  Shot shot;
  shot.add(Geometry(data), unlit({1, 1, 1}, 0.5f));
  EXPECT_TRUE(is_near(shot.center(), shown(expected)));
}

TEST(Alpha, IsStraightAtEdgesAndInBlends) {
  Shot shot;
  shot.options.samples = 4;
  shot.add(make_plane(), unlit(srgb(200, 100, 50)), {.translation = {1.0 / 64, 0, 0}});
  shot.add(make_plane(), unlit(srgb(10, 20, 250), 0.2f), {.translation = {0, 1.2, 0}});
  const Image picture = shot.picture();
  EXPECT_EQ(picture.at(16, 32), (Pixel{200, 100, 50, 128}));
  EXPECT_EQ(picture.at(32, 2), (Pixel{10, 20, 250, 51}));
  EXPECT_EQ(picture.at(2, 32), Pixel{});
}

TEST(Depth, TiesGoToTheLaterMeshFromEveryView) {
  Random random(1);
  for (int trial = 0; trial < 10; ++trial) {
    Shot shot;
    shot.add_wall(unlit({1, 0, 0}));
    shot.add_wall(unlit({0, 1, 0}));
    shot.look(random.in_cube(2) + Vec3(0, 0, 3), {0, 0, 0});
    EXPECT_EQ(shot.center(), shown({0, 1, 0}));
  }
}

}  // namespace
}  // namespace spinney::test
