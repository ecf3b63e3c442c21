// What it costs to move the sun, beside a frame of the same world.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <spinney/spinney.hpp>

namespace spinney {
namespace {

/// The argument is the picture's height. The demo's clock runs from its afternoon into the night.
void sky_moving_sun(benchmark::State& state) {
  using Clock = std::chrono::steady_clock;
  using Milliseconds = std::chrono::duration<double, std::milli>;
  World world = run_job(GrowJob());
  const Setting& setting = world.setting;
  Scene scene;
  const WorldInstance instance = instantiate(scene, std::move(world.field), setting);
  const auto height = static_cast<int>(state.range(0));
  RenderOptions options = {.size = {height * 16 / 9, height},
                           .camera = instance.cameras[0],
                           .background = EnvironmentBackground()};
  Engine engine;
  Image picture;
  const Clock::time_point first = Clock::now();
  options.environment = set_world_time(scene, instance, setting, {});
  state.counters["first_sky_ms"] = Milliseconds(Clock::now() - first).count();
  engine.render(scene, {}, options, picture);

  const Duration step =
      setting.day.value_or(Day()).duration / static_cast<double>(state.max_iterations);
  std::vector<double> skies;
  std::vector<double> frames;
  for (Duration time = step; state.KeepRunning(); time += step) {
    const Clock::time_point start = Clock::now();
    options.environment = set_world_time(scene, instance, setting, time);
    const Clock::time_point moved = Clock::now();
    engine.render(scene, {}, options, picture);
    skies.push_back(Milliseconds(moved - start).count());
    frames.push_back(Milliseconds(Clock::now() - moved).count());
  }
  std::ranges::sort(skies);
  std::ranges::sort(frames);
  state.counters["sky_ms"] = skies[skies.size() / 2];
  state.counters["worst_sky_ms"] = skies.back();
  state.counters["frame_ms"] = frames[frames.size() / 2];
  state.counters["ratio"] = skies[skies.size() / 2] / frames[frames.size() / 2];
}

BENCHMARK(sky_moving_sun)
    ->Arg(360)
    ->Arg(1080)
    ->Iterations(24)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace spinney
