#include "support/shot.hpp"

namespace spinney::test {
namespace {

/// The pixels that anything covers, as a box in x and y.
Box covered_box(const Image& picture) {
  Box box;
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      if (picture.at(x, y).alpha > 0) box.include({x + 0.5, y + 0.5, 0});
    }
  }
  return box;
}

TEST(Surfaces, HoldTheAnalyticDepthAndNormalOfATiltedPlaneUnderAnOpenCvCamera) {
  const Intrinsics lens = {.fx = 150, .fy = 110, .cx = 41.25, .cy = 52.5};
  const OpenCvPose pose = {glm::mat3_cast(glm::angleAxis(2.8, glm::normalize(DVec3(1, 0.1, -0.2)))),
                           {0.3, -0.2, 5}};
  Shot shot;
  shot.add(make_plane({1000_m, 1000_m}), {});
  shot.options = {.size = {120, 90}, .camera = from_opencv(lens, pose)};
  const Surfaces surfaces = shot.surfaces();
  const DVec3 normal = pose.rotation[2];
  for (int y = 0; y < 90; ++y) {
    for (int x = 0; x < 120; ++x) {
      const DVec3 ray((x - lens.cx) / lens.fx, (y - lens.cy) / lens.fy, 1);
      const double depth = glm::dot(normal, pose.translation) / glm::dot(normal, ray);
      ASSERT_NEAR(surfaces.depth.at(x, y), depth, 5e-5 * depth);
      ASSERT_TRUE(is_near(surfaces.normals.at(x, y), {0, 0, 1}));
    }
  }
}

TEST(Surfaces, UnprojectOntoTheModelThroughTheReportedCamera) {
  for (const Camera& camera : {Camera{Perspective{50_deg}}, Camera{Orthographic{3_m}}}) {
    Shot shot;
    shot.options.size = {90, 70};
    shot.add(make_box(), {}, {.translation = {1, 2, 3}});
    shot.look({3, 3.5, 5}, {1, 2, 3}, camera);
    const Surfaces surfaces = shot.surfaces();
    const Intrinsics lens = opencv_intrinsics(camera, shot.options.size);
    const OpenCvPose pose = opencv_pose(viewpoint_of(shot.scene, shot.assets, shot.options));
    int checked = 0;
    for (int y = 0; y < 70; ++y) {
      for (int x = 0; x < 90; ++x) {
        const double depth = surfaces.depth.at(x, y);
        if (depth == 0) continue;
        const double w = std::holds_alternative<Orthographic>(camera.lens) ? 1 : depth;
        const DVec3 in_camera((x - lens.cx) / lens.fx * w, (y - lens.cy) / lens.fy * w, depth);
        const DVec3 offset =
            glm::transpose(pose.rotation) * (in_camera - pose.translation) - DVec3(1, 2, 3);
        ASSERT_NEAR(glm::dot(offset, DVec3(surfaces.normals.at(x, y))), 0.5, 2e-4);
        ++checked;
      }
    }
    EXPECT_GT(checked, 500);
  }
}

TEST(OpenCv, IntrinsicsOfAFieldOfViewAreAnalytic) {
  const Intrinsics lens = opencv_intrinsics({Perspective{90_deg}}, {640, 480});
  EXPECT_NEAR(lens.fx, 240, 1e-9);
  EXPECT_NEAR(lens.fy, 240, 1e-9);
  EXPECT_EQ(lens.cx, 319.5);
  EXPECT_EQ(lens.cy, 239.5);
  const OpenCvPose pose = opencv_pose({look_at({0, 0, 4}, {0, 0, 0})});
  EXPECT_TRUE(is_near(pose.rotation * DVec3(1, 1, 1) + pose.translation, {1, -1, 3}));
  EXPECT_ERROR(from_opencv(lens, {glm::dmat3(-1)}), "not a rotation");
  EXPECT_ERROR(from_opencv({}, {}), "fx is 0");
}

