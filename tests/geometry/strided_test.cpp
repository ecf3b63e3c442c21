#include "support/testing.hpp"

namespace spinney::test {
namespace {

TEST(StridedViews, ReadInterleavedVerticesOfAnyType) {
  struct Corner {
    std::array<double, 3> position;
    std::array<std::uint8_t, 3> color;
  };
  const std::array<Corner, 3> corners = {
      {{{0, 0, 0}, {255, 0, 0}}, {{1, 0, 0}, {0, 51, 0}}, {{0, 2, 0}, {}}}};
  const std::array<float, 6> us_then_vs = {0, 1, 0, 0, 0, 0.5f};
  const std::array<std::int64_t, 3> backwards = {2, 1, 0};
  const GeometryData data =
      make_geometry({.positions = {corners[0].position.data(), 3, 3, sizeof(Corner)},
                     .uvs = {us_then_vs.data(), 3, 2, sizeof(float), 3 * sizeof(float)},
                     .colors = {corners[0].color.data(), 3, 3, sizeof(Corner)},
                     .indices = {&backwards[2], 1, 3, 0, -8}})
          .to_data();
  EXPECT_EQ(data.positions, (std::vector<Vec3>{{0, 0, 0}, {1, 0, 0}, {0, 2, 0}}));
  EXPECT_EQ(data.uvs, (std::vector<Vec2>{{0, 0}, {1, 0}, {0, 0.5f}}));
  EXPECT_EQ(data.colors, (std::vector<Vec4>{{1, 0, 0, 1}, {0, 0.2f, 0, 1}, {0, 0, 0, 1}}));
  EXPECT_EQ(data.indices, (std::vector<std::uint32_t>{0, 1, 2}));
}

TEST(StridedViews, RefuseAWrongShapeOrIndex) {
  const std::array<double, 9> numbers = {0, 1, 2, 0.5, 0, 0, -1, 0, 0};
  const StridedView positions(numbers.data(), 3, 3);
  EXPECT_ERROR(make_geometry({.positions = {numbers.data(), 4, 2}}), "positions has 2 columns");
  EXPECT_ERROR(make_geometry({.positions = positions, .indices = {numbers.data(), 3, 2}}),
               "indices has 2 columns");
  EXPECT_ERROR(make_geometry({.positions = positions, .indices = {&numbers[3], 1, 3}}),
               "0.5 in row 0");
  EXPECT_ERROR(make_geometry({.positions = positions, .indices = {&numbers[6], 1, 3}}),
               "-1 in row 0");
  EXPECT_KIND(make_geometry({.positions = {numbers.data(), SIZE_MAX, 3}}), limit);
}

}  // namespace
}  // namespace spinney::test
