#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "batch_report.hpp"
#include "batch_stamp.hpp"
#include "commands.hpp"
#include "core/fail.hpp"
#include "core/limits.hpp"
#include "numbering.hpp"
#include "progress.hpp"
#include "text.hpp"
#include "watchdog.hpp"
#include "worker_processes.hpp"

namespace spinney::cli {
namespace {

namespace fs = std::filesystem;

/// A worker's answer starts with one of these.
constexpr char drawn_mark = '+';
constexpr char error_mark = '-';

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw Error(fmt::format("{}: the folder cannot be made: {}", folder.string(), error.message()));
  }
}

/// A link among a stranger's files could name any model of the user's.
void check_is_no_way_out(const Job& job, const LoadOptions& loading) {
  std::error_code error;
  if (!job.input_folder || !fs::is_symlink(job.path, error)) return;
  const fs::path root = fs::canonical(loading.asset_root.value_or(*job.input_folder), error);
  const fs::path real = fs::canonical(job.path, error);
  if (!error && std::ranges::mismatch(root, real).in1 != root.end()) {
    throw Error(job.path + ": it is a link to a file outside the folder that --asset-root allows");
  }
}

/// A background hides the answer, so then it is drawn without one: first small, which mostly tells.
bool shows_anything(const Image& picture, RenderOptions options, Engine& engine, Subject& subject) {
  const auto has_alpha = [](const Image& image) {
    return std::ranges::any_of(image.pixels, [](Pixel pixel) { return pixel.alpha != 0; });
  };
  if (std::holds_alternative<TransparentBackground>(options.background)) return has_alpha(picture);
  options.background = TransparentBackground();
  const Size whole = picture.size;
  return std::ranges::any_of(
      std::array{Size{whole.width / 16 + 1, whole.height / 16 + 1}, whole}, [&](Size size) {
        options.size = size;
        return has_alpha(engine.render(subject.scene, subject.assets, options));
      });
}

void remove_outputs(const Job& job, const Request& request) {
  std::error_code stays;
  for (const fs::path& output : existing_outputs_of(job, request)) fs::remove(output, stays);
}

/// An earlier film may have been longer.
void remove_frames_from(std::size_t first, const std::string& prefix, const OutputPaths& outputs) {
  for (const fs::path& ending : {outputs.depth, outputs.ids, outputs.normals, outputs.meta}) {
    for (std::size_t frame = first;
         !ending.empty() && fs::remove(prefix + numbered(ending, frame).string());)
      ++frame;
  }
}

Drawn draw(const Job& job, Request request) {
  const BatchRequest& batch = request.batch;
  request.model = job.path;
  request.outputs.picture = batch.format;
  check_is_no_way_out(job, request.loading);
  Subject subject = load_subject(request);
  fit_options(request, subject);
  Engine engine = make_engine(request);
  make_folder((batch.folder / job.name).parent_path());
  const std::vector<std::string> prefixes = prefixes_of(job, batch);
  bool shows = false;
  for (std::size_t i = 0; i < prefixes.size(); ++i) {
    if (!batch.views.empty()) {
      request.camera.orbit = {batch.views[i].azimuth, batch.views[i].elevation};
    }
    std::size_t frames = 0;
    run_render(request, engine, subject, batch.folder / prefixes[i],
               [&](const Image& picture, const RenderOptions& options) {
                 shows = shows || shows_anything(picture, options, engine, subject);
                 ++frames;
               });
    if (request.motion.is_film)
      remove_frames_from(frames, batch.folder / prefixes[i], request.outputs);
  }
  if (!shows) {
    remove_outputs(job, request);
    throw Error(job.path + ": it draws nothing: no part of it shows in any picture");
  }
  std::vector<std::string> warnings = warnings_of(request, subject);
  std::ranges::move(engine.warnings(), std::back_inserter(warnings));
  return {fmt::format(R"("triangles": {}, "from_cache": {}, "warnings": {}, )",
                      triangle_count(subject.scene, subject.assets),
                      subject.model && subject.model->is_from_cache(), to_json(warnings)),
          encode_names(subject.side_file_names())};
}

