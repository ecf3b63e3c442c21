#include "batch_report.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <array>
#include <fstream>
#include <unordered_map>

#include "batch_stamp.hpp"
#include "core/write_files.hpp"
#include "text.hpp"

namespace spinney::cli {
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

/// Tells a job what an earlier line says of its pictures. Returns whether that line still holds.
bool heed(const Stamp& earlier, Job& job, const Request& request) {
  const fs::path picture = request.batch.folder / pictures_of(job, request.batch)[0];
  std::error_code ignored;
  if (job.is_done || !fs::exists(picture, ignored)) return false;
  const Stamp now = stamp_of(job, request, earlier.side_files);
  job.is_done = earlier.state == now.state;
  // One that is gone may only be on a disk that is not mounted.
  job.has_changed =
      earlier.source == now.source && !earlier.has_inputs_of(now) && fs::exists(job.path, ignored);
  if (job.is_done || earlier.source == now.source) return job.is_done;
  job.error = fmt::format("{}: {} is the picture of another model; --redo replaces it", job.path,
                          picture.string());
  return true;
}

}  // namespace

Report::Report(const Request& request, std::span<Job> jobs)
    : request_(request), path_(shard_file(request.batch, "report", ".jsonl")) {
  std::unordered_map<std::uint64_t, Job*> by_name;
  for (Job& job : jobs) by_name[hash_of_name(job.name)] = &job;
  std::string kept;
  for (const fs::path& report : reports_beside(path_)) {
    std::ifstream lines(report);
    for (std::string line; std::getline(lines, line);) {
      const std::optional<Stamp> stamp = stamp_in(line);
      if (!stamp) continue;
      const auto found = by_name.find(stamp->name);
      const bool is_kept = found == by_name.end()
                               ? report == path_
                               : !request.batch.redoes && heed(*stamp, *found->second, request);
      if (is_kept) (kept += line) += '\n';
    }
  }
  write_files(std::array{FileToWrite{path_, as_bytes(kept)}});
  file_.reset(::open(path_.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!file_.is_open()) fail_to_write();
}

void Report::add(const Job& job, double seconds, const Drawn& drawn) {
  const auto start =
      std::chrono::system_clock::now() - std::chrono::nanoseconds(std::llround(seconds * 1e9));
  std::vector<std::string> pictures = pictures_of(job, request_.batch);
  for (std::string& picture : pictures) picture = path_to_json(picture);
  const std::string outcome =
      job.is_done
          ? fmt::format(R"("pictures": {}, {}{}{}")", '[' + joined(pictures) + ']', drawn.members,
                        stamp_key, stamp_of(job, request_, drawn.side_files, start).to_text())
          : fmt::format(R"("error": {})", to_json(job.error));
  const std::string line = fmt::format("{{\"model\": {}, \"ok\": {}, \"seconds\": {:.3f}, {}}}\n",
                                       path_to_json(job.path), job.is_done, seconds, outcome);
  if (!file_.write_all(as_bytes(line))) fail_to_write();
}

void Report::flush() const {
  if (!file_.flush()) fail_to_write();
}

void Report::fail_to_write() const {
  throw Error(fmt::format("{}: cannot be written: {}", path_.string(), system_reason()));
}

}  // namespace spinney::cli
