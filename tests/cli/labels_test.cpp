#include "cli/program.hpp"
#include "formats/common/json.hpp"
#include "support/animated_gltf.hpp"

namespace spinney::test {
namespace {

class Labelling : public Program {
 protected:
  Labelling() { folder.write("puppet.glb", make_puppet().glb()); }

  void expect_done(std::string_view arguments) const {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(std::pair(outcome.status, outcome.errors), std::pair(0, std::string())) << arguments;
  }

  /// It is 10 pixels to the metre, and the origin is between pixels (19, 14) and (20, 15).
  static constexpr std::string_view front =
      " --size 40x30 --projection orthographic --intrinsics 10,10,19.5,14.5 --eye 0,0,4 --target "
      "0,0,0";
};

TEST_F(Labelling, WritesEveryOutputAndTheFlowOfAClip) {
  expect_done(
      "render puppet.glb --animation Slide --time 0.25 --flow-to -0.1 --classes 6 --radiance r.exr "
      "--labels l.npy --triangles t.png --barycentrics b.npy --coordinates c.exr --base-color "
      "a.npy "
      "--flow f.npy --occlusion o.png --depth d.png --preview p.png --preview-of all" +
      std::string(front));
  EXPECT_TRUE(is_near({read_npy<Vec2>("f.npy", "{'descr': '<f4'").at(28, 10), 0}, {-2, 0, 0}));
  EXPECT_EQ(read_npy<std::uint32_t>("l.npy", "{'descr': '<u4'").at(28, 10), 6u);
  EXPECT_FLOAT_EQ(load_gray_image(folder / "d.png").at(28, 10) * 65535, 4000);
  EXPECT_EQ(load_hdr_image(folder / "r.exr").size, (Size{40, 30}));
  EXPECT_EQ(load_image(folder / "p.png").size, (Size{200, 90}));
}

TEST_F(Labelling, TakesTheFirstClipForFlowAndAnOrthographicCamerasPrincipalPoint) {
  expect_done("render puppet.glb --flow a.npy" + std::string(front));
  expect_done("render puppet.glb --flow b.npy --animation 0" + std::string(front));
  EXPECT_EQ(folder.read("a.npy"), folder.read("b.npy"));
  const std::string aside =
      "render puppet.glb --objects o.json --size 40x30 --projection orthographic --eye 0,0,4 "
      "--target 0,0,0 --intrinsics ";
  expect_done(aside + "10,10,22.5,16.5");
  const JsonDocument objects(folder.read("o.json"));
  EXPECT_EQ(objects.root()["objects"].items()[0]["whole_box"].vector_or(glm::dvec4(0)),
            glm::dvec4(23, 7, 10, 10));
  EXPECT_TRUE(contains(run(aside + "5,10,22.5,16.5").errors, "square pixels"));
}

TEST_F(Labelling, DescribesNodesObjectsAndKeypoints) {
  expect_done(
      "render puppet.glb --meta m.json --objects o.json --classes ' 2, NECK = 5' "
      "--keypoints 'n*k@0.5,0,0;0.5,0.5,-1'" +
      std::string(front));
  const JsonDocument meta(folder.read("m.json"));
  const Json& neck = meta.root()["nodes"].items()[3];
  EXPECT_TRUE(neck["path"].text().ends_with("/hip/neck"));
  EXPECT_EQ(neck["label"].count(), 5);
  EXPECT_EQ(neck["world_from_node"].items()[1].items()[3].number(), 1);
  const std::span<const Json> keypoints = meta.root()["keypoints"].items();
  ASSERT_EQ(keypoints.size(), 2);
  EXPECT_TRUE(is_near({keypoints[0]["pixel"].vector_or(glm::dvec2(0)), 0}, {24.5, 4.5, 0}));
  EXPECT_EQ(keypoints[1]["visibility"].text(), "hidden");

  const JsonDocument objects(folder.read("o.json"));
  const Json& square = objects.root()["objects"].items()[0];
  EXPECT_EQ(square["whole_box"].vector_or(glm::dvec4(0)), glm::dvec4(20, 5, 10, 10));
  EXPECT_TRUE(is_near(square["t"].vector_or(DVec3(0)), {7, -7, -3}));
  EXPECT_TRUE(contains(folder.read("o.json"), R"("size": [30, 40], "counts": [605, 10, 20, 10, )"));
  EXPECT_TRUE(contains(run("render puppet.glb --labels l.npy --classes wheel=1").errors,
                       "--classes: no node is named like \"wheel\""));
}

TEST_F(Labelling, DrawsTheSameFramesFromTheCamerasThatItWrote) {
  expect_done(
      "render model.glb -o a_%d.png --size 40x30 --turntable --duration 0.1 --orbit 10,30 "
      "--fisheye 0.1,0,0,0 --transforms t.json --depth d.png");
  EXPECT_TRUE(contains(folder.read("t.json"),
                       R"("file_path": "a_2.png", "depth_file_path": "d_0002.png")"));
  expect_done("render model.glb -o b_%d.png --cameras t.json");
  EXPECT_EQ(run("batch model.glb -o views --cameras t.json").status, 0);
  EXPECT_TRUE(refuses("batch model.glb -o views --cameras t.json --flow f.npy", 2, "no flow"));
  EXPECT_GT(load_image(folder / "a_0.png").at(20, 15).alpha, 0);
  for (const int i : {0, 1, 2}) {
    const Image first = load_image(folder / fmt::format("a_{}.png", i));
    EXPECT_LE(largest_difference(load_image(folder / fmt::format("b_{}.png", i)), first), 1);
    EXPECT_LE(
        largest_difference(load_image(folder / fmt::format("views/model.glb.{}.png", i)), first),
        1);
  }
}

TEST_F(Labelling, GivesARingOfViewsOneDistanceThatHoldsThemAll) {
  folder.write("plank.obj", "v 5 0 0\nv 13 0 0\nv 13 1 2\nv 5 1 2\nf 1 2 3 4\n");
  const auto distances = [&](std::string_view options) {
    EXPECT_EQ(
        run(fmt::format(
                "batch plank.obj -o v --size 32x32 --views 8 --normalize --transforms t.json {}",
                options))
            .status,
        0);
    std::vector<double> all;
    for (const NerfFrame& frame : load_nerf_cameras(folder / "v/plank.obj.t.json")) {
      all.push_back(glm::length(frame.viewpoint.pose.translation));
      EXPECT_TRUE(
          is_near({pixel_of(frame.viewpoint, frame.size, DVec3(0)).value_or(glm::dvec2(0)), 0},
                  {15.5, 15.5, 0}, 1e-3));
      const Image picture = load_image(folder / "v" / frame.picture);
      for (int y = 0; y < 32; ++y) EXPECT_EQ(picture.at(0, y).alpha + picture.at(31, y).alpha, 0);
    }
    EXPECT_EQ(all.size(), 8);
    return std::ranges::minmax(all);
  };
  for (const char* options : {"", "--projection orthographic"}) {
    const auto [least, most] = distances(options);
    EXPECT_NEAR(least, most, 1e-6);
    EXPECT_NEAR(least, 1.9, 0.3);
  }
  EXPECT_NEAR(distances("--radius 2.5").min, 2.5, 1e-6);
}

TEST_F(Labelling, BlursAndLaysThePictureOverAPhotograph) {
  save_image(folder / "photo.png", Image({40, 30}, std::vector(1200, Pixel{9, 99, 199, 255})));
  expect_done("render model.glb -o a.png --background photo.png");
  EXPECT_EQ(load_image(folder / "a.png").size, (Size{40, 30}));
  EXPECT_EQ(load_image(folder / "a.png").at(0, 0), (Pixel{9, 99, 199, 255}));
  EXPECT_TRUE(
      refuses("render model.glb -o photo.png --background photo.png", 1, "one of the inputs"));
  EXPECT_LE(largest_difference(draw("--orbit 0,0 --aperture 0.5"), draw("--orbit 0,0")), 8);
  EXPECT_GT(count_differing(draw("--orbit 0,0 --aperture 0.5 --focus 9"), draw("--orbit 0,0"), 20),
            100);
  // At 2 m a second, half of a frame of 1 / 2 s is 5 pixels.
  expect_done("render puppet.glb -o b_%d.png --animation Slide --fps 2 --motion-blur 0.5" +
              std::string(front));
  EXPECT_NEAR(load_image(folder / "b_1.png").at(28, 10).alpha, 0.2 * 255, 10);
}

TEST_F(Labelling, MakesAnMp4OrSaysThatFfmpegIsMissing) {
  expect_done("render puppet.glb -o a.mp4 --size 41x30 --fps 10 --background ff0000 --eye 0,0,-5");
  program = "ffmpeg";
  ASSERT_EQ(run("-v error -i a.mp4 -f rawvideo -pix_fmt rgb24 -").status, 0);
  const std::string frames = folder.read("out");
  ASSERT_EQ(frames.size(), 10 * 42 * 30 * 3);
  EXPECT_GT(static_cast<std::uint8_t>(frames[0]), 250);
  EXPECT_LT(static_cast<std::uint8_t>(frames[1]), 5);
  program = SPINNEY_PROGRAM;
  environment = "PATH=/nowhere";
  EXPECT_TRUE(
      refuses("render puppet.glb -o b.mp4", 1, "b.mp4: the MP4 encoder \"ffmpeg\" cannot be run"));
  std::filesystem::permissions(
      folder.write("bin/ffmpeg", "#!/bin/sh\necho no encoder >&2; exit 1\n"),
      std::filesystem::perms::owner_all);
  environment = "PATH=bin";
  EXPECT_TRUE(refuses("render puppet.glb -o b.mp4", 1, "b.mp4: ffmpeg failed: no encoder"));
  EXPECT_FALSE(std::filesystem::exists(folder / "b.mp4"));
}

TEST_F(Labelling, RefusesWhatDoesNotGoTogether) {
  for (const auto& [options, part] : std::initializer_list<std::pair<const char*, const char*>>{
           {"--normals n.png", "--preview makes a picture"},
           {"--depth d.flo", "must end in .npy or .exr or .png"},
           {"--fisheye 0,0,0", "K1,K2,K3,K4"},
           {"--fisheye 0,0,0,0 --distortion 0,0,0,0", "excludes"},
           {"--projection panorama --distortion 0.1", "another --projection"},
           {"--distortion 0,0,0,0,0,0.1 --transforms t.json", "k4, k5 and k6"},
           {"--focus 2", "needs --aperture"},
           {"--radius 2 --eye 1,1,1", "--radius is for --orbit"},
           {"--classes wheel", "NAME=N"},
           {"--keypoints hip", "needs --meta"},
           {"--preview p.png --preview-of smell", "one of all, color"},
           {"--turntable --transforms t.json", "a picture for each frame"}}) {
    EXPECT_TRUE(refuses(fmt::format("render model.glb -o a.png {}", options), 2, part));
  }
  EXPECT_TRUE(refuses("render model.glb -o a.png --depth d.png --radius 70", 1, "d.png: pixel"));
  EXPECT_FALSE(std::filesystem::exists(folder / "a.png"));
}

}  // namespace
}  // namespace spinney::test
