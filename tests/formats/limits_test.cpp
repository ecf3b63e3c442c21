// What a program does about files from strangers: limits, and side files from a resolver.

#include <thread>

#include "core/bytes.hpp"
#include "support/animated_gltf.hpp"
#include "support/gltf_text.hpp"
#include "support/sample_scene.hpp"

namespace spinney::test {
namespace {

TEST(Limits, RefuseAModelInEveryFormatAndFromTheCache) {
  const ScratchFolder folder;
  const Shot sample = make_sample_scene();
  const auto load = [&](const char* name, const LoadLimits& limits) {
    return load_model(folder / name, {.cache = {.folder = folder / "cache"}, .limits = limits});
  };
  for (const char* name : {"a.glb", "a.json", "a.spny", "a.obj"}) {
    SCOPED_TRACE(name);
    save_scene(folder / name, sample.scene, sample.assets);
    EXPECT_ERROR(load(name, {.vertices = 50}), "past the limit of 50 (`limits.vertices`)");
    EXPECT_ERROR(load(name, {.texels = 5}), "past the limit of 5 texels (`limits.texels`)");
    EXPECT_GT(load(name, {}).texture_count(), 0);
    EXPECT_ERROR(load(name, {.texels = 5}), "`limits.texels`");
    EXPECT_ERROR(load(name, {.vertices = 50}), "`limits.vertices`");
    EXPECT_ERROR(load(name, {.file_bytes = 1000}), "`limits.file_bytes`");
  }
  for (const char* name : {"a.glb", "a.json", "a.spny"}) {
    EXPECT_ERROR(load(name, {.instances = 2}), "`limits.instances`");
  }
  for (const char* name : {"a.glb", "a.json"}) {
    EXPECT_ERROR(load(name, {.nesting = 4}), "`limits.nesting`");
  }
  for (const char* name : {"a.glb", "a.json", "a.obj", "a.spny"}) {
    SCOPED_TRACE(name);
    const Model small = load(name, {.picture_side = 2});
    EXPECT_TRUE(
        contains(small.warnings()[0], "scaled down from 3x2 to 2x1 (`limits.picture_side`)"));
    EXPECT_EQ(small.texture_count(), load(name, {}).texture_count());
    // The second time, the cache has it.
    for (int time = 0; time < 2; ++time) {
      EXPECT_ERROR(load(name, {.nodes = 2}), "nodes is past the limit of 2 (`limits.nodes`)");
      EXPECT_ERROR(load(name, {.time = seconds(1e-9)}), "time limit of 1e-09 s (`limits.time`)");
      EXPECT_ERROR(load(name, {.memory_bytes = 1000}), "(`limits.memory_bytes`)");
      static_cast<void>(load(name, {}));
    }
  }
  EXPECT_ERROR(load("a.glb", {.nesting = 0}), "limits.nesting is 0");
  folder.write("a.dae", "<COLLADA><a><b><c/></b></a></COLLADA>");
  EXPECT_ERROR(load("a.dae", {.nesting = 3}), "`limits.nesting`");
}

TEST(Limits, RefuseASmallFileThatClaimsToBeHuge) {
  GltfText file;
  file.accessors.emplace_back(R"({"componentType": 5126, "type": "VEC3", "count": 15000000})");
  file.set_primitive(R"({"attributes": {"POSITION": 3}})");
  EXPECT_ERROR(load_text(file.text()), "does not store");
}

TEST(Limits, CountTheKeysOfAllClips) {
  const ScratchFolder folder;
  const Model puppet = load_text(make_puppet().glb());
  for (const char* name : {"a.glb", "a.json", "a.spny"}) {
    save_model(folder / name, puppet);
    EXPECT_ERROR(load_model(folder / name, {.limits = {.keys = 5}}),
                 "keys is past the limit of 5 (`limits.keys`)");
    EXPECT_EQ(load_model(folder / name, {.limits = {.keys = 6}}).clips().size(), 3);
  }
}

TEST(Limits, HoldASmallFileToTheMemoryThatItWouldTake) {
  GltfText file;
  const Image flat = {{1024, 1024}, std::vector<Pixel>(1 << 20, {9, 9, 9, 255})};
  file.set_image(R"("bufferView": )" + file.add_view(png_of(flat)));
  const std::string glb = file.glb();
  ASSERT_LT(glb.size(), 100'000);
  const auto load = [&](std::uint64_t mebibytes) {
    return load_model(ModelBytes{as_bytes(glb), "a.glb"},
                      {.limits = {.memory_bytes = mebibytes << 20}});
  };
  EXPECT_ERROR(load(3), "a.glb: it was stopped at its memory limit of 3 MiB");
  EXPECT_ERROR(load(5), "memory limit of 5 MiB");
  EXPECT_EQ(load(12).texture_count(), 1);
}

TEST(LoadProgress, RisesToOneAndLetsAnotherThreadCancel) {
  GltfText gltf;
  gltf.set_image(R"("uri": "a.png")");
  for (const auto& [name, content] : std::map<std::string, std::string>{
           {"a.gltf", gltf.text()},
           {"a.obj", "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"}}) {
    Progress progress;
    bool cancels = false;
    double share_on_the_way = 0;
    const auto resolve = [&](std::string_view) {
      share_on_the_way = progress.share();
      if (cancels) std::thread([&] { progress.cancel(); }).join();
      return std::optional<std::vector<std::byte>>();
    };
    const ModelBytes file = {.bytes = as_bytes(content), .name = name, .resolver = resolve};
    static_cast<void>(load_model(file, {.progress = &progress}));
    EXPECT_TRUE(share_on_the_way > 0 && share_on_the_way < 1);
    EXPECT_EQ(progress.share(), 1);
    cancels = true;
    EXPECT_ERROR(load_model(file, {.progress = &progress}), name + ": it was cancelled");
    EXPECT_LT(progress.share(), 1);
  }
}

class Resolving : public testing::Test {
 protected:
  [[nodiscard]] Model load(const char* name, std::string_view content,
                           const LoadOptions& options = {}) {
    const auto resolve = [&](std::string_view path) -> std::optional<std::vector<std::byte>> {
      asked.emplace_back(path);
      const auto found = files.find(std::string(path));
      if (found == files.end()) return std::nullopt;
      const Bytes bytes = as_bytes(found->second);
      return std::vector(bytes.begin(), bytes.end());
    };
    return load_model(ModelBytes{.bytes = as_bytes(content), .name = name, .resolver = resolve},
                      options);
  }

  std::map<std::string, std::string> files;
  std::vector<std::string> asked;
};

TEST_F(Resolving, GivesSideFilesByRelativePathOnly) {
  const GltfText file;
  files["data/a b.bin"] = file.buffer;
  EXPECT_TRUE(load("a.gltf", file.text("data/a%20b.bin")).warnings().empty());
  EXPECT_ERROR(load("a.gltf", file.text("data/a%20b.bin"), {.limits = {.file_bytes = 10}}),
               "`limits.file_bytes`");
  EXPECT_ERROR(load("a.gltf", file.text("/top/b.bin")), "absolute path");
  for (const std::string& path : asked) EXPECT_FALSE(path.starts_with('/')) << path;
}

TEST_F(Resolving, ServesAChildProcessToo) {
  files["maps/a.mtl"] = "newmtl m\nmap_Kd C:\\work\\a.png\nmap_Ks absent.png\n";
  files["maps/a.png"] = png_of(Random(1).image({2, 2}));
  const Model model =
      load("a.obj",
           "mtllib maps/a.mtl\nusemtl m\nv 0 0 0 1 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n",
           {.import_process = {{SPINNEY_PROGRAM}}});
  EXPECT_EQ(model.texture_count(), 1);
  EXPECT_TRUE(contains(model.warnings().back(), "absent.png"));
}

}  // namespace
}  // namespace spinney::test
