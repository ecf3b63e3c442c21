// With no option, a load reads and shows nothing that it should not, and survives its file.

#include <fmt/core.h>
#include <sys/stat.h>

#include <fstream>
#include <thread>

#include "assets/model_data.hpp"
#include "image/codecs.hpp"
#include "support/gltf_text.hpp"
#include "support/shot.hpp"

namespace spinney::test {
namespace {

class ByDefault : public testing::Test {
 protected:
  ByDefault() { std::filesystem::create_directories(folder / "upload"); }

  [[nodiscard]] Model with_picture(std::string_view uri, const LoadOptions& options = {}) const {
    GltfText file;
    file.set_image(fmt::format(R"("uri": "{}")", uri));
    return load_model(folder.write("upload/a.gltf", file.text()), options);
  }
  [[nodiscard]] Model with_buffer(std::string_view uri, const LoadOptions& options = {}) const {
    return load_model(folder.write("upload/a.gltf", GltfText().text(uri)), options);
  }

  ScratchFolder folder;
  const std::string png = png_of(Random(1).image({2, 2}));
};

TEST_F(ByDefault, ABufferIsReadOnlyUnderTheModelsFolder) {
  for (const char* name :
       {"private/a.bin", "textures/b.bin", "textures/c.png", "upload2/d.bin", "e.bin"}) {
    folder.write(name, GltfText().buffer);
    EXPECT_ERROR(with_buffer(std::string("../") + name), "`asset_root`");
    EXPECT_NO_THROW(
        static_cast<void>(with_buffer(std::string("../") + name, {.asset_root = folder.path()})));
  }
  std::filesystem::create_symlink("../private/a.bin", folder / "upload/link.bin");
  std::filesystem::create_directory_symlink("../private", folder / "upload/data");
  for (const char* uri : {"link.bin", "data/a.bin", "..%2Fprivate/a.bin", "x/../../private/a.bin",
                          "../private/absent.bin"}) {
    EXPECT_ERROR(with_buffer(uri), "outside the model's folder");
  }
  folder.write("upload/inner/own.bin", GltfText().buffer);
  EXPECT_TRUE(with_buffer("../upload/inner/own.bin").warnings().empty());
}

TEST_F(ByDefault, PicturesAndMaterialsAreAlsoReadFromAConventionalSibling) {
  for (const char* name : {"textures/a.png", "Images/wood/b.PNG"}) {
    folder.write(name, png);
    EXPECT_EQ(with_picture(std::string("../") + name).texture_count(), 1) << name;
  }
  folder.write("private/c.png", png);
  folder.write("textures/d.key", png);
  std::filesystem::create_directory_symlink("private", folder / "maps");
  for (const char* uri : {"../private/c.png", "../textures/d.key", "../maps/c.png"}) {
    const Model model = with_picture(uri);
    EXPECT_EQ(model.texture_count(), 0) << uri;
    EXPECT_TRUE(contains(model.warnings()[0], "`asset_root`"));
  }
  EXPECT_EQ(with_picture("../textures/a.png", {.asset_root = folder / "upload"}).texture_count(),
            0);

  folder.write("materials/a.mtl", "newmtl m\nmap_Kd ../textures/a.png\nmap_Ke ../private/c.png\n");
  const Model obj = load_model(folder.write(
      "upload/a.obj",
      "mtllib ../materials/a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"));
  EXPECT_EQ(obj.texture_count(), 1);
}

TEST_F(ByDefault, ACopyBesideTheModelStandsInForAPictureOutside) {
  folder.write("private/a.png", png);
  folder.write("upload/a.png", png);
  EXPECT_TRUE(std::filesystem::equivalent(with_picture("../private/a.png").side_files()[0],
                                          folder / "upload/a.png"));
}

TEST_F(ByDefault, TheCacheDoesNotHandOnWhatAWiderRootLetIn) {
  folder.write("private/a.png", png);
  const CacheOptions cache = {.folder = folder / "cache"};
  EXPECT_EQ(with_picture("../private/a.png", {.asset_root = folder.path(), .cache = cache})
                .texture_count(),
            1);
  EXPECT_EQ(with_picture("../private/a.png", {.cache = cache}).texture_count(), 0);
}

TEST_F(ByDefault, OnlyItsOwnerCanReadTheCache) {
  const mode_t before = ::umask(0);
  static_cast<void>(with_buffer("", {.cache = {.folder = folder / "made/cache"}}));
  ::umask(before);
  int count = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder / "made")) {
    EXPECT_EQ(static_cast<int>(entry.status().permissions()) & 077, 0) << entry.path();
    ++count;
  }
  EXPECT_EQ(count, 2);
}