std::string answer_for(const Job& job, const Request& request) {
  if (!job.error.empty()) return error_mark + job.error;
  try {
    const Drawn drawn = draw(job, request);
    return drawn_mark + drawn.side_files + '\n' + drawn.members;
  } catch (const Error& error) {
    return error_mark + std::string(error.what());
  } catch (const std::bad_alloc&) {
    return fmt::format("{}{}: there is not enough memory", error_mark, job.path);
  } catch (const std::exception& error) {
    return fmt::format("{}{}: {}", error_mark, job.path, error.what());
  }
}

void prepare_for_workers(Request& request, std::size_t job_count) {
  LoadOptions& loading = request.loading;
  int& jobs = request.batch.jobs;
  if (jobs == 0) jobs = std::max(usable_cpus() / std::max(loading.threads, 1), 1);
  jobs = static_cast<int>(std::clamp<std::size_t>(job_count, 1, static_cast<std::size_t>(jobs)));
  if (loading.threads == 0) loading.threads = std::max(usable_cpus() / jobs, 1);
  if (loading.cache.use != CacheUse::none && !request.batch.fills_cache) {
    loading.cache.use = CacheUse::read;
  }
  loading.import_process.reset();  // A worker stands in for it.
}

/// Returns the jobs that did not fit in memory beside the others.
std::vector<Job*> run_jobs(std::span<Job* const> jobs, int at_once, const Request& request,
                           Report& report) {
  WorkerProcesses workers(allowance_of(request), limits::memory_for_loads());
  const ProgressBar progress(jobs.size());
  std::vector<Job*> crowded_out;
  for (std::size_t started = 0, ended = 0; ended < jobs.size(); ++ended) {
    for (; started < jobs.size() && std::cmp_less(workers.count(), at_once); ++started) {
      workers.start(started, [&] { return answer_for(*jobs[started], request); });
    }
    progress.show(ended);
    const WorkerProcesses::Ending ending = workers.wait();
    Job& job = *jobs[ending.task];
    if (ending.is_crowded_out) {
      crowded_out.push_back(&job);
      continue;
    }
    job.is_done = ending.failure.empty() && ending.answer[0] == drawn_mark;
    Drawn drawn;
    if (job.is_done) {
      const std::size_t end = ending.answer.find('\n');
      drawn = {ending.answer.substr(end + 1), ending.answer.substr(1, end - 1)};
    } else {
      job.error = ending.failure.empty() ? ending.answer.substr(1)
                                         : fmt::format("{}: {}", job.path, ending.failure);
      if (job.has_changed) remove_outputs(job, request);
      progress.wipe();
      complain(job.error);
    }
    report.add(job, ending.seconds, drawn);
  }
  return crowded_out;
}

}  // namespace

bool run_batch(Request request) {
  std::vector<Job> jobs = find_jobs(request.batch);
  settle_options(request, std::nullopt, 1);  // No thread may start before a fork.
  add_program_and_environment(request);
  make_folder(request.batch.folder);
  Report report(request, jobs);
  std::vector<Job*> missing;
  for (Job& job : jobs) {
    if (!job.is_done) missing.push_back(&job);
  }
  prepare_for_workers(request, missing.size());
  run_jobs(run_jobs(missing, request.batch.jobs, request, report), 1, request, report);
  report.flush();
  write_contact_sheet(jobs, request.batch);

  const auto failed = std::ranges::count(jobs, false, &Job::is_done);
  print(fmt::format("{} drawn, {} already there, {} failed: see {}\n", std::ssize(missing) - failed,
                    jobs.size() - missing.size(), failed,
                    one_line(shard_file(request.batch, "index", ".html").string())));
  return failed == 0;
}

}  // namespace spinney::cli
