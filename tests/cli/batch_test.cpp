#include <sys/stat.h>

#include <fstream>
#include <set>

#include "cli/program.hpp"
#include "formats/common/json.hpp"

namespace spinney::test {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string>;

class BatchRun : public Program {
 protected:
  BatchRun() {
    folder.write("in/a/chair.glb", folder.read("model.glb"));
    folder.write("in/b/chair.glb", GltfText().glb());
    folder.write("in/b/chair.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    folder.write("in/b/._chair.obj", "what macOS leaves");
    folder.write("in/package.json", R"({"data": 1})");
  }

  [[nodiscard]] Outcome batch(std::string_view arguments) const {
    return run(fmt::format("batch -o pics --size 16x16 {}", arguments));
  }

  [[nodiscard]] Names files() const {
    Names names;
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / "pics")) {
      if (entry.is_regular_file()) names.insert(entry.path().lexically_relative(folder / "pics"));
    }
    return names;
  }

  /// Each model's error, or else its whole line.
  [[nodiscard]] std::map<std::string, std::string> report(
      std::string_view name = "pics/report.jsonl") const {
    std::map<std::string, std::string> lines;
    std::istringstream text(folder.read(name));
    for (std::string line; std::getline(text, line);) {
      const JsonDocument json(line);
      EXPECT_NE(json.root()["ok"].is_true(), bool(json.root()["error"]));
      EXPECT_TRUE(
          lines.emplace(json.root()["model"].text(), json.root()["error"].text_or(line)).second);
    }
    return lines;
  }
};

TEST_F(BatchRun, MirrorsTheTreeAndDrawsWhatRenderDoes) {
  const Outcome outcome = batch("in --orbit 10,10 --ground --jobs 2");
  EXPECT_EQ(std::pair(outcome.status, outcome.errors), std::pair(0, std::string()));
  EXPECT_EQ(files(), (Names{"a/chair.glb.png", "b/chair.glb.png", "b/chair.obj.png", "index.html",
                            "report.jsonl"}));
  ASSERT_EQ(run("render in/b/chair.obj -o one.png --size 16x16 --orbit 10,10 --ground").status, 0);
  EXPECT_EQ(folder.read("pics/b/chair.obj.png"), folder.read("one.png"));
  EXPECT_TRUE(contains(report().at("in/b/chair.obj"),
                       R"("pictures": ["b/chair.obj.png"], "triangles": 1,)"));
}

TEST_F(BatchRun, DrawsEachViewWithItsData) {
  folder.write("%d.glb", folder.read("model.glb"));
  ASSERT_EQ(batch("%d.glb --views 2 --ground --format webp --depth depth.npy").status, 0);
  EXPECT_EQ(files(), (Names{"%d.glb.0.webp", "%d.glb.0.depth.npy", "%d.glb.1.webp",
                            "%d.glb.1.depth.npy", "index.html", "report.jsonl"}));
  ASSERT_EQ(run("render model.glb -o one.webp --size 16x16 --orbit 210,20 --ground").status, 0);
  EXPECT_EQ(folder.read("pics/%d.glb.1.webp"), folder.read("one.webp"));

  ASSERT_EQ(batch("%d.glb --views top,front --turntable --fps 2 --duration 1 --ids ids.npy").status,
            0);
  EXPECT_TRUE(contains(folder.read("pics/%d.glb.front.png"), "acTL"));
  EXPECT_TRUE(files().contains("%d.glb.top.ids_0001.npy"));
  EXPECT_TRUE(contains(batch("%d.glb --views '0,0;90,45'").output, "1 drawn"));
}

