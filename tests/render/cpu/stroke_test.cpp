// Lines, points and wireframes.

#include "support/shot.hpp"

namespace spinney::test {
namespace {

int covered_pixels(const Image& picture) {
  return static_cast<int>(
      std::ranges::count_if(picture.pixels, [](Pixel pixel) { return pixel.alpha > 0; }));
}

Geometry make_line(const Vec3& from, const Vec3& to) {
  return Geometry({.positions = {from, to},
                   .colors = {{0, 0, 0, 1}, {1, 1, 1, 1}},
                   .topology = Topology::lines});
}

TEST(Lines, CoverTheirWidthInEveryColumnOrRow) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const int width = 1 + trial % 3;
    const Vec3 end(1e4f, random.between(-7e3f, 7e3f), 0);
    const Vec3 turned = trial % 2 == 0 ? end : Vec3(end.y, end.x, 0);
    Shot shot;
    shot.add(make_line(-turned, turned), {.line_width = static_cast<float>(width)});
    EXPECT_EQ(covered_pixels(shot.picture()), 64 * width) << trial;
  }
}

TEST(Lines, AreUnlitAndInterpolateInPerspectiveThroughTheNearPlane) {
  Shot shot;
  shot.options.size = {65, 64};
  shot.add(make_line({0, -1, 10}, {0, -1, -10}), {});
  shot.look({0, 0, 0}, {0, 0, -1}, {Perspective{90_deg}});
  const Image picture = shot.picture();
  const Surfaces surfaces = shot.surfaces();
  for (int y = 36; y < 64; ++y) {
    const float distance = 32 / (static_cast<float>(y) + 0.5f - 32);
    EXPECT_TRUE(is_near(picture.at(32, y), shown(Vec3(0.5f + distance / 20)))) << y;
    EXPECT_NEAR(surfaces.depth.at(32, y), distance, 1e-3 * distance);
  }
  EXPECT_EQ(triangle_count(shot.scene, shot.assets), 0u);
}

TEST(Points, AreSquaresOfTheirSizeAlsoFromOutsideThePicture) {
  const auto picture_of = [](const Vec3& place) {
    Shot shot;
    shot.add(
        Geometry({.positions = {place}, .colors = {{1, 0.5f, 0, 1}}, .topology = Topology::points}),
        {.point_size = 6});
    return shot.picture();
  };
  EXPECT_EQ(covered_pixels(picture_of({0, 0, 0})), 36);
  EXPECT_TRUE(is_near(picture_of({0, 0, 0}).at(29, 34), shown({1, 0.5f, 0})));
  EXPECT_EQ(covered_pixels(picture_of({1 + 1 / 32.0f, 0, 0})), 12);
  EXPECT_EQ(covered_pixels(picture_of({0, 0, 5})), 0);
}

TEST(Points, CoverTheSameSamplesWhetherOpaqueOrMasked) {
  Random random(2);
  GeometryData data = {.topology = Topology::points};
  for (int i = 0; i < 1500; ++i) {
    // On a grid, so that sides pass through samples and depths tie.
    data.positions.push_back(glm::round(random.in_cube(1.1f) * Vec3(512, 512, 4)) / 512.0f);
    data.colors.emplace_back(random.in_cube(0.5f) + 0.5f, 1);
  }
  for (const float size : {0.5f, 1.0f, 2.0f, 3.25f, 6.0f}) {
    const auto picture_of = [&](AlphaMode mode, int samples) {
      Shot shot;
      shot.options.size = {150, 128};
      shot.options.samples = samples;
      shot.add(Geometry(data), {.alpha_mode = mode, .point_size = size});
      return shot.picture();
    };
    for (const int samples : {1, 4}) {
      const Image opaque = picture_of(AlphaMode::opaque, samples);
      EXPECT_EQ(largest_difference(opaque, picture_of(AlphaMode::mask, samples)), 0) << size;
    }
  }
}

TEST(Points, AreFramedEvenIfThereIsOnlyOne) {
  Shot shot;
  shot.add(Geometry({.positions = {{5, 6, 7}}, .topology = Topology::points}), {.point_size = 2});
  shot.options.camera = Orbit{};
  EXPECT_EQ(shot.center(), shown(Vec3(1)));
}

TEST(Wireframe, DrawsOnlyEdgesFromBothSidesAndIsLit) {
  for (const double eye_z : {4.0, -4.0}) {
    Shot shot;
    shot.options.size = {65, 65};
    shot.add(make_plane(), {.base_color = {1, 0, 0}, .wireframe = true});
    shot.add_light({.type = LightType::ambient, .intensity = std::numbers::pi_v<float> / 2});
    shot.look({0, 0, eye_z}, {0, 0, 0}, {Orthographic{2_m}});
    const Image picture = shot.picture();
    EXPECT_TRUE(is_near(picture.at(32, 32), shown({0.5f, 0, 0})));  // The diagonal.
    EXPECT_EQ(picture.at(16, 32).alpha, 255);
    EXPECT_EQ(picture.at(24, 32).alpha, 0);
  }
}

TEST(Strokes, RefuseWidthsAndCornersThatMakeNoSense) {
  EXPECT_ERROR(Assets().materials.add({.line_width = 0}), "line_width is 0");
  EXPECT_ERROR(Assets().materials.add({.point_size = 65}), "point_size is 65");
  EXPECT_ERROR(Geometry({.positions = std::vector(3, Vec3(0)), .topology = Topology::lines}),
               "whole lines");
}

}  // namespace
}  // namespace spinney::test
