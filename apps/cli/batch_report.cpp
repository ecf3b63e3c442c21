#include "batch_report.hpp"

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <unordered_map>

#include "core/descriptor.hpp"
#include "core/write_files.hpp"
#include "numbering.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

namespace fs = std::filesystem;

/// The last member of the line of a model that was drawn.
constexpr std::string_view stamp_key = R"("stamp": ")";

/// FNV-1a, which is the same on every machine.
std::uint64_t hash_of(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : text) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash;
}

std::string size_and_time_of(const fs::path& path) {
  std::error_code ignored;
  return fmt::format("{} {}", fs::file_size(path, ignored),
                     fs::last_write_time(path, ignored).time_since_epoch().count());
}

struct Stamp {
  std::uint64_t name = 0;    ///< Of the pictures.
  std::uint64_t source = 0;  ///< Where the model is.
  std::uint64_t state = 0;   ///< Of the model, the options and the first picture.
};

Stamp stamp_of(const Job& job, const BatchRequest& batch) {
  std::error_code ignored;
  return {hash_of(job.name), hash_of(fs::weakly_canonical(job.path, ignored).native()),
          hash_of(fmt::format("{} {} {}", size_and_time_of(job.path), batch.settings,
                              size_and_time_of(batch.folder / pictures_of(job, batch)[0])))};
}

std::string to_text(const Stamp& stamp) {
  return fmt::format("{:016x}{:016x}{:016x}", stamp.name, stamp.source, stamp.state);
}

/// Nothing for a failure, or for a line that was cut short.
std::optional<Stamp> stamp_in(std::string_view line) {
  constexpr std::size_t digits = 16;
  const std::string_view end = line.substr(std::min(line.rfind(stamp_key), line.size()));
  if (end.size() != stamp_key.size() + 3 * digits + 2 || !end.ends_with("\"}")) return std::nullopt;
  Stamp stamp;
  const char* next = end.data() + stamp_key.size();
  for (std::uint64_t* part : {&stamp.name, &stamp.source, &stamp.state}) {
    std::from_chars(next, next + digits, *part, 16);
    next += digits;
  }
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

bool has_its_files(const Job& job, const Request& request) {
  const OutputPaths& outputs = request.outputs;
  std::vector<std::string> endings = {request.batch.format};
  for (const fs::path& ending : {outputs.depth, outputs.ids, outputs.normals, outputs.meta}) {
    if (!ending.empty()) endings.push_back(request.motion.is_film ? numbered(ending, 0) : ending);
  }
  for (const std::string& prefix : prefixes_of(job, request.batch)) {
    for (const std::string& ending : endings) {
      if (std::error_code error;
          !fs::is_regular_file(request.batch.folder / (prefix + ending), error)) {
        return false;
      }
    }
  }
  return true;
}

/// Tells a job what an earlier line says of its pictures. Returns whether that line still holds.
bool heed(const Stamp& earlier, Job& job, const Request& request) {
  if (job.is_done || !has_its_files(job, request)) return false;
  const Stamp now = stamp_of(job, request.batch);
  job.is_done = earlier.state == now.state;
  if (job.is_done || earlier.source == now.source) return job.is_done;
  job.error = fmt::format("{}: {} is the picture of another model; --redo replaces it", job.path,
                          (request.batch.folder / pictures_of(job, request.batch)[0]).string());
  return true;
}

}  // namespace

Report::Report(const Request& request, std::span<Job> jobs)
    : request_(request), path_(shard_file(request.batch, "report", ".jsonl")) {
  std::unordered_map<std::uint64_t, Job*> by_name;
  for (Job& job : jobs) by_name[hash_of(job.name)] = &job;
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
  file_.open(path_, std::ios::app);
}

void Report::add(const Job& job, double seconds, std::string_view members) {
  const std::string outcome =
      job.is_done
          ? fmt::format(R"("pictures": {}, {}{}{}")", to_json(pictures_of(job, request_.batch)),
                        members, stamp_key, to_text(stamp_of(job, request_.batch)))
          : fmt::format(R"("error": {})", to_json(job.error));
  file_ << fmt::format("{{\"model\": {}, \"ok\": {}, \"seconds\": {:.3f}, {}}}\n",
                       to_json(job.path), job.is_done, seconds, outcome)
        << std::flush;
  if (!file_) {
    throw Error(fmt::format("{}: cannot be written: {}", path_.string(), system_reason()));
  }
}

}  // namespace spinney::cli
