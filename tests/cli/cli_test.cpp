#include "cli/program.hpp"
#include "formats/common/json.hpp"
#include "support/animated_gltf.hpp"

namespace spinney::test {
namespace {

TEST_F(Program, RendersWhatTheLibraryDoesByDefault) {
  const Outcome outcome =
      run("render model.glb -o a.png --no-cache --cache-dir x --shadows off --backend cpu");
  EXPECT_EQ(std::tuple(outcome.status, outcome.output, outcome.errors), std::tuple(0, "", ""));
  Assets assets;
  Scene scene;
  instantiate(scene, assets, load_model(folder / "model.glb"));
  EXPECT_EQ(largest_difference(load_image(folder / "a.png"), render(scene, assets)), 0);
}

TEST_F(Program, DrawsOnAVulkanDeviceThatItLists) {
  environment =
      "SPINNEY_VULKAN_VALIDATE=1 MESA_SHADER_CACHE_DISABLE=true ASAN_OPTIONS=detect_leaks=0";
  EXPECT_TRUE(contains(run("devices --json").output, R"("lacks": null)"));
  EXPECT_LE(largest_difference(draw("--orbit 0,0 --device 0"), draw("--orbit 0,0")), 2);
  EXPECT_TRUE(refuses("render model.glb -o a.png --device abacus", 1, "there is no device"));
  EXPECT_TRUE(refuses("render model.glb -o a.png --device 0 --backend cpu", 2, "--device"));
}

TEST_F(Program, WritesTheFormatThatTheNameAsksFor) {
  ASSERT_EQ(run("render model.glb -o a.JPG --size 8x8").status, 0);
  ASSERT_EQ(run("render model.glb -o a.webp --size 64x36 --background 336699").status, 0);
  EXPECT_TRUE(folder.read("a.JPG").starts_with("\xff\xd8"));
  EXPECT_TRUE(folder.read("a.webp").starts_with("RIFF"));
  EXPECT_EQ(load_image(folder / "a.webp").at(32, 20).alpha, 255);
}

TEST_F(Program, TakesOneCameraInEverySpelling) {
  const Image expected = draw("--camera 0");
  ASSERT_GT(expected.at(20, 15).alpha, 0);
  for (const char* spelling :
       {"--camera front", "--camera rig",
        "--fov 57.29578 --pose '[[ 1. 0. 0. -0.5]\n [0. -1. 0. 0.5]\n [0. 0. -1. 4.]]'",
        "--eye 0.5,0.5,4 --target 0.5,0.5,-1 --fov 57.29578",
        "--eye='(0.5, 0.5, 4)' --fov=57.29578",
        "--intrinsics 27.457316,27.457316,19.5,14.5 --pose 1,0,0,-0.5,0,-1,0,0.5,0,0,-1,4",
        "--intrinsics 27.457316,0,19.5,0,27.457316,14.5,0,0,1 --pose -3.14159265,0,0,-0.5,0.5,4"}) {
    EXPECT_LE(largest_difference(draw(spelling), expected), 1) << spelling;
  }
  EXPECT_EQ(draw("--eye -1,2,3"), draw("--eye=-1,2,3"));
  EXPECT_EQ(draw("--orbit 180,0").at(20, 15).alpha, 0);
}

TEST_F(Program, CastsShadowsOnTheModelAndTheGroundWhenAsked) {
  GltfText file;
  file.members["nodes"] = R"([{"mesh": 0}, {"mesh": 0, "translation": [-2, 0, 2]}])";
  file.members.erase("scenes");
  folder.write("model.glb", file.glb());
  const std::string lit = "--eye 0.5,0.5,1 --target 0.5,0.5,0 --environment none --sun -45,0,9";
  EXPECT_GT(draw(lit).at(20, 15).red, 50);
  EXPECT_EQ(draw(lit + " --shadows on").at(20, 15).red, 0);
  EXPECT_TRUE(contains(run("render model.glb -o a.png --size 8x8 --shadows on").errors,
                       "no light to cast them"));

  file.members["nodes"] = R"([{"mesh": 0, "rotation": [-0.5, 0, 0, 0.866]}])";
  folder.write("model.glb", file.glb());
  const auto covered = [&](std::string_view options) {
    return std::ranges::count_if(draw("--eye 2,2,3 " + std::string(options)).pixels, &Pixel::alpha);
  };
  EXPECT_GT(covered("--ground"), covered("") + 10);
  EXPECT_GT(covered("--ground --sun 200,15,3 --shadows on"),
            covered("--ground --sun 200,15,3") + 10);
}

TEST_F(Program, PosesByAClipAndListsThoseThatExist) {
  folder.write("model.glb", make_puppet().glb());
  const auto right_edge = [&](std::string_view options) {
    const std::string output = run(fmt::format("info model.glb --json {}", options)).output;
    return JsonDocument(output).root()["bounds"]["max"].vector_or(DVec3(0)).x;
  };
  EXPECT_EQ(right_edge(""), 1);
  EXPECT_EQ(right_edge("--time 0.5"), 2);
  EXPECT_EQ(right_edge("--animation Slide --time 9"), 3);
  EXPECT_EQ(right_edge("--animation 2 --time 9"), 1);
  EXPECT_TRUE(refuses("info model.glb --animation Run", 1,
                      R"(model.glb: there is no clip "Run"; there are 0 "Slide")"));
  EXPECT_TRUE(refuses("render model.glb -o a.png --variant Oak", 1, "there are none"));
}

TEST_F(Program, FilmsAClipWithOneCameraThatHoldsAllOfIt) {
  folder.write("model.glb", make_puppet().glb());
  ASSERT_EQ(
      run("render model.glb -o f%02d.png --fps 4 --size 40x30 --orbit 0,0 --meta m.json").status,
      0);
  EXPECT_FALSE(std::filesystem::exists(folder / "f04.png"));
  const auto without_poses = [&](const char* name) {
    return folder.read(name).substr(0, folder.read(name).find("\"nodes\""));
  };
  EXPECT_EQ(without_poses("m_0000.json"), without_poses("m_0003.json"));
  EXPECT_NE(folder.read("m_0000.json"), folder.read("m_0003.json"));
  const auto columns = [&](const char* name) {
    const Image picture = load_image(folder / name);
    std::vector<int> covered;
    for (int x = 0; x < 40; ++x) {
      if (picture.at(x, 15).alpha > 0) covered.push_back(x);
    }
    return std::pair(covered.at(0), covered.back());
  };
  EXPECT_EQ(columns("f00.png").first, 2);
  EXPECT_EQ(columns("f03.png").second, 37);

  ASSERT_EQ(run("render model.glb -o all.png --fps 4 --size 40x30 --orbit 0,0").status, 0);
  EXPECT_TRUE(contains(folder.read("all.png"), std::string("acTL\0\0\0\4", 8)));
  EXPECT_EQ(load_image(folder / "all.png"), load_image(folder / "f00.png"));
  EXPECT_TRUE(refuses("render model.glb -o a.jpg --fps 4", 2, "cannot be animated"));
}

TEST_F(Program, FramesEveryPoseOfALongFilm) {
  folder.write("model.glb", make_puppet().glb());
  const std::string film = "render model.glb --fps 2 --size 8x8 --orbit 0,0 ";
  ASSERT_EQ(run(film + "--duration 1 --meta short.json").status, 0);
  ASSERT_EQ(run(film + "--duration 180 --meta long.json").status, 0);
  EXPECT_EQ(folder.read("long_0000.json"), folder.read("short_0000.json"));
}

TEST_F(Program, TakesATurntablesCameraRoundTheModel) {
  ASSERT_EQ(run("render model.glb --meta m%d.json --turntable --fps 1 --eye 0.5,0.5,3").status, 0);
  const JsonDocument quarter(folder.read("m1.json"));
  EXPECT_TRUE(is_near(quarter.root()["camera"]["eye"].vector_or(DVec3(0)), {3.5, 0.5, 0}));
  EXPECT_TRUE(std::filesystem::exists(folder / "m3.json"));
  ASSERT_EQ(
      run("render model.glb -o a.webp --turntable --duration 0.1 --size 16x16 --ground").status, 0);
  EXPECT_TRUE(contains(folder.read("a.webp"), "ANIM"));
  EXPECT_TRUE(refuses("render model.glb -o a.png --fps 9", 1, "there is no clip 0"));
}

TEST_F(Program, SizesPointsHidesLinesAndOverrulesAUnit) {
  folder.write("marks.obj", "v 0 0 0\nv -1 1 0\nv 1 1 0\np 1\nl 2 3\n");
  const Outcome drawn =
      run("render marks.obj -o - --size 40x40 --samples 1 --eye 0,0,5 --point-size 6 --lines off");
  EXPECT_EQ(std::ranges::count(decode_image(as_bytes(drawn.output)).pixels, 255, &Pixel::alpha),
            36);
  const JsonDocument info(run("info model.glb --json --scale 3 --overrule").output);
  EXPECT_TRUE(is_near(info.root()["bounds"]["max"].vector_or(DVec3(0)), {3, 3, 0}));
  EXPECT_TRUE(contains(run("info model.glb --scale 3").errors, "ignored without --overrule"));
}

TEST_F(Program, CachesAnImportAndConvertsItToAFileThatStandsAlone) {
  folder.write("part.obj", "v 0 0 0\nv 100 0 0\nv 0 0 200\nf 1 2 3\n");
  const auto info = [&](std::string_view options) {
    return run(fmt::format("info part.obj --json --cache-dir kept {}", options)).output;
  };
  EXPECT_TRUE(contains(info(""), R"("from_cache": false)"));
  EXPECT_TRUE(contains(info(""), R"("from_cache": true)"));
  EXPECT_TRUE(contains(info("--no-cache"), R"("from_cache": false)"));
  EXPECT_TRUE(contains(run("cache info --json --cache-dir kept").output, R"("entries": 1,)"));
  EXPECT_TRUE(contains(run("cache clear --json --cache-dir kept").output, R"("entries": 0,)"));

  ASSERT_EQ(run("convert part.obj part.spny --up z --scale 0.01 --no-cache").status, 0);
  std::filesystem::remove(folder / "part.obj");
  const JsonDocument converted(run("info part.spny --json").output);
  EXPECT_TRUE(is_near(converted.root()["bounds"]["max"].vector_or(DVec3(0)), {1, 2, 0}));
  EXPECT_TRUE(refuses("convert model.glb a.png", 2, "must end in .spny"));
  EXPECT_TRUE(refuses("convert part.spny part.spny", 2, "named twice"));
}

TEST_F(Program, ConvertsAPoseAndWarnsOfWhatTheFormatLacks) {
  folder.write("puppet.glb", make_puppet().glb());
  const Outcome outcome = run("convert puppet.glb posed.OBJ --animation Slide --time 1");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.errors, "warning: posed.OBJ: OBJ has no clips"));
  const JsonDocument posed(run("info posed.OBJ --json").output);
  EXPECT_TRUE(is_near(posed.root()["bounds"]["max"].vector_or(DVec3(0)), {3, 1, 0}));
  EXPECT_TRUE(refuses("info posed.OBJ --max-vertices 3", 1, "posed.OBJ: a count of 4 vertices"));
}

