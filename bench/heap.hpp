#pragma once

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <random>

#include "spinney/spinney.hpp"

namespace spinney {

/// Textured objects of about 1,000 triangles each, heaped on a table that fills the picture, under
/// the default environment.
struct Heap {
  explicit Heap(std::int64_t count) {
    std::mt19937 random(1);
    const auto between = [&](float low, float high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    Image pattern({256, 256});
    for (Pixel& pixel : pattern.pixels) pixel = {static_cast<std::uint8_t>(random()), 140, 90, 255};
    const MaterialId material = assets.materials.add(
        {.base_color_map = {.texture = assets.textures.add(Texture(pattern))}});
    const std::array shapes = {assets.geometries.add(make_sphere(1_m)),
                               assets.geometries.add(make_torus())};
    const float size = 0.5f / std::sqrt(static_cast<float>(count));
    for (std::int64_t i = 0; i < count; ++i) {
      const Transform place = {{between(-1, 1), between(0, 2 * size), between(-1, 1)},
                               {between(-1, 1), between(-1, 1), between(-1, 1), 1},
                               Vec3(size * between(1, 1.8f))};
      create_mesh(scene, shapes.at(static_cast<std::size_t>(i % 2)), material,
                  {.transform = place});
    }
    create_mesh(scene, assets.geometries.add(make_plane({8_m, 8_m})), material,
                {.transform = {.rotation = rotation_about({1, 0, 0}, -90_deg)}});
  }

  Assets assets;
  Scene scene;
  Engine engine;
  RenderOptions options = {
      .size = {640, 480}, .samples = 1, .camera = Viewpoint{look_at({0, 2.4, 2.2}, DVec3(0))}};
};

/// Runs the two in turn, and reports the ratio of their median times as "times_plain".
template <class Plain, class Other>
void compare_in_turn(benchmark::State& state, const Plain& plain, const Other& other) {
  std::array<std::vector<double>, 2> times;
  const auto time = [](const auto& work, std::vector<double>& all) {
    const auto start = std::chrono::steady_clock::now();
    work();
    all.push_back(
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
            .count());
  };
  while (state.KeepRunning()) {
    time(plain, times[0]);
    time(other, times[1]);
  }
  for (std::vector<double>& all : times) std::ranges::sort(all);
  state.counters["plain_ms"] = times[0][times[0].size() / 2];
  state.counters["times_plain"] = times[1][times[1].size() / 2] / times[0][times[0].size() / 2];
}

}  // namespace spinney
