#include "core/affine.hpp"
#include "geometry/cooked_geometry.hpp"
#include "geometry/tangents.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

GeometryData triangle() { return {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}; }

GeometryData data_of(const Geometry& geometry) {
  const auto copy = [](auto span) { return std::vector(span.begin(), span.end()); };
  return {.positions = copy(geometry.positions()),
          .normals = copy(geometry.normals()),
          .uvs = copy(geometry.uvs()),
          .indices = copy(geometry.indices())};
}

std::array<DVec3, 3> corners_of(const Geometry& geometry, std::size_t number) {
  const auto corner = [&](std::size_t i) {
    return geometry.positions()[geometry.indices()[3 * number + i]];
  };
  return {corner(0), corner(1), corner(2)};
}

/// Positive only if the faces point outward.
double volume_of(const Geometry& geometry) {
  double volume = 0;
  for (std::size_t i = 0; i < geometry.triangle_count(); ++i) {
    const auto [a, b, c] = corners_of(geometry, i);
    volume += glm::dot(a, glm::cross(b, c)) / 6;
  }
  return volume;
}

TEST(Geometry, RefusesWhatCannotBeDrawn) {
  GeometryData data = triangle();
  data.indices = {0, 1, 3};
  EXPECT_ERROR(Geometry(data), "index 3 is past the last of 3 vertices");
  data.indices = {0, 1};
  EXPECT_ERROR(Geometry(data), "whole triangles");
  data = triangle();
  data.uvs.resize(2);
  EXPECT_ERROR(Geometry(data), "2 texture coordinates for 3 vertices");
  data = triangle();
  data.positions[1].y = NAN;
  EXPECT_ERROR(Geometry(data), "vertex 1 is not finite");
}

TEST(Geometry, BoundsOnlyTheVerticesInUse) {
  GeometryData data = triangle();
  data.positions.emplace_back(100);
  data.indices = {0, 1, 2};
  EXPECT_TRUE(is_near(Geometry(data).bounds().max, {1, 1, 0}));
  EXPECT_TRUE(Geometry(GeometryData{}).bounds().empty());
}

