// The side of a batch that runs in its own program.

#include <algorithm>
#include <csignal>

#include "core/limits.hpp"
#include "core/system/read_file.hpp"
#include "formats/common/budget.hpp"
#include "jobs/batch/protocol.hpp"
#include "jobs/batch/stamp.hpp"
#include "jobs/batch/worker.hpp"
#include "jobs/batch/worker_processes.hpp"

namespace spinney {
namespace {

void send(const Descriptor& events, const BatchEvent& event) {
  check_call(events.write_all(as_bytes(serialize(event).text() + '\n')));
}

std::vector<std::string> read_paths() {
  const SharedBytes file = map_file(Descriptor(paths_number));
  std::vector<std::string> paths;
  for (std::string_view rest = as_text(file.bytes); !rest.empty();) {
    rest.remove_prefix(paths.emplace_back(rest.substr(0, rest.find('\0'))).size() + 1);
  }
  return paths;
}

class BatchRunner {
 public:
  BatchRunner(BatchJob batch, const JobContext& context, const Descriptor& events)
      : batch_(std::move(batch)),
        context_(context),
        events_(events),
        tasks_(find_tasks(batch_, read_paths())),
        environment_(environment_for(batch_.each, 1)) {}  // No thread may start before a fork.

  void run() {
    if (const std::filesystem::path& listed = batch_.each.camera.transforms; !listed.empty()) {
      // Of these views, only the names count.
      batch_.views =
          views_round(static_cast<int>(load_nerf_cameras(listed, batch_.each.size).size()));
    }
    make_folder(batch_.folder);
    Report report(batch_, settings_of(batch_, environment_), tasks_);
    std::vector<Task*> missing;
    for (Task& task : tasks_) {
      if (!task.is_done) missing.push_back(&task);
    }
    count_ = missing.size();
    share_out_cpus();
    send(events_, {0, count_});
    run_tasks(run_tasks(missing, batch_.workers, report), 1, report);
    report.flush();
    write_contact_sheet(tasks_, batch_);
    send(events_, {.done = count_, .count = count_, .skipped = tasks_.size() - count_});
  }

 private:
  void share_out_cpus() {
    LoadOptions& loading = batch_.each.loading;
    int& workers = batch_.workers;
    if (workers == 0) workers = std::max(usable_cpus() / std::max(loading.threads, 1), 1);
    workers =
        static_cast<int>(std::clamp<std::size_t>(count_, 1, static_cast<std::size_t>(workers)));
    if (loading.threads == 0) loading.threads = std::max(usable_cpus() / workers, 1);
    if (loading.cache.use != CacheUse::none && !batch_.fill_cache) {
      loading.cache.use = CacheUse::read;
    }
    loading.import_process.reset();  // A worker stands in for it.
  }

  /// Returns the tasks that did not fit in memory beside the others.
  std::vector<Task*> run_tasks(std::span<Task* const> tasks, int at_once, Report& report) {
    WorkerProcesses workers(allowance_of(batch_.each.loading.limits), limits::memory_for_loads());
    std::vector<Task*> crowded_out;
    for (std::size_t started = 0, ended = 0; ended < tasks.size(); ++ended) {
      for (; started < tasks.size() && std::cmp_less(workers.count(), at_once); ++started) {
        workers.start(started, [&] {
          return serialize(draw_task(*tasks[started], batch_, environment_, context_)).text();
        });
      }
      const WorkerProcesses::Ending ending = workers.wait();
      if (ending.is_crowded_out) {
        crowded_out.push_back(tasks[ending.task]);
      } else {
        finish(*tasks[ending.task], ending, report);
      }
    }
    return crowded_out;
  }

  void finish(Task& task, const WorkerProcesses::Ending& ending, Report& report) {
    TaskOutcome outcome = ending.failure.empty() ? deserialized<TaskOutcome>(ending.answer)
                                                 : TaskOutcome{task.path + ": " + ending.failure};
    const auto reworded = [&](const std::string& text) {
      return context_.reword ? context_.reword(text) : text;
    };
    std::ranges::transform(outcome.warnings, outcome.warnings.begin(), reworded);
    task.error = reworded(one_line(outcome.error));
    task.is_done = task.error.empty();
    if (!task.is_done && task.has_changed) remove_outputs(task, batch_);
    report.add(task, ending.seconds, outcome);
    send(events_, {++done_, count_, task.error});
  }

  BatchJob batch_;
  const JobContext& context_;
  const Descriptor& events_;
  std::vector<Task> tasks_;
  Environment environment_;
  std::size_t done_ = 0;
  std::size_t count_ = 0;
};

}  // namespace

bool serve_batch(int count, const char* const* arguments, const JobContext& context) {
  if (count != 2 || arguments[1] != batch_word) return false;
  leave_nothing_behind();
  std::signal(SIGXFSZ, SIG_IGN);  // So that a write fails, and its temporary file is cleared away.
  std::signal(SIGCHLD, SIG_DFL);  // The caller may have ignored it, which hides workers' statuses.
  const Descriptor events(events_number);
  try {
    const SharedBytes text = map_file(Descriptor(job_number));
    BatchRunner(std::get<BatchJob>(job_from_json(as_text(text.bytes))), context, events).run();
  } catch (const std::exception& error) {
    const auto* own = dynamic_cast<const Error*>(&error);
    send(events,
         {.failure = error.what(),
          .error_kind = static_cast<int>(own != nullptr ? own->kind() : ErrorKind::system)});
  }
  return true;
}

}  // namespace spinney
