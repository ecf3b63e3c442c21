// Long runs must hold memory, mappings and open files flat.

#include <malloc.h>

#include <fstream>

#include "support/sample_scene.hpp"

namespace spinney::test {
namespace {

struct Usage {
  long heap_kib = 0;
  long resident_kib = 0;
  long mappings = 0;
  long open_files = 0;
};

Usage measure_usage() {
  Usage usage;
  const auto heap = mallinfo2();
  usage.heap_kib = static_cast<long>((heap.uordblks + heap.hblkhd) / 1024);
  std::ifstream("/proc/self/statm") >> usage.resident_kib >> usage.resident_kib;
  usage.resident_kib *= sysconf(_SC_PAGESIZE) / 1024;
  std::ifstream maps("/proc/self/maps");
  usage.mappings = std::count(std::istreambuf_iterator<char>(maps), {}, '\n');
  usage.open_files = std::distance(std::filesystem::directory_iterator("/proc/self/fd"), {});
  return usage;
}

/// Runs a fifth as many rounds first, for buffers to grow.
void expect_flat(int rounds, FunctionRef<void(int)> round) {
  for (int i = 0; i < rounds / 5; ++i) round(i);
  const Usage before = measure_usage();
  for (int i = 0; i < rounds; ++i) round(i);
  const Usage after = measure_usage();
  std::printf(
      "heap %ld to %ld KiB, resident %ld to %ld KiB, %ld to %ld mappings, %ld to %ld files\n",
      before.heap_kib, after.heap_kib, before.resident_kib, after.resident_kib, before.mappings,
      after.mappings, before.open_files, after.open_files);
  EXPECT_LE(after.heap_kib - before.heap_kib, 128);
  EXPECT_LE(after.resident_kib - before.resident_kib, 4096);
  EXPECT_LE(after.mappings - before.mappings, 8);
  EXPECT_EQ(after.open_files, before.open_files);
}

TEST(Soak, AHundredThousandSmallPictures) {
  Shot shot;
  const Entity ball = shot.add(make_sphere({50_cm, 8, 4}), {});
  const MaterialId paint = shot.scene.mesh(shot.scene.meshes(ball)[0]).material;
  shot.options.size = {32, 32};
  Engine engine({.threads = 2});
  Random random(1);
  expect_flat(100'000, [&](int round) {
    shot.scene.set_rotation(ball, random.rotation());
    shot.assets.materials.set(paint, {.base_color = random.color()});
    shot.options.samples = round % 2 == 0 ? 1 : 4;
    ASSERT_EQ(engine.render(shot.scene, shot.assets, shot.options).at(16, 16).alpha, 255);
  });
}

TEST(Soak, AThousandModelsLoadedDrawnAndReleased) {
  const ScratchFolder folder;
  const Shot sample = make_sample_scene();
  const std::array names = {"a.glb", "a.gltf", "a.json", "a.obj", "a.spny"};
  for (const char* name : names) save_scene(folder / name, sample.scene, sample.assets);

  Assets assets;
  Scene scene;
  Engine engine({.threads = 1});
  // Each format is imported, imported in a child, and read from the cache.
  const std::array<LoadOptions, 3> ways = {
      {{.threads = 1, .cache = {CacheUse::none}},
       {.threads = 1, .import_process = ImportProcess{SPINNEY_PROGRAM}, .cache = {CacheUse::none}},
       {.threads = 1, .cache = {.folder = folder / "cache"}}}};
  expect_flat(1000, [&](int round) {
    const auto turn = static_cast<std::size_t>(round);
    const Entity root =
        load_animated(scene, assets, folder / names[turn % names.size()], ways[turn % ways.size()]);
    const Image picture = engine.render(scene, assets, {.size = {32, 32}, .camera = Orbit()});
    ASSERT_NE(picture, Image(picture.size));
    static_cast<void>(raycast(scene, assets, {{0, 0, 9}}));
    release(scene, assets, root);
    ASSERT_EQ(scene.entity_count() + assets.geometries.count() + assets.materials.count() +
                  assets.textures.count(),
              0u);
  });
}

}  // namespace
}  // namespace spinney::test
