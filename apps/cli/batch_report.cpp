#include "batch_report.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <unordered_map>

#include "numbering.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

namespace fs = std::filesystem;

/// The last member of the line of a model that was drawn.
constexpr std::string_view stamp_key = R"("stamp": ")";

/// FNV-1a, which is the same on every machine.
std::uint64_t stamp_of(const Job& job, const BatchRequest& batch) {
  std::error_code ignored;
  const auto changed = fs::last_write_time(job.path, ignored).time_since_epoch().count();
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : fmt::format("{}\n{} {} {}", job.name, fs::file_size(job.path, ignored),
                                       changed, batch.settings)) {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  }
  return hash;
}

/// Nothing for a failure, or for a line that was cut short.
std::optional<std::uint64_t> stamp_in(std::string_view line) {
  constexpr std::size_t digits = 16;
  const std::string_view end = line.substr(std::min(line.rfind(stamp_key), line.size()));
  if (end.size() != stamp_key.size() + digits + 2 || !end.ends_with("\"}")) return std::nullopt;
  std::uint64_t stamp = 0;
  std::from_chars(end.data() + stamp_key.size(), end.data() + end.size(), stamp, 16);
  return stamp;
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

}  // namespace

Report::Report(const Request& request, std::span<Job> jobs)
    : request_(request), path_(shard_file(request.batch, "report", ".jsonl")) {
  std::unordered_map<std::uint64_t, Job*> by_stamp;
  for (Job& job : jobs) by_stamp[job.stamp = stamp_of(job, request.batch)] = &job;
  std::string kept;
  for (const fs::path& report :
       request.batch.redoes ? std::vector<fs::path>() : reports_beside(path_)) {
    std::ifstream lines(report);
    for (std::string line; std::getline(lines, line);) {
      const std::optional<std::uint64_t> stamp = stamp_in(line);
      const auto found = stamp ? by_stamp.find(*stamp) : by_stamp.end();
      if (found == by_stamp.end() || found->second->is_done || !has_its_files(*found->second)) {
        continue;
      }
      found->second->is_done = true;
      (kept += line) += '\n';
    }
  }
  write_files(std::array{FileToWrite{path_, std::as_bytes(std::span(kept))}});
  file_.open(path_, std::ios::app);
}

bool Report::has_its_files(const Job& job) const {
  const OutputPaths& outputs = request_.outputs;
  std::vector<std::string> endings = {request_.batch.format};
  for (const fs::path& ending : {outputs.depth, outputs.ids, outputs.normals, outputs.meta}) {
    if (!ending.empty()) endings.push_back(request_.motion.is_film ? numbered(ending, 0) : ending);
  }
  for (const std::string& prefix : prefixes_of(job, request_.batch)) {
    for (const std::string& ending : endings) {
      if (std::error_code error;
          !fs::is_regular_file(request_.batch.folder / (prefix + ending), error)) {
        return false;
      }
    }
  }
  return true;
}

void Report::add(const Job& job, double seconds, std::string_view members) {
  const std::string outcome = job.is_done ? fmt::format(R"("pictures": {}, {}{}{:016x}")",
                                                        to_json(pictures_of(job, request_.batch)),
                                                        members, stamp_key, job.stamp)
                                          : fmt::format(R"("error": {})", to_json(job.error));
  file_ << fmt::format("{{\"model\": {}, \"ok\": {}, \"seconds\": {:.3f}, {}}}\n",
                       to_json(job.path), job.is_done, seconds, outcome)
        << std::flush;
  if (!file_) {
    throw Error(fmt::format("{}: cannot be written: {}", path_.string(),
                            std::generic_category().message(errno)));
  }
}

}  // namespace spinney::cli