TEST(Surfaces, NumberNodesAndInstancesAlikeInEveryView) {
  Shot shot;
  const Entity pair =
      shot.add(make_box(0.4_m), {},
               std::vector{Affine(to_matrix({{0.5, 0, 0}})), Affine(to_matrix({{-0.5, 0, 0}}))});
  const Entity single = shot.add(make_box(0.2_m), {});
  shot.scene.add_mesh({shot.assets.geometries.add(make_box({0.1_m, 2_m, 0.1_m})),
                       shot.assets.materials.add({}), single});
  const Surfaces front = shot.surfaces();
  EXPECT_EQ((std::array{front.ids.at(48, 32), front.ids.at(16, 32), front.ids.at(32, 32),
                        front.ids.at(32, 2), front.ids.at(2, 2)}),
            (std::array{1u, 2u, 3u, 3u, 0u}));
  EXPECT_EQ(front.depth.at(2, 2), 0);
  EXPECT_EQ(front.normals.at(2, 2), Vec3(0));
  EXPECT_EQ(front.range_of(2)->node, pair);
  EXPECT_TRUE(front.range_of(2)->is_instanced);
  EXPECT_EQ(front.range_of(3)->node, single);
  EXPECT_EQ(front.range_of(0), nullptr);
  EXPECT_EQ(front.range_of(4), nullptr);
  shot.look({-0.5, 0, -2}, {-0.5, 0, 0}, {Perspective{5_deg}});
  EXPECT_EQ(shot.surfaces().ids.at(32, 32), 2u);
}

TEST(Surfaces, CountABlendedSurfaceFromHalfAlpha) {
  Shot shot;
  shot.add_wall(unlit({1, 1, 1}, 0.49f), 2);
  shot.add_wall(unlit({1, 1, 1}, 0.5f), 1);
  shot.add_wall(unlit(), 0);
  EXPECT_EQ(shot.surfaces().depth.at(32, 32), 3);
}

TEST(Camera, OfAnEntityFollowsItsParentsAndKeepsItsPlanes) {
  Shot shot;
  for (const double z : {3.0, 0.0, -3.0}) {
    shot.add(make_plane(), {}, {.translation = {z == 0 ? 0.5 : 0, 0, z}});
  }
  const Entity rig = shot.scene.create("rig", {.translation = {0, 0, 2}, .scale = Vec3(3)});
  const Entity eye = shot.scene.create("eye", {.translation = {0, 0, 1}}, rig);
  shot.options.camera = eye;
  EXPECT_ERROR(shot.picture(), "\"eye\") has no camera");
  shot.scene.set_camera(eye, {.near_plane = 2.5_m, .far_plane = 7.5_m});
  const Surfaces surfaces = shot.surfaces();
  EXPECT_FLOAT_EQ(surfaces.depth.at(34, 32), 5);
  EXPECT_EQ(surfaces.depth.at(30, 32), 0);
}

TEST(Orbit, FramesAnyShapeAtAnySizeWholeAndCentred) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const float scale = std::array{0.007f, 1.0f, 7000.0f}[static_cast<std::size_t>(trial % 3)];
    Shot shot;
    shot.add(make_box(), unlit(),
             {random.in_cube(9 * scale), random.rotation(), (random.in_cube(0.4f) + 0.6f) * scale});
    shot.options = {
        .size = trial % 2 == 0 ? Size{200, 100} : Size{100, 200},
        .camera = Orbit{degrees(random.between(0, 360)), degrees(random.between(-90, 90))}};
    const Box box = covered_box(shot.picture());
    const DVec3 whole(shot.options.size.width, shot.options.size.height, 1);
    EXPECT_NEAR(std::max(box.size().x / whole.x, box.size().y / whole.y), 0.9, 0.03) << trial;
    EXPECT_TRUE(is_near(box.center() / whole, {0.5, 0.5, 0}, 0.015)) << trial;
  }
}

TEST(Orbit, IgnoresTrianglesWithoutArea) {
  Shot clean;
  Shot odd;
  GeometryData data{.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}};
  clean.add(Geometry(data), unlit());
  data.positions.resize(6, Vec3(1000));
  odd.add(Geometry(data), unlit());
  clean.options = odd.options = {.size = {32, 32}};
  EXPECT_EQ(odd.picture(), clean.picture());
}

TEST(Orbit, ShadesAlikeAtExtremeScales) {
  const auto picture_at = [](float scale) {
    Shot shot;
    shot.add(make_sphere(), {}, {.scale = Vec3(scale)});
    shot.options = {.size = {32, 32}, .samples = 1};
    return shot.picture();
  };
  EXPECT_LE(largest_difference(picture_at(0x1p36f), picture_at(1)), 1);
  EXPECT_LE(largest_difference(picture_at(0x1p-36f), picture_at(1)), 1);
}

