#include "jobs/batch/report.hpp"

#include <fcntl.h>
#include <array>
#include <fstream>
#include <unordered_map>

#include "core/system/write_files.hpp"
#include "formats/common/json_text.hpp"
#include "jobs/batch/stamp.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// The last member of the line of a model that was drawn.
constexpr std::string_view stamp_key = R"("stamp": ")";

/// Nothing for a failure, or for a line that was cut short.
std::optional<Stamp> stamp_in(std::string_view line) {
  const std::size_t key = line.rfind(stamp_key);
  if (key == std::string_view::npos || !line.ends_with("\"}")) return std::nullopt;
  line.remove_prefix(key + stamp_key.size());
  return Stamp::from_text(line.substr(0, line.find('"')));
}

/// Its own first, and then those of other shards.
std::vector<fs::path> reports_beside(const fs::path& own) {
  std::vector<fs::path> reports = {own};
  std::error_code error;
  for (fs::directory_iterator entry(own.parent_path(), error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = entry->path().filename();
    if (name.starts_with("report") && name.ends_with(".jsonl") && name != own.filename()) {
      reports.push_back(entry->path());
    }
  }
  return reports;
}

/// Tells a task what an earlier line says of its pictures. Returns whether that line still holds.
bool applies_to(const Stamp& earlier, Task& task, const BatchJob& batch,
                const std::string& settings) {
  const fs::path picture = batch.folder / pictures_of(task, batch)[0];
  std::error_code ignored;
  if (task.is_done || !fs::exists(picture, ignored)) return false;
  const Stamp now = stamp_of(task, batch, settings, earlier.side_files);
  task.is_done = earlier.state == now.state;
  // One that is gone may only be on a disk that is not mounted.
  task.has_changed =
      earlier.source == now.source && !earlier.has_inputs_of(now) && fs::exists(task.path, ignored);
  if (task.is_done || earlier.source == now.source) return task.is_done;
  task.error = fmt::format("{}: {} is the picture of another model; `redo` replaces it", task.path,
                           picture.string());
  return true;
}

}  // namespace

Report::Report(const BatchJob& batch, std::string settings, std::span<Task> tasks)
    : batch_(batch), settings_(std::move(settings)), path_(shard_file(batch, "report", ".jsonl")) {
  std::unordered_map<std::uint64_t, Task*> by_name;
  for (Task& task : tasks) by_name[hash_of_name(task.name)] = &task;
  std::string kept;
  for (const fs::path& report : reports_beside(path_)) {
    std::ifstream lines(report);
    for (std::string line; std::getline(lines, line);) {
      const std::optional<Stamp> stamp = stamp_in(line);
      if (!stamp) continue;
      const auto found = by_name.find(stamp->name);
      const bool is_kept =
          found == by_name.end()
              ? report == path_
              : !batch.redo && applies_to(*stamp, *found->second, batch, settings_);
      if (is_kept) (kept += line) += '\n';
    }
  }
  write_files(std::array{FileToWrite{path_, as_bytes(kept)}});
  file_.reset(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file_.is_open()) fail_to_write();
}

void Report::add(const Task& task, double seconds, const TaskOutcome& outcome) {
  const auto start =
      std::chrono::system_clock::now() - std::chrono::nanoseconds(std::llround(seconds * 1e9));
  JsonObject json = {{"model", JsonText::of_path(task.path)},
                     {"ok", task.is_done},
                     {"seconds", std::round(seconds * 1e3) / 1e3}};
  if (task.is_done) {
    json.add("pictures", array_of(pictures_of(task, batch_), JsonText::of_path));
    json.add("triangles", outcome.triangles);
    json.add("from_cache", outcome.from_cache);
    json.add("warnings", std::span(outcome.warnings));
    json.add("stamp", stamp_of(task, batch_, settings_, outcome.side_files, start).to_text());
  } else {
    json.add("error", task.error);
  }
  const std::string line = json.formatted();
  if (!file_.write_all(as_bytes(line))) fail_to_write();
}

void Report::flush() const {
  if (!file_.flush()) fail_to_write();
}

void Report::fail_to_write() const {
  fail(ErrorKind::system, "{}: cannot be written: {}", path_.string(), system_reason());
}

}  // namespace spinney