TEST_F(Program, LeavesItsFilesAsTheyWereIfItCannotPrint) {
  folder.write("a.png", "old");
  EXPECT_EQ(run("bench model.glb -o a.png --size 8x8 --frames 1 >/dev/full").status, 1);
  folder.write("a.json", "old");
  EXPECT_EQ(run("render model.glb -o - --size 8x8 --meta a.json >/dev/full").status, 1);
  EXPECT_EQ(folder.read("a.png") + folder.read("a.json"), "oldold");
}

TEST_F(Program, ObeysItsLightAndPictureOptions) {
  const auto center = [&](const std::string& options) {
    return draw("--orbit 0,0 --tone-map none " + options).at(20, 15);
  };
  const Pixel own_light = center("--environment none");
  EXPECT_TRUE(is_near(own_light, shown(Vec3(0.0796f))));  // GGX's 1 / 4π, for glTF's default metal.
  EXPECT_EQ(center("--environment none --lights off"), shown(Vec3(0)));
  EXPECT_EQ(center("--environment none --lights off --sun 0,0,4 --exposure 0.25"), own_light);
  folder.write("sky.png", png_of({{1, 1}, {{50, 100, 150, 255}}}));
  EXPECT_TRUE(is_near(center("--environment sky.png --lights off"), {50, 100, 150, 255}));
  EXPECT_TRUE(
      is_near(draw("--environment sky.png --background environment --tone-map none").at(0, 0),
              {50, 100, 150, 255}));
  EXPECT_EQ(draw("--background '#4080c0'").at(0, 0), (Pixel{0x40, 0x80, 0xc0, 255}));
  EXPECT_TRUE(std::ranges::all_of(draw("--samples 1").pixels,
                                  [](Pixel pixel) { return pixel.alpha % 255 == 0; }));
}

