#include <fmt/core.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "commands.hpp"
#include "film.hpp"
#include "outputs.hpp"
#include "stopwatch.hpp"

namespace spinney::cli {
namespace {

double peak_mebibytes() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<double>(usage.ru_maxrss) / 1024;
}

/// With its times and counts for one frame.
std::vector<StageCost> mean_costs(Engine& engine, int frames) {
  std::vector<StageCost> stages = engine.take_costs();
  for (StageCost& stage : stages) {
    stage.milliseconds /= frames;
    stage.count /= static_cast<std::uint64_t>(frames);
  }
  return stages;
}

std::string stages_as_json(std::span<const StageCost> stages) {
  std::string text;
  for (const StageCost& stage : stages) {
    text += fmt::format(
        R"({}{{"name": "{}", "thread_ms": {:.4f}, "parallel": {}, "count": {}, "counted": "{}"}})",
        text.empty() ? "" : ", ", stage.name, stage.milliseconds, stage.is_parallel, stage.count,
        stage.counted);
  }
  return text;
}

std::string stages_as_table(std::span<const StageCost> stages) {
  double total_ms = 0;
  double serial_ms = 0;
  for (const StageCost& stage : stages) {
    total_ms += stage.milliseconds;
    if (!stage.is_parallel) serial_ms += stage.milliseconds;
  }
  std::string text = fmt::format("{:<16} {:>10} {:>7}\n", "stage", "thread ms", "share");
  for (const StageCost& stage : stages) {
    text += fmt::format("{:<16} {:>10.3f} {:>6.1f}%", stage.name, stage.milliseconds,
                        100 * stage.milliseconds / total_ms);
    if (!stage.counted.empty()) text += fmt::format(" {:>11} {}", stage.count, stage.counted);
    text += '\n';
  }
  // A device's stages are not measured, and so neither is their share.
  if (serial_ms == total_ms) return text;
  return text + fmt::format("serial share     {:.2f}%\n", 100 * serial_ms / total_ms);
}

/// It turns steadily at first, and then swings within that angle, so that the model stays in view.
Angle turn_at(int frame) {
  constexpr int steady_frames = 50;
  const double steps =
      frame <= steady_frames
          ? frame
          : steady_frames * std::abs(std::cos((frame - steady_frames) / double{steady_frames}));
  return 0.05_deg * steps;
}

/// Makes it a film of as much of one loop of the clip as the frames will show.
void plan_playing(Request& request, const Subject& subject) {
  MotionRequest& motion = request.motion;
  Duration loop = std::min(subject.clip_length(), 600_s);
  if (const Effect* effect = subject.effect()) {
    motion.time = effect->time();
    loop = std::max(loop - effect->time(), 1_s);
  }
  motion.is_film = true;
  motion.duration = std::min(loop, seconds((request.frames + 1) / motion.fps));
}

}  // namespace

void run_bench(Request request, Engine& engine, Subject& subject) {
  if (subject.has_clip) plan_playing(request, subject);
  Film film(request, engine, subject);
  const RenderOptions first_options = film.prepare_frame(0);
  Image picture;
  const auto time_frame = [&](int number) {
    const Stopwatch stopwatch;
    RenderOptions options = first_options;
    if (number > 0) {
      if (subject.has_clip)
        options = film.prepare_frame(static_cast<std::size_t>(number) % film.frame_count());
      std::get<Viewpoint>(options.camera).pose.rotation *=
          rotation_about({0, 1, 0}, turn_at(number));
    }
    naming_model(request, [&] { engine.render(subject.scene, subject.assets, options, picture); });
    return stopwatch.milliseconds();
  };

  const double first_ms = time_frame(0);
  Outputs outputs(request, subject);
  outputs.add_picture(request.outputs.picture, picture);
  outputs.add_data(request.outputs, engine, first_options);
  engine.take_costs();
  std::vector<double> times;
  for (int number = 1; number <= request.frames; ++number) times.push_back(time_frame(number));
  std::ranges::sort(times);
  const double median_ms = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;

  constexpr std::string_view as_json =
      "{{\"median_ms\": {:.4f}, \"min_ms\": {:.4f}, \"first_frame_ms\": {:.4f}, \"load_ms\": "
      "{:.4f}, \"peak_mib\": {:.1f}, \"stages\": [{}]}}\n";
  constexpr std::string_view as_table =
      "median frame   {:.2f} ms\nfastest frame  {:.2f} ms\nfirst frame    {:.2f} ms\nloading       "
      " {:.2f} ms\npeak memory    {:.1f} MiB\n\n{}";
  const std::vector<StageCost> stages = mean_costs(engine, request.frames);
  outputs.add("-", fmt::format(fmt::runtime(request.json ? as_json : as_table), median_ms, times[0],
                               first_ms, subject.load_ms, peak_mebibytes(),
                               request.json ? stages_as_json(stages) : stages_as_table(stages)));
  outputs.write();
}

}  // namespace spinney::cli
