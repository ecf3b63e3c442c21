// The side of a batch that runs in the caller's process.

#include <fcntl.h>
#include <poll.h>

#include "jobs/batch/path_list.hpp"
#include "jobs/batch/protocol.hpp"
#include "jobs/batch/tasks.hpp"

namespace spinney {
namespace {

/// Lists are read here, since one may be a pipe that only this process has.
std::string paths_of(const BatchJob& job) {
  std::string paths;
  for (const std::string& input : job.inputs) {
    std::error_code ignored;
    const bool is_list = input.starts_with('@') && !std::filesystem::exists(input, ignored);
    for (const std::string& path : is_list ? read_path_list(input.substr(1)) : std::vector{input}) {
      (paths += path) += '\0';
    }
  }
  return paths;
}

/// Waits for a whole line, and takes it off `pending`.
BatchEvent next_event(const Descriptor& events, std::string& pending, const Progress* progress) {
  constexpr int milliseconds_between_looks = 20;
  for (pollfd pipe = {events.number(), POLLIN, 0};;) {
    if (progress != nullptr && progress->is_cancelled()) {
      fail(ErrorKind::cancelled, "the batch was cancelled");
    }
    if (const std::size_t end = pending.find('\n'); end != std::string::npos) {
      auto event = deserialized<BatchEvent>(std::string_view(pending).substr(0, end));
      pending.erase(0, end + 1);
      return event;
    }
    if (::poll(&pipe, 1, milliseconds_between_looks) > 0 && !read_more(pipe.fd, pending)) {
      fail(ErrorKind::system, "the program that ran the batch ended without an answer");
    }
  }
}

}  // namespace

std::vector<BatchView> views_round(int count, const Orbit& first) {
  const std::size_t digits = std::to_string(count - 1).size();
  std::vector<BatchView> views;
  views.reserve(static_cast<std::size_t>(std::max(count, 0)));
  for (int i = 0; i < count; ++i) {
    views.push_back(
        {fmt::format("{:0{}}", i, digits), first.azimuth + 360_deg * i / count, first.elevation});
  }
  return views;
}

BatchResult run_job(const BatchJob& job, const JobContext& context) {
  check_job(job);
  start_job(context);
  const Descriptor text(make_memory_file(as_bytes(to_json(job))));
  const Descriptor paths(make_memory_file(as_bytes(paths_of(job))));
  std::array<int, 2> ends = {-1, -1};
  check_call(::pipe2(ends.data(), O_CLOEXEC) == 0);
  const Descriptor events(ends[0]);
  Descriptor childs_end(ends[1]);
  ChildProcess child("batch program", context.batch_program, built_in_batch_program(),
                     {std::string(batch_word)},
                     {text.number(), paths.number(), childs_end.number()}, job_number);
  childs_end.close();

  BatchResult result = {.report = shard_file(job, "report", ".jsonl"),
                        .contact_sheet = shard_file(job, "index", ".html")};
  for (std::string pending;;) {
    const BatchEvent event = next_event(events, pending, context.progress);
    if (event.error_kind || event.skipped) child.wait();
    if (event.error_kind) fail(static_cast<ErrorKind>(*event.error_kind), "{}", event.failure);
    if (!event.failure.empty()) {
      result.failures.push_back(event.failure);
      if (context.on_failure) context.on_failure(event.failure);
    }
    const double share = static_cast<double>(event.done + (event.skipped ? 1 : 0)) /
                         static_cast<double>(event.count + 1);
    advance_job(context, share);
    if (event.skipped) {
      result.drawn = event.count - result.failures.size();
      result.skipped = *event.skipped;
      return result;
    }
    if (context.on_step) context.on_step(event.done, event.count);
  }
}

}  // namespace spinney