TEST(Geometry, MakesSmoothNormalsThatIgnoreHowFacesWereCut) {
  // A cube's corner, with one of its three faces in two triangles.
  const Geometry corner({.positions = {{0, 0, 0}, {-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {-1, -1, 0}},
                         .indices = {0, 1, 4, 0, 4, 2, 0, 2, 3, 0, 3, 1}});
  EXPECT_TRUE(is_near(corner.normals()[0], glm::normalize(DVec3(1))));
}

TEST(Geometry, MendsOnlyTheNormalsThatAreBroken) {
  GeometryData data = triangle();
  data.normals = {{0, 0, 0}, {NAN, 0, 0}, {0, 5, 0}};
  const Geometry geometry(data);
  EXPECT_TRUE(is_near(geometry.normals()[0], {0, 0, 1}));
  EXPECT_TRUE(is_near(geometry.normals()[1], {0, 0, 1}));
  EXPECT_TRUE(is_near(geometry.normals()[2], {0, 1, 0}));
}

TEST(Tangents, FollowUAndAreSplitAtAMirrorSeam) {
  GeometryData data = data_of(make_plane({.width_segments = 2}));
  for (Vec2& uv : data.uvs) uv.x = 1 - std::abs(2 * uv.x - 1);
  make_tangents(data, {});
  EXPECT_EQ(data.positions.size(), 8u);
  for (std::size_t i = 0; i < data.indices.size(); ++i) {
    const float side = i < 6 ? 1 : -1;
    EXPECT_EQ(data.tangents[data.indices[i]], Vec4(side, 0, 0, side));
  }
}

TEST(Tangents, ReachEveryVertexOfAMeshOfManySlabs) {
  GeometryData data = data_of(make_plane({.width_segments = 100, .height_segments = 90}));
  make_tangents(data, {});
  EXPECT_EQ(std::ranges::count(data.tangents, Vec4(1, 0, 0, 1)), 101 * 91);
}

TEST(Tangents, AreTheSameForAMeshWithoutIndices) {
  GeometryData indexed = data_of(make_torus({.radial_segments = 5, .tubular_segments = 7}));
  GeometryData soup;
  for (const std::uint32_t index : indexed.indices) {
    soup.positions.push_back(indexed.positions[index]);
    soup.normals.push_back(indexed.normals[index]);
    soup.uvs.push_back(indexed.uvs[index]);
  }
  make_tangents(indexed, {});
  make_tangents(soup, {});
  for (std::size_t i = 0; i < indexed.indices.size(); ++i) {
    EXPECT_TRUE(is_near(Vec3(soup.tangents[i]), Vec3(indexed.tangents[indexed.indices[i]])));
    EXPECT_NEAR(glm::dot(Vec3(soup.tangents[i]), soup.normals[i]), 0, 1e-5);
  }
}

TEST(Meshlets, HoldEachTriangleOnceWithinTheirBoundsAndCones) {
  GeometryData data = data_of(make_torus({.radial_segments = 60, .tubular_segments = 100}));
  data.indices.insert(data.indices.end(), {5, 6, 7, 5, 6, 7, 9, 9, 9});  // Twins, and no area.
  data.groups = {{0, 300, 0}};
  const Geometry geometry(data);
  const CookedGeometry& cooked = CookedGeometry::of(geometry);
  std::vector<int> times_seen(geometry.triangle_count());
  for (const Meshlet& meshlet : cooked.meshlets) {
    ASSERT_LE(meshlet.vertex_count, Meshlet::max_vertices);
    ASSERT_LE(meshlet.triangle_count, Meshlet::max_triangles);
    for (std::size_t i = meshlet.first_triangle;
         i < meshlet.first_triangle + meshlet.triangle_count; ++i) {
      const std::size_t source = cooked.source_triangles[i];
      ++times_seen[source];
      ASSERT_EQ(source < 100, cooked.source_triangles[meshlet.first_triangle] < 100)
          << "it crosses a group";
      for (std::size_t corner = 0; corner < 3; ++corner) {
        const std::uint32_t vertex =
            cooked.meshlet_vertices[meshlet.first_vertex + cooked.meshlet_triangles[i][corner]];
        ASSERT_EQ(vertex, cooked.indices[3 * source + corner]);
        ASSERT_LE(glm::distance(cooked.positions[vertex], meshlet.bounds.center),
                  meshlet.bounds.radius * 1.00001f);
      }
      const auto [a, b, c] = corners_of(geometry, source);
      const DVec3 normal = glm::cross(b - a, c - a);
      if (meshlet.cone_cutoff == 1) continue;
      ASSERT_GE(glm::dot(normal, DVec3(meshlet.cone_axis)),
                glm::length(normal) * std::sqrt(1 - meshlet.cone_cutoff * meshlet.cone_cutoff));
    }
  }
  EXPECT_EQ(times_seen, std::vector<int>(times_seen.size(), 1));
}

TEST(Shapes, HaveTheCountsOfThreeJs) {
  const auto counts = [](const Geometry& shape) {
    return std::pair(shape.positions().size(), shape.indices().size());
  };
  using Counts = std::pair<std::size_t, std::size_t>;
  EXPECT_EQ(counts(make_box()), Counts(24, 36));
  EXPECT_EQ(counts(make_plane()), Counts(4, 6));
  EXPECT_EQ(counts(make_sphere()), Counts(561, 2880));
  EXPECT_EQ(counts(make_cylinder()), Counts(196, 384));
  EXPECT_EQ(counts(make_cone()), Counts(131, 192));
  EXPECT_EQ(counts(make_torus()), Counts(637, 3456));
  EXPECT_EQ(counts(make_capsule()), Counts(90, 432));
}

TEST(Shapes, HaveTheGroupsOfThreeJs) {
  using Groups = std::vector<GeometryGroup>;
  const auto groups = [](const Geometry& shape) {
    return Groups(shape.groups().begin(), shape.groups().end());
  };
  EXPECT_EQ(groups(make_cylinder()), (Groups{{0, 192, 0}, {192, 96, 1}, {288, 96, 2}}));
  EXPECT_EQ(groups(make_cone()), (Groups{{0, 96, 0}, {96, 96, 2}}));
  EXPECT_EQ(groups(make_cylinder({.open_ended = true})), (Groups{{0, 192, 0}}));
  EXPECT_TRUE(make_sphere().groups().empty());
  const Geometry box = make_box();
  ASSERT_EQ(box.groups().size(), 6u);
  for (const GeometryGroup& group : box.groups()) {
    const DVec3 axis =
        glm::dmat3(group.material % 2 == 0 ? 1 : -1)[static_cast<int>(group.material / 2)];
    EXPECT_TRUE(is_near(box.normals()[box.indices()[group.start]], axis));
  }
}

TEST(Shapes, EncloseTheirVolumesWithFacesAndNormalsOutward) {
  const std::vector<std::pair<Geometry, double>> solids = {
      {make_box({1_m, 2_m, 3_m, 2, 3, 4}), 6},
      {make_sphere({.radius = 2_m, .width_segments = 64, .height_segments = 32}), 32 * pi / 3},
      {make_cylinder({1_m, 2_m, 3_m, 64, 2}), 7 * pi},
      {make_cone({2_m, 3_m, 64, 3}), 4 * pi},
      {make_torus({2_m, 0.5_m, 48, 64}), pi * pi},
      {make_capsule({1_m, 2_m, 16, 64, 2}), 10 * pi / 3}};
  for (const auto& [shape, volume] : solids) {
    EXPECT_NEAR(volume_of(shape), volume, volume / 100);
    for (std::size_t i = 0; i < shape.triangle_count(); ++i) {
      const auto [a, b, c] = corners_of(shape, i);
      const DVec3 face = glm::cross(b - a, c - a);
      ASSERT_GE(glm::dot(face, DVec3(shape.normals()[shape.indices()[3 * i]])),
                0.98 * glm::length(face) - 1e-9)
          << volume;
    }
  }
}

TEST(Shapes, NameTheParameterThatIsWrong) {
  EXPECT_ERROR(make_box(-1_m), "make_box: width is -1 m");
  EXPECT_ERROR(make_sphere({.width_segments = 2}), "make_sphere: width_segments is 2");
  EXPECT_ERROR(make_cone({.height = meters(NAN)}), "make_cone: height");
  EXPECT_ERROR(make_plane({.width_segments = 100000, .height_segments = 100000}), "too many");
}

}  // namespace
}  // namespace spinney::test