TEST_F(Program, WritesDepthIdsNormalsAndTheirCamera) {
  ASSERT_EQ(run("render model.glb --size 40x30 --camera 0 --depth d.npy --ids i.npy --normals "
                "n.npy --meta m.json")
                .status,
            0);
  EXPECT_FLOAT_EQ(
      read_npy<float>("d.npy", "{'descr': '<f4', 'fortran_order': False, 'shape': (30, 40), }")
          .at(20, 15),
      4);
  EXPECT_EQ(read_npy<std::uint32_t>("i.npy",
                                    "{'descr': '<u4', 'fortran_order': False, 'shape': (30, 40), }")
                .at(20, 15),
            1u);
  EXPECT_TRUE(is_near(
      read_npy<Vec3>("n.npy", "{'descr': '<f4', 'fortran_order': False, 'shape': (30, 40, 3), }")
          .at(20, 15),
      {0, 0, 1}));
  const JsonDocument meta(folder.read("m.json"));
  const Json& camera = meta.root()["camera"];
  EXPECT_TRUE(is_near(camera["K"].items()[0].vector_or(DVec3(0)), {15 / std::tan(0.5), 0, 19.5}));
  EXPECT_TRUE(is_near(camera["R"].items()[1].vector_or(DVec3(0)), {0, -1, 0}));
  EXPECT_TRUE(is_near(camera["t"].vector_or(DVec3(0)), {-0.5, 0.5, 4}));
  ASSERT_EQ(meta.root()["objects"].items().size(), 1u);
  EXPECT_EQ(meta.root()["objects"].items()[0]["node"].text(), "a \"square\"\n");
}

