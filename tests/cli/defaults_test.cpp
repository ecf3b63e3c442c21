#include <sys/stat.h>

#include "cli/program.hpp"
#include "core/affine.hpp"
#include "formats/common/json.hpp"
#include "support/animated_gltf.hpp"

namespace spinney::test {
namespace {

TEST_F(Program, TakesAFilesCameraAtItsOwnAspectRatio) {
  GltfText file;
  file.members["cameras"] =
      R"([{"perspective": {"yfov": 1, "aspectRatio": 2}}, {"perspective": {"yfov": 1}},
      {"type": "orthographic", "orthographic": {"xmag": 1, "ymag": 4}}])";
  file.members["nodes"] = R"([{"camera": 0}, {"camera": 1}, {"camera": 2}])";
  file.members.erase("scenes");
  folder.write("a.glb", file.glb());
  const auto size_with = [&](std::string_view options) {
    return decode_image(as_bytes(run(fmt::format("render a.glb -o - {}", options)).output)).size;
  };
  EXPECT_EQ(size_with("--camera 0"), (Size{1024, 512}));
  EXPECT_EQ(size_with("--camera 1"), (Size{1024, 1024}));
  EXPECT_EQ(size_with("--camera 2"), (Size{256, 1024}));
  EXPECT_EQ(size_with("--camera 0 --size 30x40"), (Size{30, 40}));
}

TEST_F(Program, ReportsTheExposureThatItChose) {
  GltfText file;
  file.members["extensions"] =
      R"({"KHR_lights_punctual": {"lights": [{"type": "directional", "intensity": 2049}]}})";
  file.members["nodes"] = R"([{"mesh": 0, "extensions": {"KHR_lights_punctual": {"light": 0}}}])";
  folder.write("day.glb", file.glb());
  const auto exposure_with = [&](std::string_view arguments) {
    EXPECT_EQ(run(fmt::format("render {} --size 8x8 --meta a.json", arguments)).status, 0);
    return JsonDocument(folder.read("a.json")).root()["exposure"].number();
  };
  for (const char* arguments : {"day.glb", "day.glb --orbit 170,-40", "day.glb --sun 0,40,2"}) {
    EXPECT_NEAR(exposure_with(arguments), pi / 2049, 1e-9);
  }
  EXPECT_EQ(exposure_with("day.glb --lights off"), 1);
  EXPECT_EQ(exposure_with("day.glb --exposure 0.5"), 0.5);
  EXPECT_EQ(exposure_with("model.glb"), 1);
}

TEST_F(Program, KeepsTheGroundsShadowInEveryFrameOfATurntable) {
  ASSERT_EQ(run("render model.glb -o %d.png --size 64x64 --ground --sun -40,20,9 --shadows on "
                "--lights off --turntable --fps 2")
                .status,
            0);
  for (int frame = 0; frame < 8; ++frame) {
    const Image picture = load_image(folder / fmt::format("{}.png", frame));
    for (int i = 0; i < 64; ++i) {
      ASSERT_LE(std::max({picture.at(i, 0).alpha, picture.at(i, 63).alpha, picture.at(0, i).alpha,
                          picture.at(63, i).alpha}),
                4)
          << frame;
    }
  }
}

TEST_F(Program, RefusesANameThatSaysAnotherFormat) {
  EXPECT_TRUE(refuses("render model.glb --depth d.jpg", 2, "--depth: d.jpg must end in .npy"));
  EXPECT_TRUE(refuses("render model.glb --ids i.json", 2, "must end in .npy"));
  EXPECT_TRUE(refuses("render model.glb --normals n.png", 2, "must end in .npy"));
  EXPECT_TRUE(refuses("render model.glb --meta m.yaml", 2, "must end in .json"));
  EXPECT_TRUE(refuses("batch model.glb -o pics --depth tiff", 2, "must end in .npy"));
  EXPECT_EQ(run("render model.glb --size 8x8 --depth D.NPY --meta /dev/null").status, 0);
  EXPECT_ERROR(save_npy(folder / "d.png", Raster<float>()), "must end in .npy");
}

