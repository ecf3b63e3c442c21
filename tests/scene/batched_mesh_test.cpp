#include <map>

#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// An empty batch in a shot, with a square and a triangle to draw.
class Batch : public testing::Test {
 protected:
  void wear(const Material& material) {
    shot.scene.set_mesh(mesh, {.material = shot.assets.materials.add(material), .node = node});
  }

  std::uint32_t add(GeometryId geometry, const DVec3& place, const Color& color = {1, 1, 1}) {
    const std::uint32_t index = batch.add_instance(geometry);
    batch.set_matrix(index, Transform{place});
    batch.set_color(index, color);
    return index;
  }

  /// Indexed, unless it has no indices.
  GeometryId sized(std::size_t vertices, std::size_t indices) {
    return shot.assets.geometries.add(Geometry(
        {.positions = std::vector(vertices, Vec3(0)), .indices = std::vector(indices, 0u)}));
  }

  Shot shot;
  Entity node = shot.scene.create("batch");
  MeshId mesh = shot.scene.add_batch(shot.assets.materials.add(unlit()), node);
  BatchedMesh& batch = *shot.scene.batch(mesh);
  GeometryId square = shot.assets.geometries.add(make_plane({0.4_m, 0.4_m}));
  GeometryId triangle = shot.assets.geometries.add(
      Geometry({.positions = {{-0.2, -0.2, 0}, {0.2, -0.2, 0}, {0, 0.2, 0}}}));
};

TEST_F(Batch, ReusesTheLowestFreeIndexAsGoodAsNew) {
  for (int i = 0; i < 5; ++i) batch.set_visible(add(square, {1, 2, 3}, {1, 0, 0}), false);
  for (const std::size_t index : {3u, 1u, 4u}) batch.delete_instance(index);
  EXPECT_EQ(std::pair(batch.count(), batch.instance_count()), std::pair(5ul, 2ul));
  for (const std::uint32_t index : {1u, 3u, 4u, 5u}) EXPECT_EQ(batch.add_instance(triangle), index);
  EXPECT_EQ(std::tuple(batch.geometry(1), batch.matrix(1), batch.color(1), batch.is_drawn(1)),
            std::tuple(triangle, Affine(1), Color{1, 1, 1}, true));
}

TEST_F(Batch, ThrowsForADeletedIndex) {
  batch.delete_instance(batch.add_instance(square));
  EXPECT_FALSE(batch.is_drawn(0) || batch.contains(0) || batch.is_drawn(1));
  EXPECT_ERROR(batch.delete_instance(0), "instance 0 is deleted");
  EXPECT_ERROR(batch.matrix(0), "is deleted");
  EXPECT_ERROR(batch.set_matrix(0, Affine(1)), "is deleted");
  EXPECT_ERROR(batch.color(0), "is deleted");
  EXPECT_ERROR(batch.set_color(0, {}), "is deleted");
  EXPECT_ERROR(batch.geometry(0), "is deleted");
  EXPECT_ERROR(batch.set_geometry(0, square), "is deleted");
  EXPECT_ERROR(batch.set_visible(0, true), "is deleted");
  EXPECT_ERROR(batch.is_visible(1), "past the last of 1");
  EXPECT_ERROR(batch.set_matrix(batch.add_instance(square), glm::mat4(2)), "not affine");
}

TEST_F(Batch, HiddenInstancesCountOnlyInTheBoundsAndDeletedOnesNowhere) {
  add(square, {-0.5, 0, 0}, {1, 0, 0});
  add(triangle, {0.5, 0, 0}, {0, 1, 0});
  EXPECT_EQ(shot.pixel_at(-0.5, 0), shown({1, 0, 0}));
  EXPECT_EQ(shot.pixel_at(0.5, 0), shown({0, 1, 0}));
  EXPECT_EQ(shot.hits_at(0.5, 0).at(0).instance, 1u);
  EXPECT_EQ(shot.surfaces().ids.at(48, 32), 2u);

  batch.set_visible(1, false);
  EXPECT_EQ(shot.pixel_at(0.5, 0).alpha, 0);
  EXPECT_TRUE(shot.hits_at(0.5, 0).empty());
  EXPECT_EQ(triangle_count(shot.scene, shot.assets), 2u);
  EXPECT_NEAR(bounds(shot.scene, shot.assets).max.x, 0.7, 1e-6);
  batch.delete_instance(1);
  EXPECT_NEAR(bounds(shot.scene, shot.assets).max.x, -0.3, 1e-6);
}