TEST_F(Program, DescribesAModelAsJsonOrAsATable) {
  const JsonDocument document(run("info model.glb --json").output);
  const Json& info = document.root();
  EXPECT_EQ(info["triangles"].count(), 2u);
  EXPECT_EQ(info["bounds"]["max"].vector_or(DVec3(9)), DVec3(1, 1, 0));
  EXPECT_EQ(info["lights"].count(), 1u);
  EXPECT_EQ(info["cameras"].items()[0].name(), "front");
  for (const char* key :
       {"materials", "textures", "animations", "from_cache", "load_ms", "warnings"}) {
    EXPECT_TRUE(info[key]) << key;
  }
  EXPECT_TRUE(contains(run("info model.glb").output, "triangles   2\n"));
}

TEST_F(Program, WarnsOnStandardErrorAndKeepsItsJsonValid) {
  GltfText file;
  file.set_image(R"("uri": "gone.png")");
  folder.write("caf\xe9.gltf", file.text());
  const Outcome outcome = run("info 'caf\xe9.gltf' --json");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(contains(outcome.errors, "gone.png"));
  EXPECT_TRUE(
      contains(JsonDocument(outcome.output).root()["warnings"].items()[0].text(), "café.gltf"));
}

TEST_F(Program, BenchSavesTheUntimedFrame) {
  const JsonDocument report(
      run("bench model.glb --frames 3 --json --size 40x30 -o a.png --threads 3").output);
  for (const char* key : {"median_ms", "min_ms", "first_frame_ms", "load_ms", "peak_mib"}) {
    EXPECT_GT(report.root()[key].number(), 0) << key;
  }
  EXPECT_LE(report.root()["min_ms"].number(), report.root()["median_ms"].number());
  EXPECT_EQ(load_image(folder / "a.png"), draw(""));
}

TEST_F(Program, BenchGivesEachStagesCostForOneFrame) {
  const JsonDocument report(
      run("bench model.glb --frames 9 --json --size 40x30 --samples 1").output);
  double fragments = 0;
  for (const Json& stage : report.root()["stages"].items()) {
    if (stage["counted"].text() == "fragments") fragments = stage["count"].number();
  }
  EXPECT_GT(fragments, 0);
  EXPECT_LE(fragments, 40 * 30);
  EXPECT_TRUE(contains(run("bench model.glb --frames 1 --size 40x30").output, "serial share"));
}

