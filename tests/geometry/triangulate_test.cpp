#include "geometry/triangulate.hpp"

#include <numeric>

#include "core/affine.hpp"
#include "geometry/polygon_mesh.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

/// Triangles that are all wound as the polygon is, and have its area in all, cover it exactly.
testing::AssertionResult is_covered(const std::vector<glm::dvec2>& outline,
                                    const Quat& turn = {1, 0, 0, 0}) {
  std::vector<DVec3> positions;
  positions.reserve(outline.size());
  for (const glm::dvec2& point : outline) positions.push_back(glm::dquat(turn) * DVec3(point, 0));
  std::vector<std::uint32_t> polygon(outline.size());
  std::iota(polygon.begin(), polygon.end(), 0u);
  std::vector<std::uint32_t> triangles(3 * (outline.size() - 2));
  triangulate(positions, polygon, triangles);
  double sum = 0;
  for (std::size_t i = 0; i < triangles.size(); i += 3) {
    sum += glm::length(area_vector(positions, std::span(triangles).subspan(i, 3)));
  }
  const double area = glm::length(area_vector(positions, polygon));
  if (std::abs(sum - area) <= 1e-7 * area) return testing::AssertionSuccess();
  return testing::AssertionFailure() << "the triangles have an area of " << sum << ", not " << area;
}

glm::dvec2 polar(double radius, double turns) {
  return radius * glm::dvec2(std::cos(2 * pi * turns), std::sin(2 * pi * turns));
}

TEST(Triangulate, CoversAnyStarInAnyPlaneFromAnyCorner) {
  Random random(3);
  for (int round = 0; round < 300; ++round) {
    const int count = 4 + random.below(round < 100 ? 3 : 60);
    std::vector<glm::dvec2> outline;
    outline.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) {
      outline.push_back(
          polar(random.between(0.05f, 1), (i + double{random.between(0, 0.9f)}) / count));
    }
    if (round % 2 == 0) std::ranges::reverse(outline);
    ASSERT_TRUE(is_covered(outline, random.rotation())) << round;
  }
}

TEST(Triangulate, LeavesOpenTheHolesThatAnOutlineReaches) {
  std::vector<glm::dvec2> wall = {{0, 0}};
  for (int x = 1; x < 40; x += 2) {
    wall.insert(wall.end(),
                {{x, 0}, {x, 1}, {x, 2}, {x + 1, 2}, {x + 1, 1}, {x, 1}, {x, 0}, {x, 0}});
  }
  wall.insert(wall.end(), {{41, 0}, {41, 3}, {20, 3}, {0, 3}});
  for (std::size_t i = 0; i < wall.size(); ++i) {
    ASSERT_TRUE(is_covered(wall)) << i;
    std::ranges::rotate(wall, wall.begin() + 1);
  }
}

TEST(Triangulate, CoversALongSpiralAndALongComb) {
  constexpr int count = 10'000;
  std::vector<glm::dvec2> spiral(2 * count);
  std::vector<glm::dvec2> comb = {{count, -1}, {0, -1}};
  for (int i = 0; i < count; ++i) {
    spiral[static_cast<std::size_t>(i)] = polar(1.5 + i / 100.0, i / 100.0);
    spiral[static_cast<std::size_t>(2 * count - 1 - i)] = polar(1 + i / 100.0, i / 100.0);
    comb.insert(comb.end(), {{i, 0}, {i, 50}, {i + 0.5, 50}, {i + 0.5, 0}});
  }
  EXPECT_TRUE(is_covered(spiral));
  EXPECT_TRUE(is_covered(comb));
}

TEST(Triangulate, EndsOnAnOutlineThatCrossesItself) {
  Random random(4);
  PolygonMesh mesh;
  for (int i = 0; i < 2000; ++i) mesh.positions.emplace_back(random.below(20), random.below(20), 0);
  mesh.make_points();
  mesh.set_face_size(2000);
  EXPECT_EQ(to_pieces(mesh).at(0).data.indices.size(), 3 * 1998);
}

TEST(PolygonMesh, SmoothsASpheresPoleButNotAConesTipHoweverManyFacesMeet) {
  constexpr std::uint32_t count = 500;
  const auto tip_normal = [](double height) {
    PolygonMesh mesh = {.positions = {{0, 0, height}}};
    for (std::uint32_t i = 0; i < count; ++i) {
      mesh.positions.emplace_back(polar(1, static_cast<double>(i) / count), 0);
      mesh.corners.insert(mesh.corners.end(), {0, 1 + i, 1 + (i + 1) % count});
    }
    mesh.set_face_size(3);
    const GeometryData data = to_pieces(mesh).at(0).data;
    return data.normals[data.indices[0]];
  };
  EXPECT_TRUE(is_near(tip_normal(0.1), {0, 0, 1}));
  EXPECT_TRUE(is_near(tip_normal(1), glm::normalize(DVec3(1, 0, 1)), 0.01));
}

}  // namespace
}  // namespace spinney::test
