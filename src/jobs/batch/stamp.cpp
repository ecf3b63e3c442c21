#include "jobs/batch/stamp.hpp"

#include <sys/stat.h>

#include <charconv>

#include "assets/cooked_environment.hpp"
#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/percent_encoding.hpp"
#include "core/system/read_file.hpp"
#include "spinney/jobs/json.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;
using Clock = std::chrono::system_clock;

constexpr std::size_t hash_digits = 16;

struct FileState {
  std::string size_and_time;
  /// Unlike the time of modification, no program can set it back.
  Clock::time_point last_change;
};

FileState state_of(const fs::path& path) {
  struct stat status{};
  ::stat(path.c_str(), &status);
  return {fmt::format("{} {} {} ", status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec),
          Clock::time_point(std::chrono::seconds(status.st_ctim.tv_sec) +
                            std::chrono::nanoseconds(status.st_ctim.tv_nsec))};
}

std::uint64_t folded(std::string_view text) { return digest_of(as_bytes(text)) & UINT32_MAX; }

/// Side files are sought again, since one that was missing may have come. It is then an empty path.
std::vector<fs::path> inputs_of(const Task& task, const BatchJob& batch, std::string_view names) {
  std::vector<fs::path> inputs = {task.path};
  while (!names.empty()) {
    const std::string_view name = names.substr(1, names.find(',', 1) - 1);
    inputs.push_back(
        find_side_file(task.path, percent_decoded(name), batch.each.loading).value_or(""));
    names.remove_prefix(1 + name.size());
  }
  return inputs;
}

}  // namespace

std::uint64_t hash_of_name(std::string_view name) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char letter : name) hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  return hash;
}

std::string Stamp::to_text() const {
  return fmt::format("{:016x}{:016x}{:016x}{}", name, source, state, side_files);
}

std::optional<Stamp> Stamp::from_text(std::string_view text) {
  if (text.size() < 3 * hash_digits) return std::nullopt;
  Stamp stamp;
  for (std::uint64_t* part : {&stamp.name, &stamp.source, &stamp.state}) {
    std::from_chars(text.begin(), text.begin() + hash_digits, *part, 16);
    text.remove_prefix(hash_digits);
  }
  stamp.side_files = text;
  return stamp;
}

std::string encode_names(std::span<const std::string> names) {
  std::string text;
  for (const std::string& name : names) text += ',' + percent_encoded(name);
  return text;
}

Stamp stamp_of(const Task& task, const BatchJob& batch, std::string settings,
               std::string side_files, Clock::time_point read_at) {
  std::string inputs;
  for (const fs::path& input : inputs_of(task, batch, side_files)) {
    const auto [size_and_time, last_change] = state_of(input);
    inputs += size_and_time + std::to_string(last_change.time_since_epoch().count());
    // A time that is still to come is only a file server's clock.
    if (last_change >= read_at && last_change <= Clock::now()) inputs += "changed meanwhile";
  }

  // Without the time of their last change, so that the folders of shards can be copied together.
  for (const fs::path& output : existing_outputs_of(task, batch)) {
    settings += state_of(output).size_and_time;
  }
  std::error_code ignored;
  return {hash_of_name(task.name), hash_of_name(fs::weakly_canonical(task.path, ignored).native()),
          folded(inputs) << 32 | folded(settings), std::move(side_files)};
}

std::string settings_of(const BatchJob& batch, const Environment& environment) {
  BatchJob look = {.each = batch.each, .format = batch.format, .views = batch.views};
  LoadOptions& loading = look.each.loading;
  loading.threads = 0;
  loading.cache = {};
  loading.limits = {.picture_side = loading.limits.picture_side};
  std::string settings = to_json(look);
  Workers(1).run([&] {
    const SharedBytes program =
        with_place("the program", [] { return read_file("/proc/self/exe"); });
    settings += std::to_string(digest_of(program.bytes));
    for (const fs::path& input : {batch.each.backplate, batch.each.camera.transforms}) {
      if (input.empty()) continue;
      settings += std::to_string(
          digest_of(with_place(input.string(), [&] { return read_file(input); }).bytes));
    }
    if (const CookedEnvironment* cooked = CookedEnvironment::of(environment)) {
      settings += fmt::format(" {} {}", digest_of(std::as_bytes(cooked->texels)), cooked->scale);
    }
  });
  return settings;
}

}  // namespace spinney
