// What wind adds to a frame. Calm and windy frames are drawn in turn.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <spinney/spinney.hpp>

namespace spinney {
namespace {

/// Of the demo, or of the world that SPINNEY_WIND_WORLD names. The argument is the wind's strength.
void wind_frame(benchmark::State& state) {
  using Clock = std::chrono::steady_clock;
  const char* folder = std::getenv("SPINNEY_WIND_WORLD");
  World world = folder != nullptr ? load_world(folder) : run_job(GrowJob());
  Scene scene;
  Field& field = *scene.field(instantiate(scene, std::move(world.field), world.setting).root);
  const RenderOptions options = {.size = {1920, 1080},
                                 .environment = make_environment(world.setting),
                                 .background = EnvironmentBackground()};
  Engine engine;
  Image picture;
  const auto milliseconds_in = [&](double strength) {
    field.set_wind({.strength = strength});
    const Clock::time_point start = Clock::now();
    engine.render(scene, {}, options, picture);
    return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
  };
  const auto strength = static_cast<double>(state.range(0));
  milliseconds_in(strength);
  std::vector<double> calms;
  std::vector<double> ratios;
  while (state.KeepRunning()) {
    field.set_time(field.time() + 0.3_s);
    calms.push_back(milliseconds_in(0));
    ratios.push_back(milliseconds_in(strength) / calms.back());
  }
  std::ranges::sort(calms);
  std::ranges::sort(ratios);
  state.counters["calm_ms"] = calms[calms.size() / 2];
  state.counters["ratio"] = ratios[ratios.size() / 2];
}

BENCHMARK(wind_frame)
    ->Arg(5)
    ->Arg(20)
    ->Iterations(15)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace spinney