TEST_F(Program, PrintsHelpWithExamplesAndItsVersion) {
  EXPECT_TRUE(contains(run("--help").output, "spinney render model.glb -o out.png"));
  EXPECT_TRUE(contains(run("render --help").output, "--orbit"));
  EXPECT_EQ(run("--version").output, fmt::format("spinney {}\n", version()));
}

TEST_F(Program, FailsWithOneLineAndLeavesOutputsAlone) {
  folder.write("kept.png", "old");
  folder.write("cut.glb", folder.read("model.glb").substr(0, 200));
  EXPECT_TRUE(refuses("render cut.glb -o kept.png", 1, "cut.glb: the file is truncated"));
  EXPECT_TRUE(refuses("info none.glb --json", 1, "none.glb: cannot be opened"));
  EXPECT_TRUE(refuses("render model.glb -o kept.png --camera side", 1, "the file has 0 \"front\""));
  EXPECT_TRUE(refuses("render model.glb -o kept.png --environment none.hdr", 1, "none.hdr"));
  EXPECT_TRUE(refuses("render model.glb -o kept.png --size 8x8 --ids a.npy --depth none/d.npy", 1,
                      "none/d.npy"));
  environment = "VK_ICD_FILENAMES=absent.json";
  EXPECT_TRUE(refuses("render model.glb -o kept.png --backend vulkan", 1, "Vulkan: no driver"));
  EXPECT_TRUE(refuses("render model.glb -o - --size 8x8 --depth none/d.npy", 1, "none/d.npy"));
  EXPECT_TRUE(refuses("info model.glb >/dev/full", 1, "standard output"));
  EXPECT_EQ(folder.read("kept.png"), "old");
  EXPECT_EQ(folder.entry_count(), 5u);
}

TEST_F(Program, NeverWritesOverAModelsOwnTexture) {
  GltfText file;
  file.set_image(R"("uri": "wood.png")");
  folder.write("wood.gltf", file.text());
  const std::string texture = png_of(Random(1).image({2, 2}));
  folder.write("wood.png", texture);
  EXPECT_TRUE(refuses("render wood.gltf -o ./wood.png --size 8x8", 1, "one of the inputs"));
  EXPECT_TRUE(refuses("render model.glb -o wood.png --environment wood.png --size 8x8", 1,
                      "one of the inputs"));
  EXPECT_EQ(folder.read("wood.png"), texture);
}

TEST_F(Program, ExplainsWrongUsageWithStatusTwo) {
  EXPECT_TRUE(refuses("", 2, "expected render"));
  EXPECT_TRUE(refuses("model.glb", 2, "but got \"model.glb\""));
  EXPECT_TRUE(refuses("render model.glb", 2, "-o out.png"));
  EXPECT_TRUE(refuses("render -o a.png", 2, "MODEL"));
  for (const auto& [options, part] : {std::pair("--size 100", "--size: expected WIDTHxHEIGHT"),
                                      {"--samples 2", "1 or 4"},
                                      {"--eye 1,2", "X,Y,Z"},
                                      {"--fov nan", "--fov"},
                                      {"--background red", "#rrggbb"},
                                      {"--threads 0", "--threads"},
                                      {"--orbit 0,0 --camera 0", "only one of"},
                                      {"--target 0,0,0", "needs --eye"},
                                      {"--pose 2,0,0,0,0,1,0,0,0,0,1,0", "a rotation"},
                                      {"--meta ./model.glb", "named twice"},
                                      {"-o a.tiff", ".webp"},
                                      {"--frobnicate", "--frobnicate"}}) {
    EXPECT_TRUE(refuses(fmt::format("render model.glb -o a.png {}", options), 2, part));
  }
}

TEST_F(Program, TellsAFileFromAnOptionAndABenchFromAFilm) {
  EXPECT_TRUE(refuses("info '`up`.glb'", 1, "No such file"));
  EXPECT_EQ(run("bench model.glb --frames 1 --size 8x8 -o a%d.png").status, 0);
}

}  // namespace
}  // namespace spinney::test
