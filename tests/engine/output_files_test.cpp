#include "engine/lens_fixtures.hpp"
#include "image/codecs.hpp"

namespace spinney::test {
namespace {

TEST(OutputFiles, HoldMillimetresInAPngOrRefuse) {
  const ScratchFolder folder;
  Rendering drawn = {.depth = {{3, 1}, {0, 1.2344f, 65.535f}}, .ids = {{2, 1}, {65535, 65536}}};
  save_output(folder / "d.PNG", drawn, Output::depth);
  EXPECT_EQ(load_gray_image(folder / "d.PNG").pixels, (std::vector{0.0f, 1234.0f / 65535, 1.0f}));
  EXPECT_ERROR(save_output(folder / "i.png", drawn, Output::ids), "i.png: pixel (1, 0) has 65536");
  for (const float depth : {65.6f, 0.0004f, -1.0f}) {
    drawn.depth.at(1, 0) = depth;
    EXPECT_ERROR(encode_output(drawn, Output::depth, ".png"), "holds 0.001 to 65.535 m");
  }
  EXPECT_ERROR(encode_output(drawn, Output::depth, ".flo"), "its formats are: .npy, .exr, .png");
  EXPECT_ERROR(encode_output(drawn, Output::flow, ".flo"), "flow was not drawn");
  EXPECT_EQ(folder.entry_count(), 1);
}

TEST(OutputFiles, KeepEveryBitInOpenExrAndFlo) {
  const Rendering drawn = {.radiance = {{2, 1}, {{1e6f, 0.1f, 3, 1}, {0, 1e-8f, 0, 0.5f}}},
                           .depth = {{1, 2}, {1.0000001f, 7e4f}},
                           .flow = {{2, 1}, {{1, -2}, {0.5f, 0}}}};
  EXPECT_EQ(decode_hdr_image(encode_output(drawn, Output::radiance, ".exr")).pixels,
            (std::vector<Color>{{1e6f, 0.1f, 3}, {0, 1e-8f, 0}}));
  EXPECT_EQ(decode_grey_picture(encode_output(drawn, Output::depth, ".exr")), drawn.depth);
  using namespace std::string_view_literals;
  EXPECT_EQ(as_text(encode_output(drawn, Output::flow, ".flo")),
            "PIEH\2\0\0\0\1\0\0\0\0\0\x80\x3f\0\0\0\xc0\0\0\0\x3f\0\0\0\0"sv);
  EXPECT_TRUE(contains(as_text(encode_output(drawn, Output::flow, ".npy")), "'shape': (1, 2, 2)"));
}

TEST(Previews, TellValuesApartForEveryOutput) {
  Shot shot;
  add_balls_in_a_room(shot, 5);
  shot.options.environment = Environment::studio();
  shot.options.flow_to = shot.snapshot();
  shot.look({0.9, 0.7, 1.9}, DVec3(0));
  const Rendering drawn = shot.outputs({all_outputs.begin(), all_outputs.end()});
  for (const Output output : all_outputs) {
    const Image preview = preview_of(drawn, output);
    ASSERT_EQ(preview.size, odd_size);
    EXPECT_GT(
        count_differing(preview, {odd_size, std::vector(odd_size.area(), preview.at(0, 0))}, 30),
        100)
        << name_of(output);
  }
  const Image sheet = preview_of(drawn, {Output::color, Output::ids});
  EXPECT_EQ(sheet.at(75 + 40, 40), preview_of(drawn, Output::ids).at(40, 40));
  EXPECT_ERROR(preview_of(Rendering(), Output::depth), "depth was not drawn");
}

TEST(NerfCameras, AreReadAsThePapersDataHasThem) {
  const ScratchFolder folder;
  const auto load = [&](std::string_view keys, std::optional<Size> size = {}) {
    return load_nerf_cameras(
               folder.write("t.json", "{" + std::string(keys) + R"("frames": [{"file_path": "./r_0",
        "transform_matrix": [[0, 0, 2, 4], [0, 2, 0, 1], [-2, 0, 0, 0], [0, 0, 0, 1]]}]})"),
               size)
        .at(0);
  };
  const auto pixel_in = [](const NerfFrame& frame) {
    return DVec3(pixel_of(frame.viewpoint, frame.size, {0, 2, -2}).value_or(glm::dvec2(0)), 0);
  };
  EXPECT_TRUE(
      is_near(pixel_in(load(R"("camera_angle_x": 1.5707963268,)")), {599.5, 299.5, 0}, 1e-3));
  const std::string_view in_pixels =
      R"("fl_x": 100, "fl_y": 80, "cx": 30, "cy": 40, "w": 64.0, "h": 48,)";
  EXPECT_TRUE(is_near(pixel_in(load(in_pixels)), {79.5, 19.5, 0}, 1e-3));
  EXPECT_TRUE(is_near(pixel_in(load(in_pixels, Size{32, 24})), {39.5, 9.5, 0}, 1e-3));
  EXPECT_ERROR(load(""), "t.json: frames[0]: it has no lens");
  EXPECT_ERROR(load(R"("fl_x": 100,)"), "no keys w and h");
  EXPECT_ERROR(load(R"("camera_angle_x": 1, "camera_model": "FISHEYE624",)"), "FISHEYE624");
  EXPECT_KIND(load(R"("camera_angle_x": -1,)"), bad_file);
  EXPECT_ERROR(load(R"("camera_angle_x": 45,)"), "must be in radians");
  EXPECT_ERROR(load(R"("camera_angle_x": 1, "k5": 0.1,)"), "k5 and k6");
  EXPECT_TRUE(is_near(
      pixel_in(load(
          R"("camera_model": "ORTHOPHOTO", "fl_x": 5, "cx": 30, "cy": 40, "w": 64, "h": 48,)")),
      {39.5, 34.5, 0}, 1e-3));
  EXPECT_ERROR(load_nerf_cameras(folder.write("t.json", R"({"camera_angle_x": 1, "frames": [
      {"transform_matrix": [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 4, 1]]}]})")),
               "transposed");
}