TEST_F(BatchRun, GoesOnPastModelsThatFailOrHang) {
  folder.write("in/<b>&.glb", "glTF");
  ASSERT_EQ(::mkfifo((folder / "stuck.obj").c_str(), 0600), 0);
  const Outcome stuck = batch("stuck.obj --time-limit 0.1");
  EXPECT_TRUE(contains(stuck.errors, "stuck.obj: it was stopped at its time limit"));
  EXPECT_TRUE(contains(batch("stuck.obj --memory-limit 1").errors, "memory limit"));

  const Outcome outcome = batch("in in/absent.stl");
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(std::ranges::count(outcome.errors, '\n'), 2);
  EXPECT_TRUE(contains(outcome.output, "3 drawn, 0 already there, 2 failed"));
  EXPECT_TRUE(contains(report().at("in/absent.stl"), "No such file"));
  const std::string page = folder.read("pics/index.html");
  EXPECT_TRUE(contains(page, "in/&#60;b&#62;&#38;.glb: "));
  EXPECT_TRUE(contains(page, R"(<img src="b/chair.obj.png")"));
}

TEST_F(BatchRun, DoesAgainOnlyWhatIsMissingOrChanged) {
  ASSERT_EQ(batch("in").status, 0);
  EXPECT_TRUE(contains(batch("in --jobs 1").output, "0 drawn, 3 already there"));
  fs::remove(folder / "pics/a/chair.glb.png");
  folder.write("in/b/chair.obj", "v 0 0 0\nv 2.5 0 0\nv 0 1 0\nf 1 2 3\n");
  EXPECT_TRUE(contains(batch("in").output, "2 drawn, 1 already there"));
  const std::string lines = folder.read("pics/report.jsonl");
  folder.write("pics/report.jsonl", lines.substr(0, lines.size() - 5));
  EXPECT_TRUE(contains(batch("in").output, "1 drawn, 2 already there"));
  EXPECT_EQ(report().size(), 3);
  EXPECT_TRUE(contains(batch("in --redo").output, "3 drawn"));
  EXPECT_TRUE(contains(batch("in --samples 1").output, "3 drawn"));
}

TEST_F(BatchRun, KeepsWhatOtherRunsLeftInTheFolder) {
  ASSERT_EQ(batch("in/a").status, 0);
  const std::string first = folder.read("pics/chair.glb.png");
  const Outcome second = batch("in/b /absent/x.obj");
  EXPECT_TRUE(contains(second.errors, "chair.glb.png is the picture of another model"));
  EXPECT_EQ(folder.read("pics/chair.glb.png"), first);
  EXPECT_TRUE(contains(batch("in/a").output, "1 already there"));
  EXPECT_TRUE(contains(batch("in/b/chair.obj").output, "1 already there"));
  EXPECT_EQ(batch("in/b --redo").status, 0);
}

TEST_F(BatchRun, TrustsNoLineWhosePictureWasDrawnOver) {
  ASSERT_EQ(batch("in --shard 1/2").status, 0);
  ASSERT_EQ(batch("in --samples 1").status, 0);
  EXPECT_TRUE(contains(batch("in").output, "3 drawn"));
}

TEST_F(BatchRun, SharesOutAListHoweverItIsOrderedOrSaved) {
  folder.write("one.txt", "in/b/chair.obj\nin/a/chair.glb\nin/b/chair.glb\nin/a/../a/chair.glb");
  folder.write(
      "in/two.txt",
      "\xef\xbb\xbf# chairs\r\n\"a\\chair.glb\"\r\n\r\nb/chair.glb \r\nin/b/chair.obj\r\n");
  ASSERT_EQ(batch("@one.txt --shard 1/2").status, 0);
  ASSERT_EQ(batch("@in/two.txt --shard 0/2").status, 0);
  EXPECT_EQ(report("pics/report-1-of-2.jsonl").size(), 2);
  EXPECT_TRUE(report("pics/report-2-of-2.jsonl").contains("in/b/chair.glb"));
  EXPECT_TRUE(contains(batch("@- <one.txt").output, "0 drawn, 3 already there"));
  EXPECT_EQ(batch("in --shard 5/5").status, 0);
}

