// Loading, with and without the cache, beside Assimp's own import. SPINNEY_LOAD_MODEL names a
// model; without it, an OBJ of a million triangles is written.

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <benchmark/benchmark.h>
#include <unistd.h>

#include <cmath>
#include <cstdlib>
#include <fstream>
#include <spinney/spinney.hpp>

namespace spinney {
namespace {

namespace fs = std::filesystem;

void write_hills(const fs::path& path) {
  constexpr int side = 708;
  std::ofstream file(path);
  file << std::fixed;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const double u = column / (side - 1.0);
      const double v = row / (side - 1.0);
      file << "v " << u << ' ' << 0.05 * std::sin(30 * u) * std::cos(23 * v) << ' ' << v << '\n';
      file << "vt " << u << ' ' << v << '\n';
    }
  }
  const auto add_face = [&](std::initializer_list<int> corners) {
    file << 'f';
    for (const int corner : corners) file << ' ' << corner << '/' << corner;
    file << '\n';
  };
  for (int i = 1; i <= side * (side - 1); ++i) {
    if (i % side == 0) continue;
    add_face({i, i + side, i + 1});
    add_face({i + 1, i + side, i + side + 1});
  }
}

/// The model, and a cache of its own.
struct Scratch {
  fs::path folder = fs::temp_directory_path() / ("spinney-bench-" + std::to_string(::getpid()));
  fs::path model = folder / "hills.obj";
  LoadOptions options = {.cache = {.folder = folder}};

  Scratch() {
    fs::create_directories(folder);
    if (const char* given = std::getenv("SPINNEY_LOAD_MODEL")) {
      model = given;
    } else {
      write_hills(model);
    }
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  void load() const {
    Scene scene;
    Assets assets;
    load_animated(scene, assets, model, options);
  }
};

void load_by_assimp_alone(benchmark::State& state) {
  const Scratch scratch;
  while (state.KeepRunning()) {
    const aiScene* scene = aiImportFile(scratch.model.c_str(), aiProcess_Triangulate |
                                                                   aiProcess_JoinIdenticalVertices |
                                                                   aiProcess_GenSmoothNormals);
    if (scene == nullptr) state.SkipWithError(aiGetErrorString());
    aiReleaseImport(scene);
  }
}

void load_without_cache(benchmark::State& state) {
  Scratch scratch;
  scratch.options.cache.use = CacheUse::none;
  while (state.KeepRunning()) scratch.load();
}

void load_and_fill_cache(benchmark::State& state) {
  const Scratch scratch;
  while (state.KeepRunning()) {
    clear_cache(scratch.options.cache);
    scratch.load();
  }
}

void load_from_cache(benchmark::State& state) {
  const Scratch scratch;
  scratch.load();
  while (state.KeepRunning()) scratch.load();
}

BENCHMARK(load_by_assimp_alone)->Iterations(2)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(load_without_cache)->Iterations(2)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(load_and_fill_cache)->Iterations(2)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK(load_from_cache)->Iterations(20)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace spinney
