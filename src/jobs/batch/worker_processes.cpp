#include "jobs/batch/worker_processes.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>
#include "core/fail.hpp"

#include "core/system/child_process.hpp"
#include "core/system/descriptor.hpp"

namespace spinney {
namespace {

[[noreturn]] void serve(pid_t parent, int pipe, const std::function<std::string()>& work) noexcept {
  leave_nothing_behind();
  if (::getppid() != parent) ::_exit(1);
  const Descriptor output(pipe);
  // The parent's buffers and destructors are not ours to run.
  ::_exit(output.write_all(as_bytes(work())) ? 0 : 1);
}

}  // namespace

WorkerProcesses::~WorkerProcesses() {
  while (!workers_.empty()) end(workers_.begin(), {});
}

void WorkerProcesses::start(std::size_t task, const std::function<std::string()>& work) {
  const pid_t parent = ::getpid();
  std::array<int, 2> ends = {-1, -1};
  const pid_t id = ::pipe2(ends.data(), O_CLOEXEC) == 0 ? ::fork() : -1;
  check_call(id >= 0);
  if (id == 0) serve(parent, ends[1], work);
  ::close(ends[1]);
  workers_.push_back({task, id, ends[0]});
}

WorkerProcesses::Ending WorkerProcesses::wait() {
  constexpr int milliseconds_between_looks = 20;
  for (;;) {
    std::vector<pollfd> pipes;
    pipes.reserve(workers_.size());
    for (const Worker& worker : workers_) pipes.push_back({worker.pipe, POLLIN, 0});
    ::poll(pipes.data(), pipes.size(), milliseconds_between_looks);
    auto pipe = pipes.begin();
    double total_bytes = 0;
    for (auto worker = workers_.begin(); worker != workers_.end(); ++worker, ++pipe) {
      total_bytes += worker->resident_bytes = resident_bytes_of(worker->id);
      if (pipe->revents != 0) {
        if (!read_more(worker->pipe, worker->answer)) return end(worker, {});
      } else if (std::string failure =
                     each_.overrun_by(worker->clock.milliseconds(), worker->resident_bytes);
                 !failure.empty()) {
        return end(worker, std::move(failure));
      }
    }
    if (workers_.size() > 1 && total_bytes > static_cast<double>(bytes_for_all_)) {
      Ending ending = end(std::ranges::max_element(workers_, {}, &Worker::resident_bytes),
                          "there was not enough memory");
      ending.is_crowded_out = true;
      return ending;
    }
  }
}

WorkerProcesses::Ending WorkerProcesses::end(std::list<Worker>::iterator worker,
                                             std::string failure) {
  const int status = stop_child(worker->id);
  ::close(worker->pipe);
  if (failure.empty() && WIFSIGNALED(status)) {
    failure = fmt::format("its worker crashed ({})", ::strsignal(WTERMSIG(status)));
  } else if (failure.empty() && (status != 0 || worker->answer.empty())) {
    failure = "its worker ended without an answer";
  }
  Ending ending = {worker->task, worker->clock.milliseconds() / 1000, std::move(worker->answer),
                   std::move(failure)};
  workers_.erase(worker);
  return ending;
}

}  // namespace spinney