TEST_F(ByDefault, AssimpRunsInAnotherProcessWithNoProgramOnThePath) {
  const std::string path = std::getenv("PATH");
  ::setenv("PATH", "/nonexistent", 1);
  const auto load = [&](const LoadOptions& options) {
    return load_model(folder.write("a.nff", "p 3\n0 0 0\n1 0 0\n0 1 0\n"), options);
  };
  const auto has_assimp = [] {
    std::ifstream maps("/proc/self/maps");
    return bool(contains(std::string(std::istreambuf_iterator<char>(maps), {}), "libassimp"));
  };
  const bool had_assimp = has_assimp();
  EXPECT_TRUE(load({}).warnings().empty());
  EXPECT_EQ(has_assimp(), had_assimp);
  static_cast<void>(load({.import_process = std::nullopt}));
  EXPECT_TRUE(has_assimp());
  ::setenv("PATH", path.c_str(), 1);
}

TEST_F(ByDefault, AFileThatIsRewrittenInPlaceChangesNoModelAndPoisonsNoEntry) {
  GltfText file;
  file.set_image(R"("uri": "a.png")");
  const std::filesystem::path path = folder.write("upload/a.glb", file.glb());
  const LoadOptions options = {.cache = {.folder = folder / "cache"}};
  // The picture's turn comes after the file has been opened, and before its mesh is read.
  folder.write("upload/a.png", png_of(Random(1).image({700, 700})));
  Progress progress;
  std::jthread writer([&](const std::stop_token& stop) {
    while (progress.share() < 0.1 && !stop.stop_requested()) std::this_thread::yield();
    folder.write("upload/a.glb", "");
  });
  const Model first = load_model(path, {.cache = options.cache, .progress = &progress});
  writer.join();
  folder.write("upload/a.glb", file.glb());
  const Model again = load_model(path, options);
  EXPECT_TRUE(again.is_from_cache());

  save_model(folder / "a.spny", first);
  const Model stored = load_model(folder / "a.spny");
  folder.write("a.spny", "");
  for (const Model& model : {first, again, stored}) {
    Shot shot;
    instantiate(shot.scene, shot.assets, model);
    EXPECT_EQ(shot.pixel_at(0.5, 0.5).alpha, 255);
  }
}

TEST_F(ByDefault, ATextureThatIsTooLargeIsScaledDownInLinearLight) {
  Image stripes = {{40'000, 2}, std::vector<Pixel>(80'000, {0, 0, 0, 255})};
  for (std::size_t i = 0; i < stripes.pixels.size(); i += 2) stripes.pixels[i].red = 255;
  const std::vector<std::byte> wide = encode_png(stripes);
  folder.write("upload/wide.png", as_text(wide));
  const Model model = with_picture("wide.png", {.limits = {.picture_side = 10'000}});
  EXPECT_TRUE(contains(model.warnings()[0], "scaled down from 40000x2 to 10000x1"));
  EXPECT_EQ(ModelData::of(model).textures.at(0).to_image().at(77, 0), shown({0.5f, 0, 0}));
  EXPECT_EQ(ModelData::of(with_picture("wide.png")).textures.at(0).size(), (Size{16384, 1}));
  EXPECT_EQ(load_texture(folder / "upload/wide.png").size(), (Size{16384, 1}));
}

TEST_F(ByDefault, ATextureThatCannotBeDecodedWithinTheLimitsRefusesTheModel) {
  const std::string header("\0\0\2\0\0\0\0\0\0\0\0\0\xff\xff\xff\xff\x18\0", 18);
  folder.write("upload/huge.tga", header + "pixels");
  EXPECT_ERROR(with_picture("huge.tga"), "65535x65535 is past the limit");
}

}  // namespace
}  // namespace spinney::test
