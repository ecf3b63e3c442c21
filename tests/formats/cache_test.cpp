#include <fstream>
#include <thread>

#include "assets/model_data.hpp"
#include "support/gltf_text.hpp"

namespace spinney::test {
namespace {

namespace fs = std::filesystem;

class Cache : public testing::Test {
 protected:
  Cache() {
    file.set_image(R"("uri": "../textures/paint.png")");
    file.members["scenes"] = R"([{"nodes": [0]}, {"nodes": []}])";
    folder.write("models/a.gltf", file.text("a.bin"));
    folder.write("models/a.bin", file.buffer);
  }

  [[nodiscard]] Model load(std::string_view name = "models/a.gltf") const {
    return load_model(folder / name, options);
  }
  [[nodiscard]] bool hits(std::string_view name = "models/a.gltf") const {
    return load(name).is_from_cache();
  }

  ScratchFolder folder;
  GltfText file;
  LoadOptions options = {.cache = {.folder = folder / "cache"}};
};

TEST_F(Cache, ServesTheSecondLoadWithItsWarningsAndSideFiles) {
  const Model first = load();
  const Model second = load();
  EXPECT_FALSE(first.is_from_cache());
  EXPECT_TRUE(second.is_from_cache());
  EXPECT_TRUE(contains(second.warnings()[0], "paint.png\" is missing"));
  EXPECT_TRUE(std::ranges::equal(first.warnings(), second.warnings()));
  EXPECT_EQ(second.side_files().size(), 1);
  EXPECT_EQ(second.scenes().size(), 2);
}

TEST_F(Cache, MissesOnceAfterAnyInputChanges) {
  const auto misses_once = [&] { return !hits() && hits(); };
  EXPECT_TRUE(misses_once());
  folder.write("textures/paint.png", png_of(Random(1).image({2, 2})));
  EXPECT_TRUE(misses_once());
  EXPECT_EQ(load().texture_count(), 1);
  file.buffer[0] = 1;
  folder.write("models/a.bin", file.buffer);
  EXPECT_TRUE(misses_once());
  folder.write("models/a.gltf", file.text("a.bin") + ' ');
  EXPECT_TRUE(misses_once());
  options.scene = 1;
  EXPECT_TRUE(misses_once());
}

TEST_F(Cache, ImportsAgainOverADamagedEntry) {
  EXPECT_FALSE(hits());
  const fs::path entry = fs::directory_iterator(folder / "cache")->path();
  std::fstream(entry).seekp(-400, std::ios::end) << std::string(400, 'x');
  EXPECT_FALSE(hits());
  EXPECT_TRUE(hits());
  fs::resize_file(entry, 100);
  EXPECT_FALSE(hits());
}

TEST_F(Cache, FailsNoLoadIfItCannotBeWrittenAndCanBeOnlyRead) {
  options.cache.use = CacheUse::read;
  EXPECT_FALSE(hits() || hits());
  options.cache = {.folder = folder / "models/a.bin/cache"};
  EXPECT_FALSE(hits() || hits());
}

TEST_F(Cache, RemovesTheLeastRecentlyUsedAndNothingOfTheUsers) {
  for (const char* name : {"models/b.gltf", "models/c.gltf"}) {
    folder.write(name, file.text("a.bin"));
  }
  folder.write("cache/mine.spny", "mine");
  EXPECT_FALSE(hits());
  options.cache.max_bytes = cache_info(options.cache).bytes * 5 / 2;
  EXPECT_FALSE(hits("models/b.gltf"));
  EXPECT_TRUE(hits());
  EXPECT_FALSE(hits("models/c.gltf"));
  EXPECT_EQ(cache_info(options.cache).entries, 2);
  EXPECT_TRUE(hits());
  EXPECT_FALSE(hits("models/b.gltf"));
  clear_cache(options.cache);
  EXPECT_EQ(cache_info(options.cache).entries, 0);
  EXPECT_EQ(folder.read("cache/mine.spny"), "mine");
}

TEST_F(Cache, DoesNotLetAnEntryOrALinkPastAnAssetRoot) {
  folder.write("textures/paint.png", png_of(Random(1).image({2, 2})));
  options.asset_root = folder.path();
  EXPECT_EQ(load().texture_count(), 1);
  options.asset_root = folder / "models";
  EXPECT_EQ(load().texture_count(), 0);
  fs::rename(folder / "models/a.bin", folder / "models-a.bin");
  fs::create_symlink(folder / "models-a.bin", folder / "models/a.bin");
  EXPECT_ERROR(load(), "outside the folder that `asset_root` allows");
}

TEST_F(Cache, StandsBehindAPoolThatGivesAllThreadsOneCopy) {
  ModelPool pool(options);
  std::array<const ModelData*, 6> copies{};
  {
    std::vector<std::jthread> threads;
    threads.reserve(copies.size());
    for (const ModelData*& copy : copies) {
      threads.emplace_back([&] { copy = &ModelData::of(pool.get(folder / "models/a.gltf")); });
    }
  }
  const Model model = pool.get(folder / "models/../models/a.gltf");
  EXPECT_EQ(std::ranges::count(copies, &ModelData::of(model)), 6);
  pool.forget(folder / "models/a.gltf");
  EXPECT_NE(&ModelData::of(pool.get(folder / "models/a.gltf")), &ModelData::of(model));

  EXPECT_ERROR(pool.get(folder / "late.gltf"), "late.gltf");
  folder.write("late.gltf", GltfText().text());
  EXPECT_TRUE(pool.get(folder / "late.gltf").warnings().empty());
}

}  // namespace
}  // namespace spinney::test