TEST(NerfCameras, ComeBackAsTheyWereWritten) {
  Random random(4);
  std::vector<NerfFrame> frames;
  for (const Camera& camera : cameras_of_each_kind()) {
    frames.push_back(
        {{look_at(DVec3(random.in_cube(1)) + 3.0, DVec3(0)), camera}, odd_size, "a \"b\".png"});
  }
  EXPECT_ERROR(encode_nerf_cameras(frames), "k4, k5 and k6");
  frames[2].viewpoint.camera = opencv_camera(odd_lens, {{-0.2, 0.1, 0.01, 0.02, 0.03}});
  const ScratchFolder folder;
  const std::vector<NerfFrame> read =
      load_nerf_cameras(folder.write("t.json", encode_nerf_cameras(frames)));
  ASSERT_EQ(read.size(), frames.size());
  for (std::size_t i = 0; i < read.size(); ++i) {
    EXPECT_EQ(std::tie(read[i].size, read[i].picture), std::tie(odd_size, frames[i].picture));
    EXPECT_TRUE(is_near(ray_through(read[i].viewpoint, odd_size, 9, 11).direction,
                        ray_through(frames[i].viewpoint, odd_size, 9, 11).direction));
  }
}

TEST(Photographs, AreTurnedAsTheirExifSaysAndCroppedToCover) {
  Image stored({32, 16}, std::vector(512, Pixel{0, 0, 0, 255}));
  for (int i = 0; i < 64; ++i) stored.at(i % 8, i / 8) = {255, 255, 255, 255};
  const std::string jpeg(as_text(encode_image(stored, ImageFormat::jpeg)));
  const ScratchFolder folder;
  // Where the stored picture's top left corner comes to lie, for orientations 1 to 8.
  const std::array<glm::ivec2, 8> corners = {
      {{0, 0}, {31, 0}, {31, 15}, {0, 15}, {0, 0}, {15, 0}, {15, 31}, {0, 31}}};
  for (std::size_t i = 0; i < corners.size(); ++i) {
    std::string exif(
        "\xff\xe1\0\x22"
        "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0?\0\0\0\0\0\0",
        36);
    exif[29] = static_cast<char>(i + 1);
    const Image upright =
        load_photograph(folder.write("a.jpg", jpeg.substr(0, 2) + exif + jpeg.substr(2)));
    ASSERT_EQ(upright.size, (i < 4 ? Size{32, 16} : Size{16, 32}));
    EXPECT_GT(upright.at(corners[i].x, corners[i].y).red, 240) << i + 1;
  }
  EXPECT_EQ(resized_to_cover(stored, {4, 4}).at(1, 0).red, 0);
  EXPECT_EQ(resized_to_cover(stored, {64, 32}).at(14, 14).red, 255);
  EXPECT_EQ(resized_to_cover(stored, {64, 32}).at(17, 14).red, 0);
}

TEST(Normalizing, FitsAUnitCubeAndKeepsTheLook) {
  Shot shot;
  const Entity root = shot.scene.create({}, {{5, 0, 0}});
  shot.scene.set_parent(shot.add(make_box({8_m, 4_m, 2_m}), {}, Transform{{0, 3, 0}}), root);
  shot.scene.set_parent(
      shot.add_light({.type = LightType::point, .intensity = 30, .range = 9_m}, {{1, 4, 5}}), root);
  shot.options.camera = Orbit();
  const Image before = shot.picture();
  EXPECT_EQ(normalize_model(shot.scene, shot.assets, root), 0.125);
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).min, {-0.5, -0.25, -0.125}));
  EXPECT_TRUE(is_near(bounds(shot.scene, shot.assets).max, {0.5, 0.25, 0.125}));
  EXPECT_GT(before.at(32, 32).red, 50);
  EXPECT_LE(count_differing(shot.picture(), before, 1), 2);
}

}  // namespace
}  // namespace spinney::test