TEST_F(Batch, DrawsAsPlainMeshesWouldAfterAnyEdits) {
  Random random(3);
  for (int edit = 1; edit <= 600; ++edit) {
    const auto index = static_cast<std::size_t>(random.below(80));
    const GeometryId geometry = random.below(2) == 0 ? square : triangle;
    switch (batch.contains(index) ? random.below(5) : 0) {
      case 0: add(geometry, random.in_cube(1.3f), random.color()); break;
      case 1: batch.delete_instance(index); break;
      case 2: batch.set_visible(index, !batch.is_visible(index)); break;
      case 3: batch.set_geometry(index, geometry); break;
      default: batch.set_matrix(index, Transform{random.in_cube(1.3f)});
    }
    if (edit % 40 != 0) continue;
    Shot plain;
    for (std::size_t i = 0; i < batch.count(); ++i) {
      if (!batch.is_drawn(i)) continue;
      plain.add(shot.assets.geometries.get(batch.geometry(i)), unlit(batch.color(i)),
                std::vector{batch.matrix(i)});
    }
    ASSERT_EQ(largest_difference(shot.picture(), plain.picture()), 0) << edit;
  }
}

TEST_F(Batch, NamesItsMeshForAnUnknownGeometryAndWearsNoList) {
  batch.add_instance(Assets().geometries.add(make_box()));
  EXPECT_ERROR(shot.picture(), "mesh 0 on node \"batch\": its geometry is not in these assets");
  EXPECT_ERROR(shot.scene.set_materials(mesh, {MaterialId()}), "is a batch");
}

TEST_F(Batch, LimitsItsInstancesAndShrinksPastTrailingDeletedOnes) {
  batch.set_limits({.instances = 4});
  for (int i = 0; i < 4; ++i) batch.add_instance(square);
  EXPECT_ERROR(batch.add_instance(square), "limit of 4");
  for (const std::size_t index : {0u, 2u, 3u}) batch.delete_instance(index);
  EXPECT_ERROR(batch.set_limits({.instances = 1}), "instance 1 is in use");
  batch.set_limits({.instances = 2});
  EXPECT_EQ(batch.count(), 2u);
  EXPECT_EQ(batch.add_instance(square), 0u);
  EXPECT_ERROR(batch.add_instance(square), "limit of 2");
}

TEST_F(Batch, KeepsRangesAsThreeJsDoes) {
  using Run = GeometryRange::Run;
  batch.set_limits({.vertices = 30, .indices = 40});
  const std::array geometries = {sized(4, 6), sized(5, 9), sized(3, 3)};
  batch.add_geometry(shot.assets, geometries[0], {.vertices = 10});
  const GeometryRange second = batch.add_geometry(shot.assets, geometries[1], {.indices = 12});
  EXPECT_EQ(std::tuple(second.slot, second.vertices, second.indices),
            std::tuple(1ul, Run{10, 5, 5}, Run{6, 9, 12}));
  batch.add_instance(geometries[1]);
  batch.set_visible(batch.add_instance(geometries[0]), false);
  batch.add_instance(geometries[0]);

  batch.delete_geometry(geometries[0]);
  EXPECT_EQ(batch.instance_count(), 1u);
  EXPECT_FALSE(batch.geometry_range(geometries[0]));
  EXPECT_EQ(batch.unused_vertex_count(), 15u);
  EXPECT_EQ(batch.add_geometry(shot.assets, geometries[2]).slot, 0u);
  EXPECT_ERROR(batch.set_limits({.vertices = 17}), "in use up to 18");
  batch.optimize();
  EXPECT_EQ(batch.geometry_ranges().at(0).vertices, (Run{5, 3, 3}));
  EXPECT_EQ(std::pair(batch.unused_vertex_count(), batch.unused_index_count()),
            std::pair(std::optional(22ul), std::optional(25ul)));

  EXPECT_ERROR(batch.replace_geometry(shot.assets, geometries[1], sized(6, 3)),
               "6 vertices do not fit a reservation of 5");
  batch.replace_geometry(shot.assets, geometries[1], geometries[0]);
  EXPECT_EQ(batch.geometry(0), geometries[0]);
  EXPECT_EQ(batch.geometry_ranges().at(1).indices, (Run{0, 6, 12}));
}

