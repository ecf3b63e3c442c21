// Meshes large enough to be cut into cells, and shared among threads.

#include <map>

#include "core/parallel.hpp"
#include "geometry/equal_positions.hpp"
#include "geometry/fans.hpp"
#include "geometry/spatial_cells.hpp"
#include "geometry/stored_geometry.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

GeometryData make_hills(std::uint32_t side) {
  GeometryData data;
  for (std::uint32_t i = 0; i < side * side; ++i) {
    const std::uint32_t row = i / side;
    const std::uint32_t column = i % side;
    data.positions.emplace_back(column, row, std::sin(0.1 * column) * std::sin(0.1 * row));
    if (column + 1 == side || row + 1 == side) continue;
    data.indices.insert(data.indices.end(), {i, i + 1, i + side, i + 1, i + side + 1, i + side});
  }
  return data;
}

/// That they pass as a file's would, and hold each primitive once.
void expect_sound_meshlets(const Geometry& geometry) {
  const CookedGeometry& cooked = CookedGeometry::of(geometry);
  StoredGeometry stored;
  stored.arrays = cooked;
  EXPECT_NO_THROW(check_stored(stored));
  std::vector<std::uint8_t> is_seen(cooked.source_triangles.size());
  for (const std::uint32_t primitive : cooked.source_triangles) is_seen.at(primitive) = 1;
  EXPECT_EQ(std::ranges::count(is_seen, 0), 0);
}

TEST(Meshlets, AreFullAndRoundOnALargeSurfaceWithAnyNumberOfThreads) {
  const auto cook = [](int threads) {
    std::optional<Geometry> geometry;
    Workers(threads).run([&] { geometry.emplace(make_hills(200)); });
    return geometry.value_or(make_box());
  };
  const Geometry geometry = cook(1);
  expect_sound_meshlets(geometry);
  const CookedGeometry& cooked = CookedGeometry::of(geometry);
  EXPECT_GT(geometry.triangle_count(), 88 * cooked.meshlets.size());
  double radii = 0;
  for (const Meshlet& meshlet : cooked.meshlets) radii += meshlet.bounds.radius;
  EXPECT_LT(radii / static_cast<double>(cooked.meshlets.size()), 7.5);
  const Geometry shared = cook(4);
  EXPECT_TRUE(
      std::ranges::equal(cooked.source_triangles, CookedGeometry::of(shared).source_triangles));
}

TEST(Meshlets, HoldTheTrianglesOfAnyTangle) {
  Random random(1);
  // From one triangle over and over, through hubs and triangles without area, to a sparse web.
  for (const int vertices : {1, 3, 40, 4000}) {
    GeometryData data = {.flat_shading = true};
    for (int i = 0; i < vertices; ++i) data.positions.push_back(random.in_cube(1));
    for (int i = 0; i < 3 * 40'000; ++i) {
      data.indices.push_back(static_cast<std::uint32_t>(i % 30 == 0 ? 0 : random.below(vertices)));
    }
    expect_sound_meshlets(Geometry(data));
  }
}

TEST(Meshlets, HoldManyPointsOrLinesWithinTheirGroups) {
  for (const Topology topology : {Topology::points, Topology::lines}) {
    const Geometry geometry(
        {.positions = make_hills(280).positions, .groups = {{0, 1000, 0}}, .topology = topology});
    expect_sound_meshlets(geometry);
    const CookedGeometry& cooked = CookedGeometry::of(geometry);
    const std::size_t grouped = 1000 / static_cast<std::size_t>(topology);
    EXPECT_EQ(std::ranges::max(cooked.source_triangles.first(grouped)), grouped - 1);
    EXPECT_LT(cooked.meshlets.size(), 280u * 280 / 60);
  }
}

TEST(SpatialSort, SplitsAtAnyPlaceAmongEqualKeysToo) {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<NumberedPoint> points(static_cast<std::size_t>(1 + trial));
    for (NumberedPoint& point : points) point.position = Vec3(0, random.below(1 + trial % 50), 0);
    const auto nth = static_cast<std::size_t>(random.below(1 + trial));
    split_spatially(points, nth);
    for (std::size_t i = 0; i < points.size(); ++i) {
      const float beyond = points[i].position.y - points[nth].position.y;
      ASSERT_GE(i < nth ? -beyond : beyond, 0) << trial;
    }
  }
}

TEST(SpatialCells, StaySmallWhereAllItemsAreInOnePlace) {
  std::vector<std::uint32_t> numbers(50'000);
  const auto locate = [](std::span<NumberedPoint> points) {
    for (NumberedPoint& point : points) point.position = Vec3(1);
  };
  std::size_t total = 0;
  for (const std::span<std::uint32_t> cell : sort_into_cells(numbers, 7, locate)) {
    EXPECT_LE(cell.size(), max_cell_size);
    total += cell.size();
  }
  EXPECT_EQ(total, numbers.size());
  EXPECT_EQ(std::ranges::min(numbers), 7u);
  EXPECT_EQ(std::ranges::max(numbers), 50'006u);
}

TEST(EqualPositions, AreKnownByTheFirstOfThem) {
  Random random(3);
  std::vector<DVec3> positions;
  std::vector<std::uint32_t> expected;
  std::map<int, std::uint32_t> firsts;
  for (std::uint32_t i = 0; i < 50'000; ++i) {
    const int place = random.below(30'000);
    positions.emplace_back(place, 1, -place);
    expected.push_back(firsts.try_emplace(place, i).first->second);
  }
  EXPECT_TRUE(std::ranges::equal(first_equals(positions), expected));
}

TEST(Fans, HoldTheCornersOfPolygonsInOrderHoweverTheyAreNumbered) {
  Random random(4);
  for (const int spread : {100, 50'000}) {
    PolygonMesh mesh;
    for (int i = 0; i < 50'000; ++i) mesh.positions.emplace_back(i, 0, 0);
    std::vector<std::vector<std::uint32_t>> expected(mesh.positions.size());
    for (int face = 0; face < 50'000; ++face) {
      const int size = random.below(6);
      for (int i = 0; i < size; ++i) {
        const auto place = static_cast<std::uint32_t>((face + random.below(spread)) % 50'000);
        if (size >= 3) expected[place].push_back(static_cast<std::uint32_t>(mesh.corners.size()));
        mesh.corners.push_back(place);
      }
      mesh.end_face();
    }
    const Fans fans(mesh);
    for (std::size_t place = 0; place < expected.size(); ++place) {
      ASSERT_TRUE(std::ranges::equal(fans[place], expected[place])) << place;
    }
  }
}

TEST(PolygonMesh, GivesALargeSurfaceTheNormalsOfAGeometryAndACloudItsOrder) {
  GeometryData hills = make_hills(150);
  PolygonMesh mesh = {.positions = {hills.positions.begin(), hills.positions.end()},
                      .corners = hills.indices};
  mesh.set_face_size(3);
  const GeometryData surface = to_pieces(mesh).at(0).data;
  ASSERT_TRUE(surface.positions == hills.positions && surface.indices == hills.indices);
  const Geometry geometry(std::move(hills));
  for (std::size_t i = 0; i < surface.normals.size(); ++i) {
    ASSERT_LT(glm::distance(surface.normals[i], geometry.normals()[i]), 1e-5f) << i;
  }
  mesh.make_points();
  const GeometryData cloud = to_pieces(mesh).at(0).data;
  EXPECT_TRUE(cloud.positions == surface.positions && cloud.indices == mesh.corners);
}

}  // namespace
}  // namespace spinney::test