TEST_F(BatchRun, ConfinesModelsToTheirInputFolder) {
  const GltfText file;
  folder.write("secret.bin", file.buffer);
  folder.write("in/nosy.gltf", file.text("../secret.bin"));
  fs::create_symlink("../model.glb", folder / "in/link.glb");
  fs::create_directory_symlink("..", folder / "in/loop");
  EXPECT_EQ(batch("in").status, 1);
  EXPECT_TRUE(contains(report().at("in/nosy.gltf"), "--asset-root"));
  EXPECT_TRUE(contains(report().at("in/link.glb"), "--asset-root"));
  EXPECT_EQ(batch("in --asset-root .").status, 0);
}

TEST_F(BatchRun, ReadsTheCacheButFillsItOnlyWhenAsked) {
  ASSERT_EQ(batch("in --cache-dir cache").status, 0);
  EXPECT_FALSE(fs::exists(folder / "cache"));
  ASSERT_EQ(batch("in --cache-dir cache --redo --fill-cache").status, 0);
  ASSERT_EQ(batch("in --cache-dir cache --redo").status, 0);
  EXPECT_TRUE(contains(report().at("in/b/chair.obj"), R"("from_cache": true)"));
}

TEST_F(BatchRun, RefusesWrongUsageBeforeAnyWork) {
  for (const char* options : {"--shard 3/2", "--shard 1", "--views side", "--views 2 --eye 1,1,1",
                              "--depth a/b.npy", "--format jpg --turntable"}) {
    EXPECT_TRUE(refuses(fmt::format("batch in -o pics {}", options), 2, "spinney: "));
  }
  EXPECT_TRUE(refuses("batch in", 2, "-o"));
  EXPECT_TRUE(refuses("batch @absent.txt -o pics", 1, "absent.txt: the list cannot be read"));
  EXPECT_TRUE(refuses("batch in -o pics --environment absent.hdr", 1, "absent.hdr"));
  fs::create_directory(folder / "empty");
  EXPECT_TRUE(refuses("batch empty -o pics", 1, "empty: there is no model there"));
  EXPECT_FALSE(fs::exists(folder / "pics"));
}

TEST_F(BatchRun, DrawsAgainWhenAnyInputOrOutputHasChanged) {
  GltfText file;
  file.set_image(R"("uri": "maps/a.png")");
  folder.write("one/a.gltf", file.text("a.bin"));
  folder.write("one/a.bin", file.buffer);
  folder.write("sky.png", png_of(Random(1).image({4, 2})));
  const auto draws_once = [&] {
    constexpr std::string_view arguments =
        "one --environment sky.png --views 2 --turntable --fps 1 --depth d.npy";
    return batch(arguments).output.starts_with("1 drawn") &&
           batch(arguments).output.starts_with("0 drawn, 1 already");
  };
  EXPECT_TRUE(draws_once());
  folder.write("one/maps/A.PNG", png_of(Random(2).image({2, 2})));
  EXPECT_TRUE(draws_once()) << "a texture that was missing";
  const fs::file_time_type time = fs::last_write_time(folder / "one/a.bin");
  file.buffer[2] = 1;
  fs::last_write_time(folder.write("one/a.bin", file.buffer), time);
  EXPECT_TRUE(draws_once()) << "a buffer of the same size and time";
  folder.write("one/maps/A.PNG", png_of(Random(3).image({2, 2})));
  EXPECT_TRUE(draws_once()) << "a texture";
  folder.write("sky.png", png_of(Random(4).image({4, 2})));
  EXPECT_TRUE(draws_once()) << "the environment";
  folder.write("pics/a.gltf.1.png", "");
  EXPECT_TRUE(draws_once()) << "an empty picture";
  ASSERT_TRUE(fs::remove(folder / "pics/a.gltf.1.d_0002.npy"));
  EXPECT_TRUE(draws_once()) << "a frame's depth";

  fs::copy_file(SPINNEY_PROGRAM, folder / "copy");
  program = "./copy";
  EXPECT_FALSE(draws_once()) << "the same program elsewhere";
  std::ofstream(folder / "copy", std::ios::app) << "another build";
  EXPECT_TRUE(draws_once()) << "another program";
}