TEST_F(Batch, RefusesWhatDoesNotFitAndRegainsAllRoomWhenEmptied) {
  EXPECT_FALSE(batch.unused_vertex_count());
  const GeometryId first = sized(6, 6);
  batch.add_geometry(shot.assets, first);
  EXPECT_ERROR(batch.add_geometry(shot.assets, square, {.vertices = SIZE_MAX}), "do not fit");
  batch.set_limits({.vertices = 10, .indices = 10});
  EXPECT_ERROR(batch.add_geometry(shot.assets, sized(5, 3)),
               "5 vertices do not fit the 4 that are unused");
  EXPECT_ERROR(batch.add_geometry(shot.assets, sized(3, 6)), "6 indices do not fit");
  EXPECT_ERROR(batch.add_geometry(shot.assets, sized(3, 3), {.vertices = 2}), "reservation of 2");
  EXPECT_ERROR(batch.add_geometry(shot.assets, triangle), "not indexed, unlike the others");
  EXPECT_ERROR(batch.add_geometry(shot.assets, first), "has a range already");
  EXPECT_EQ(batch.unused_vertex_count(), 4u);

  batch.delete_geometry(first);
  EXPECT_EQ(batch.unused_vertex_count(), 10u);
  EXPECT_EQ(batch.add_geometry(shot.assets, triangle).vertices.start, 0u);
}

TEST_F(Batch, WithoutCullingEachInstanceIsCulledOnlyWhenAllAreOutOfView) {
  wear(unlit({1, 1, 1}, 0.5f));
  add(square, {-9, 0, 0});
  add(square, {9, 0, 0});
  add(triangle, {0, 0, 0});
  EXPECT_EQ(shot.placement_count(), 1u);
  batch.per_object_frustum_culled = false;
  EXPECT_EQ(shot.placement_count(), 3u);
  batch.set_matrix(2, Transform{{0, 9, 0}});
  EXPECT_EQ(shot.placement_count(), 0u);
  shot.scene.set_mesh_renderer(mesh, {.frustum_culled = false});
  EXPECT_EQ(shot.placement_count(), 3u);
}

TEST_F(Batch, WithACustomSortDrawsAsOneObjectInThatOrder) {
  wear(unlit({1, 1, 1}, 0.5f));
  add(square, {0, 0, 1}, {1, 0, 0});
  add(triangle, {0, 0, -1}, {0, 0, 1});
  add(square, {9, 0, 0});
  batch.set_visible(add(square, {0, 0, 0}), false);
  shot.add_wall(unlit({0, 1, 0}, 0.5f), -0.5);
  shot.options.background = Color{0, 0, 0};
  EXPECT_TRUE(is_near(shot.center(), shown({0.5, 0.25, 0.125})));

  std::map<std::uint32_t, double> given;
  batch.custom_sort = [&](std::vector<BatchItem>& items) {
    for (const BatchItem& item : items) given[item.index] = item.depth;
    std::ranges::sort(items, {}, &BatchItem::depth);
  };
  EXPECT_TRUE(is_near(shot.center(), shown({0.25, 0.125, 0.5})));
  EXPECT_EQ(given, (std::map<std::uint32_t, double>{{0, 3}, {1, 5}}));

  for (const std::uint32_t undrawn : {3u, 4u}) {
    batch.custom_sort = [&](std::vector<BatchItem>& items) { items.push_back({undrawn}); };
    EXPECT_ERROR(shot.picture(), "which is not drawn");
  }
}

}  // namespace
}  // namespace spinney::test
