#include <fmt/core.h>
#include <sched.h>

#include <algorithm>
#include <utility>

#include "batch_report.hpp"
#include "commands.hpp"
#include "core/fail.hpp"
#include "progress.hpp"
#include "text.hpp"
#include "worker_processes.hpp"

namespace spinney::cli {
namespace {

namespace fs = std::filesystem;

/// A worker's answer starts with one of these.
constexpr char drawn_mark = '+';
constexpr char error_mark = '-';

int cpu_count() {
  cpu_set_t allowed;
  return ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

void make_folder(const fs::path& folder) {
  std::error_code error;
  fs::create_directories(folder, error);
  if (error) {
    throw Error(fmt::format("{}: the folder cannot be made: {}", folder.string(), error.message()));
  }
}

/// A model that was found in a folder is held to the root as its side files are.
void confine(const Job& job, LoadOptions& loading) {
  if (!job.input_folder) return;
  if (!loading.asset_root) loading.asset_root = *job.input_folder;
  std::error_code error;
  if (!fs::is_symlink(job.path, error)) return;
  const fs::path root = fs::canonical(*loading.asset_root, error);
  const fs::path real = fs::canonical(job.path, error);
  if (!error && std::ranges::mismatch(root, real).in1 != root.end()) {
    throw Error(job.path + ": it is a link to a file outside the folder that --asset-root allows");
  }
}

/// Returns members for its line of the report.
std::string draw(const Job& job, Request request) {
  const BatchRequest& batch = request.batch;
  request.model = job.path;
  request.outputs.picture = batch.format;
  confine(job, request.loading);
  Subject subject = load_subject(request);
  Engine engine = make_engine(request);
  make_folder((batch.folder / job.name).parent_path());
  const std::vector<std::string> prefixes = prefixes_of(job, batch);
  for (std::size_t i = 0; i < prefixes.size(); ++i) {
    if (!batch.views.empty()) {
      request.camera.orbit = {batch.views[i].azimuth, batch.views[i].elevation};
    }
    run_render(request, engine, subject, batch.folder / prefixes[i]);
  }
  return fmt::format(R"("triangles": {}, "from_cache": {}, "warnings": {}, )",
                     triangle_count(subject.scene, subject.assets),
                     subject.model && subject.model->is_from_cache(),
                     to_json(warnings_of(request, subject)));
}

std::string answer_for(const Job& job, const Request& request) {
  if (!job.error.empty()) return error_mark + job.error;
  try {
    return drawn_mark + draw(job, request);
  } catch (const Error& error) {
    return error_mark + std::string(error.what());
  } catch (const std::bad_alloc&) {
    return fmt::format("{}{}: there is not enough memory", error_mark, job.path);
  } catch (const std::exception& error) {
    return fmt::format("{}{}: {}", error_mark, job.path, error.what());
  }
}

/// Returns the limits of a worker, which also stands in for the importer's own process.
ImportProcess prepare_for_workers(Request& request, std::size_t job_count) {
  LoadOptions& loading = request.loading;
  int& jobs = request.batch.jobs;
  if (jobs == 0) jobs = std::max(cpu_count() / std::max(loading.threads, 1), 1);
  jobs = static_cast<int>(std::clamp<std::size_t>(job_count, 1, static_cast<std::size_t>(jobs)));
  if (loading.threads == 0) loading.threads = std::max(cpu_count() / jobs, 1);
  if (loading.cache.use != CacheUse::none && !request.batch.fills_cache) {
    loading.cache.use = CacheUse::read;
  }
  return std::exchange(loading.import_process, std::nullopt).value_or(ImportProcess());
}

void run_jobs(std::span<Job* const> jobs, Request& request, Report& report) {
  const ImportProcess limits = prepare_for_workers(request, jobs.size());
  WorkerProcesses workers(limits.time_limit, limits.max_bytes);
  const ProgressBar progress(jobs.size());
  for (std::size_t started = 0, ended = 0; ended < jobs.size(); ++ended) {
    for (; started < jobs.size() && std::cmp_less(workers.count(), request.batch.jobs); ++started) {
      workers.start(started, [&] { return answer_for(*jobs[started], request); });
    }
    progress.show(ended);
    const WorkerProcesses::Ending ending = workers.wait();
    Job& job = *jobs[ending.task];
    job.is_done = ending.failure.empty() && ending.answer[0] == drawn_mark;
    if (!job.is_done) {
      job.error = ending.failure.empty() ? ending.answer.substr(1)
                                         : fmt::format("{}: {}", job.path, ending.failure);
      progress.wipe();
      complain(job.error);
    }
    report.add(job, ending.seconds, job.is_done ? ending.answer.substr(1) : "");
  }
}

}  // namespace

bool run_batch(Request request) {
  std::vector<Job> jobs = find_jobs(request.batch);
  settle_options(request, std::nullopt, 1);  // No thread may start before a fork.
  make_folder(request.batch.folder);
  Report report(request, jobs);
  std::vector<Job*> missing;
  for (Job& job : jobs) {
    if (!job.is_done) missing.push_back(&job);
  }
  run_jobs(missing, request, report);
  write_contact_sheet(jobs, request.batch);

  const auto failed = std::ranges::count(jobs, false, &Job::is_done);
  print(fmt::format("{} drawn, {} already there, {} failed: see {}\n", std::ssize(missing) - failed,
                    jobs.size() - missing.size(), failed,
                    one_line(shard_file(request.batch, "index", ".html").string())));
  return failed == 0;
}

}  // namespace spinney::cli