TEST_F(Program, SpeaksOfShadowsOnlyWhenTheyAreAskedFor) {
  folder.write("dark.glb", GltfText().glb());
  EXPECT_EQ(run("info dark.glb").errors, "");
  EXPECT_TRUE(contains(run("render dark.glb -o a.png --size 8x8 --shadows on").errors,
                       "no light to cast them"));
}

TEST_F(Program, SaysSoIfVulkanFallsToASoftwareDevice) {
  const std::string listed = run("devices --json").output;
  const bool is_software =
      JsonDocument(listed).root()["devices"].items()[0]["kind"].text() == "software";
  const std::string errors = run("render model.glb -o a.png --size 8x8 --backend vulkan").errors;
  EXPECT_EQ(bool(contains(errors, "a software device")), is_software);
  EXPECT_FALSE(contains(run("render model.glb -o a.png --size 8x8 --device 0").errors, "spinney:"));
}

TEST_F(Program, HoldsEveryLoadToItsTimeAndMemory) {
  ASSERT_EQ(::mkfifo((folder / "never.glb").c_str(), 0600), 0);
  EXPECT_TRUE(refuses("info never.glb --time-limit 0.05", 1,
                      "never.glb: it was stopped at its time limit"));
  GltfText file;
  file.set_image(R"("bufferView": )" +
                 file.add_view(png_of({{2048, 2048}, std::vector<Pixel>(1 << 22)})));
  folder.write("large.glb", file.glb());
  EXPECT_TRUE(
      refuses("info large.glb --memory-limit 8", 1, "memory limit of 8 MiB (--memory-limit)"));
}

TEST_F(Program, MakesTheCacheOfAnEarlierReleasePrivate) {
  std::filesystem::permissions(folder.write("xdg/spinney/old.spny-cache", "a private model"),
                               std::filesystem::perms::all);
  std::filesystem::permissions(folder / "xdg/spinney", std::filesystem::perms::all);
  environment = "XDG_CACHE_HOME=$PWD/xdg";
  ASSERT_EQ(run("info model.glb").status, 0);
  EXPECT_EQ(std::filesystem::status(folder / "xdg/spinney").permissions(),
            std::filesystem::perms::owner_all);
  EXPECT_FALSE(std::filesystem::exists(folder / "xdg/spinney/old.spny-cache"));
}

TEST_F(Program, BenchKeepsTheModelInViewAndPlaysItsClip) {
  const auto fragments_with = [&](std::string_view arguments) {
    const JsonDocument report(run(fmt::format("bench {} --size 32x32 --json", arguments)).output);
    for (const Json& stage : report.root()["stages"].items()) {
      if (stage["name"].text() == "shade") return stage["count"].number();
    }
    return -1.0;
  };
  EXPECT_GT(fragments_with("model.glb --frames 1500"),
            0.9 * fragments_with("model.glb --frames 1"));

  GltfText file;
  const std::string sampler =
      add_sampler(file, {0, 0.02f, 1}, {1, 1, 1, 0, 0, 0, 0, 0, 0}, "VEC3", "STEP");
  file.members["animations"] = '[' + clip_json("vanish", 0, "scale", sampler) + ']';
  folder.write("vanishing.glb", file.glb());
  EXPECT_EQ(fragments_with("vanishing.glb --frames 5"), 0);
  EXPECT_GT(fragments_with("vanishing.glb --frames 30"), 0);  // It loops.
}

TEST_F(Program, GrowsOverAFreshWorldButNotOverEdits) {
  folder.write("a.toml", "[terrain]\nsize = 32\n");
  EXPECT_EQ(run("grow a.toml -o w").status, 0);
  EXPECT_EQ(run("grow a.toml -o w").status, 0);
  folder.write("w/manifest.toml", "# My notes\n" + folder.read("w/manifest.toml"));
  EXPECT_TRUE(refuses("grow a.toml -o w", 1, "w: this world may hold edits"));
  EXPECT_EQ(run("grow a.toml -o w --replace").status, 0);
  World world = load_world(folder / "w");
  world.field.set_heights({0, 0}, {{1, 1}, {7}});
  save_world(folder / "w", world.field, world.setting);
  EXPECT_TRUE(refuses("grow a.toml -o w", 1, "--replace"));
  EXPECT_TRUE(refuses("demo --save w", 1, "--replace"));
}

}  // namespace
}  // namespace spinney::test
