#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "core/lap_clock.hpp"
#include "jobs/film.hpp"
#include "jobs/outputs.hpp"
#include "spinney/jobs/bench.hpp"

namespace spinney {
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
void plan_playing(RenderJob& job, int frames, const Subject& subject) {
  JobMotion& motion = job.motion;
  Duration loop = std::min(subject.clip_length(), 600_s);
  if (const Effect* effect = subject.effect()) {
    motion.time = effect->time();
    loop = std::max(loop - effect->time(), 1_s);
  }
  motion.is_film = true;
  motion.duration = std::min(loop, seconds((frames + 1) / motion.fps));
}

}  // namespace

BenchResult bench_job(RenderJob job, int frames, const JobContext& context,
                      const std::function<void(const BenchResult&)>& report) {
  check_job(job);
  if (is_video(job.outputs.picture)) {
    fail("`outputs.picture`: a benchmark saves one picture, and no film");
  }
  if (frames < 1) fail("bench_job: frames is {}, but must be above 0", frames);
  const JobOutputs paths = std::exchange(job.outputs, {});  // A numbered name makes no film here.
  Progress progress = start_job(context);
  Subject subject = load_subject(job, context);
  if (!subject.has_clip && subject.model && !subject.model->clips().empty()) {
    pose_by_clip(job, subject);
  }
  subject.scene.update();
  if (subject.has_clip) plan_playing(job, frames, subject);
  Engine engine = make_engine(job, context);
  Film film(job, options_for(job, subject), engine, subject);
  const RenderOptions first_options = film.prepare_frame(0);
  Image picture;
  const auto time_frame = [&](int number) {
    LapClock clock;
    RenderOptions options = first_options;
    if (number > 0) {
      if (subject.has_clip) {
        options = film.prepare_frame(static_cast<std::size_t>(number) % film.frame_count());
      }
      std::get<Viewpoint>(options.camera).pose.rotation *=
          rotation_about({0, 1, 0}, turn_at(number));
    }
    if (context.progress != nullptr) options.progress = &progress;
    with_file(job.model.string(),
              [&] { engine.render(subject.scene, subject.assets, options, picture); });
    return clock.lap();
  };

  const double first_ms = time_frame(0);
  Outputs outputs(job, subject);
  outputs.add_picture(paths.picture, picture);
  if (!data_paths(paths).empty()) {
    Rendering rendering;
    film.draw(0, {&first_options, 1}, outputs_for(job, paths, subject), {&rendering, 1});
    outputs.add_data(paths, first_options, rendering);
  }
  const std::string drawn = paths.picture.string();
  outputs.add_transforms(paths.transforms,
                         {{std::get<Viewpoint>(first_options.camera), first_options.size, drawn}});
  engine.take_costs();
  std::vector<double> times;
  for (int number = 1; number <= frames; ++number) times.push_back(time_frame(number));
  std::ranges::sort(times);
  const double median_ms = (times[(times.size() - 1) / 2] + times[times.size() / 2]) / 2;

  BenchResult result = {median_ms,
                        times[0],
                        first_ms,
                        subject.load_ms,
                        peak_mebibytes(),
                        mean_costs(engine, frames),
                        warnings_after_drawing(job, subject, engine)};
  outputs.write(context, [&] {
    if (report) report(result);
  });
  advance_job(context, 1);
  return result;
}

}  // namespace spinney