TEST(Orbit, LooksFromPlusZAtZeroAndFromPlusXAtNinety) {
  Shot shot;
  shot.add(make_box(), {});
  for (const auto& [orbit, normal] : {std::pair(Orbit{0_deg, 0_deg}, DVec3(0, 0, 1)),
                                      {{90_deg, 0_deg}, {1, 0, 0}},
                                      {{0_deg, 90_deg}, {0, 1, 0}}}) {
    shot.options.camera = orbit;
    EXPECT_TRUE(is_near(shot.surfaces().normals.at(32, 32), normal));
  }
}

TEST(Depth, TellsMillimetresApartBesideKilometres) {
  Shot shot;
  shot.add(make_plane({7000_m, 7000_m}), unlit({0, 1, 0}), {.translation = {0, 0, -3000}});
  shot.add(make_plane({7000_m, 7000_m}), unlit({0, 0, 1}), {.translation = {0, 0, -3000.01}});
  shot.add(make_plane({7_mm, 7_mm}), unlit({1, 0, 0}), {.translation = {0, 0, -0.05}});
  shot.add(make_box(), {}, {.translation = {450000, 0, 5400000}});
  shot.look({0, 0, 0}, {0, 0, -1});
  EXPECT_EQ(shot.center(), shown({1, 0, 0}));
  EXPECT_EQ(shot.picture().at(4, 4), shown({0, 1, 0}));
}

TEST(Background, OfAColourComesOutExactlyAsGiven) {
  Shot shot;
  shot.add(make_box(0.1_m), {});
  shot.options = {.size = {130, 3}, .exposure = 3};
  for (int level = 0; level < 256; level += 3) {
    const Pixel wanted = {static_cast<std::uint8_t>(level), static_cast<std::uint8_t>(level + 1),
                          static_cast<std::uint8_t>(level + 2), 255};
    shot.options.background = srgb(wanted.red, wanted.green, wanted.blue);
    const Image picture = shot.picture();
    ASSERT_EQ(picture.at(129, 2), wanted);  // In an empty tile.
    ASSERT_EQ(picture.at(50, 0), wanted);
  }
}

TEST(Render, DrawsAnEmptySceneAndTheLongestPicture) {
  Shot shot;
  EXPECT_EQ(render(shot.scene, shot.assets, {.size = {1, 1}}).pixels, std::vector<Pixel>(1));
  shot.add(make_plane({1e5_m, 1e5_m}), unlit());
  shot.options.size = {16384, 2};
  shot.options.samples = 4;
  EXPECT_EQ(shot.picture().pixels, std::vector<Pixel>(2 * 16384, shown(Vec3(1))));
}

TEST(Render, NamesTheOptionOrTheMeshThatIsWrong) {
  Shot shot;
  EXPECT_ERROR(render(shot.scene, shot.assets, {.size = {0, 5}}), "render: the size is 0x5");
  EXPECT_ERROR(render(shot.scene, shot.assets, {.samples = 2}), "samples is 2");
  EXPECT_ERROR(render(shot.scene, shot.assets, {.exposure = NAN}), "exposure");
  EXPECT_ERROR(render(shot.scene, shot.assets, {.camera = Orbit{.vertical_fov = 0_deg}}),
               "field of view");

  const Entity crate = shot.scene.create("crate");
  const GeometryId box = shot.assets.geometries.add(make_box());
  const MeshId mesh = shot.scene.add_mesh({{}, {}, crate});
  EXPECT_ERROR(shot.picture(), "mesh 0 on node \"crate\": its geometry is not in these assets");
  shot.scene.set_mesh(mesh, {box, {}, crate});
  EXPECT_ERROR(shot.picture(), "its material is not");
  const auto wear = [&](const Material& material) {
    shot.scene.set_mesh(mesh, {box, shot.assets.materials.add(material), crate});
  };
  wear({.emissive_map = {Assets().textures.add(make_checkerboard())}});
  EXPECT_ERROR(shot.picture(), "\"crate\": its material's emissive_map is not");
  wear({.normal_map = {shot.assets.textures.add(make_checkerboard())}});
  EXPECT_ERROR(shot.picture(), "ColorSpace::linear");
}

}  // namespace
}  // namespace spinney::test
