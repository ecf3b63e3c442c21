#include "support/shot.hpp"

namespace spinney::test {
namespace {

TEST(FrustumCulling, LeavesOutWhatIsOutOfViewUnlessTheMeshOptsOut) {
  for (const Camera& camera :
       {Camera{.near_plane = 1_m, .far_plane = 9_m}, Camera{Orthographic{2_m}, 1_m, 9_m}}) {
    Shot shot;
    shot.look({0, 0, 4}, {0, 0, 0}, camera);
    for (const DVec3& place :
         {DVec3(0), {3, 0, 0}, {-3, 0, 0}, {0, 3, 0}, {0, -3, 0}, {0, 0, 4}, {0, 0, -6}}) {
      shot.add(make_box(), {}, {place});
    }
    EXPECT_EQ(shot.placement_count(), 1u);
    for (const MeshId mesh : shot.scene.meshes()) {
      shot.scene.set_mesh_renderer(mesh, {.frustum_culled = false});
    }
    EXPECT_EQ(shot.placement_count(), 7u);
  }
}

TEST(FrustumCulling, StillChecksTheIdsOfWhatItLeavesOut) {
  Shot shot;
  create_mesh(shot.scene, shot.assets.geometries.add(make_box()), {}, {"far", {{99, 0, 0}}});
  EXPECT_ERROR(shot.picture(), "mesh 0 on node \"far\": its material is not in these assets");
}

TEST(NearPlane, IsNotPushedOutBySomethingFarAway) {
  Shot shot;
  shot.look({0, 0, 4}, {0, 0, 0});
  shot.add(make_box(), unlit(), std::vector{Affine(1), Affine(to_matrix({{0, -1e12, 0}}))});
  EXPECT_EQ(shot.center().alpha, 255);
}

TEST(DrawRange, CutsTheWholeAndItsGroupsShort) {
  Shot shot;
  GeometryData data{.groups = {{0, 6, 0}, {6, 3, 1}}, .draw_range = DrawRange{3, 5}};
  for (const float x : {-0.6f, 0.0f, 0.6f}) {
    data.positions.insert(data.positions.end(),
                          {{x - 0.2f, -0.2f, 0}, {x + 0.2f, -0.2f, 0}, {x, 0.2f, 0}});
  }
  const MeshId mesh = shot.scene.meshes(shot.add(Geometry(data), unlit())).at(0);
  EXPECT_EQ(Geometry(data).draw_range(), (DrawRange{3, 3}));
  for (const std::size_t list_length : {0u, 2u}) {
    shot.scene.set_materials(mesh, std::vector(list_length, shot.scene.mesh(mesh).material));
    for (const double x : {-0.6, 0.0, 0.6}) {
      EXPECT_EQ(shot.pixel_at(x, 0).alpha, x == 0 ? 255 : 0);
      EXPECT_EQ(shot.hits_at(x, 0).size(), x == 0 ? 1u : 0u);
    }
  }
}

}  // namespace
}  // namespace spinney::test