TEST_F(BatchRun, FailsAModelThatDrawsNothing) {
  GltfText file;
  folder.write("some/one_sided.glb", file.glb());
  file.set_primitive(R"({"attributes": {"POSITION": 0}, "indices": 2, "material": 0})");
  file.members["materials"] =
      R"([{"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0]}}])";
  folder.write("some/clear.glb", file.glb());
  file.members["nodes"] = "[{}]";
  folder.write("some/empty.glb", file.glb());
  for (const char* background : {"transparent", "environment", "ffffff"}) {
    EXPECT_EQ(batch(fmt::format("some --views back,front --background {}", background)).status, 1);
    for (const char* name : {"some/clear.glb", "some/empty.glb"}) {
      EXPECT_TRUE(contains(report().at(name), "it draws nothing"));
    }
    EXPECT_EQ(files(), (Names{"one_sided.glb.back.png", "one_sided.glb.front.png", "index.html",
                              "report.jsonl"}));
  }
}

TEST_F(BatchRun, TellsApartNamesThatAreNotUtf8) {
  for (const char* name : {"odd/\xe4.glb", "odd/\xf6.glb"}) folder.write(name, GltfText().glb());
  EXPECT_EQ(batch("odd").status, 0);
  for (const char* name : {R"("odd/\udce4.glb")", R"("odd/\udcf6.glb")", R"(["\udcf6.glb.png"])"}) {
    EXPECT_TRUE(contains(folder.read("pics/report.jsonl"), name));
  }
  EXPECT_TRUE(batch("odd").output.starts_with("0 drawn, 2 already"));
}

TEST_F(BatchRun, KeepsOneModelFromTheFilesOfAnother) {
  folder.write("uploads/first/a.bin", GltfText().buffer);
  folder.write("uploads/second/b.gltf", GltfText().text("../first/a.bin"));
  EXPECT_TRUE(contains(batch("uploads").errors, "--asset-root"));
  EXPECT_EQ(batch("uploads --asset-root uploads").status, 0);
}

TEST_F(BatchRun, RemovesOutputsThatNoLongerShowTheModel) {
  folder.write("one/a.glb", GltfText().glb());
  EXPECT_EQ(batch("one --turntable --fps 1 --depth d.npy").status, 0);
  EXPECT_EQ(batch("one --turntable --fps 0.5 --depth d.npy").status, 0);
  const Names both_frames = {"a.glb.png", "a.glb.d_0000.npy", "a.glb.d_0001.npy", "index.html",
                             "report.jsonl"};
  EXPECT_EQ(files(), both_frames);
  folder.write("one/a.glb", "spoilt");
  EXPECT_EQ(batch("one --turntable --fps 0.5 --depth d.npy").status, 1);
  EXPECT_EQ(files(), (Names{"index.html", "report.jsonl"}));

  EXPECT_EQ(batch("in").status, 0);
  EXPECT_EQ(batch("in --camera mistyped").status, 1);
  EXPECT_TRUE(files().contains("a/chair.glb.png"));
}

TEST_F(BatchRun, SparesAPictureThatAReportOfVersion1GivesToAnotherModel) {
  folder.write("pics/chair.glb.png", "another's");
  folder.write("pics/report.jsonl",
               R"({"model": "old/chair.glb", "ok": true, "stamp": "b0d3c26c9f7f195f)"
               R"(00000000000000010000000000000002"})"
               "\n");
  EXPECT_TRUE(contains(batch("in/a").errors, "is the picture of another model"));
  EXPECT_EQ(folder.read("pics/chair.glb.png"), "another's");
}

TEST_F(BatchRun, TakesListsWithZerosAndFilesThatTheShellOpened) {
  folder.write("list", std::string("a\0b\0", 4));
  folder.write("a/one.glb", GltfText().glb());
  folder.write("b/two.glb", GltfText().glb());
  folder.write("sky.png", png_of(Random(1).image({4, 2})));
  EXPECT_TRUE(batch("@- --environment /dev/fd/5 <list 5<sky.png").output.starts_with("2 drawn"));
}

}  // namespace
}  // namespace spinney::test
