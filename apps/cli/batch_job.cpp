#include "batch_job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "numbering.hpp"
#include "path_list.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

namespace fs = std::filesystem;

/// Links are not followed, so that the outputs mirror the tree that the user sees.
fs::path whole_path(const fs::path& path) {
  const fs::path whole = fs::absolute(path).lexically_normal();
  return whole.has_filename() ? whole : whole.parent_path();
}

/// An `.efk` file usually lies beside the project that it was exported from.
bool is_playable_effect(const fs::path& path) {
  return looks_like_effect(path) && to_lower(path.extension().string()) != ".efk";
}

class JobFinder {
 public:
  void add(const std::string& input) {
    if (std::error_code error; fs::is_directory(input, error)) {
      narrow_to(whole_path(input));
      add_folder(input, std::make_shared<const std::string>(input));
    } else {
      // A mistyped line must not move every other model's picture.
      if (fs::exists(input, error)) narrow_to(whole_path(input).parent_path());
      jobs_.push_back({input});
    }
  }

  std::vector<Job> finish() {
    if (common_folder_.empty()) common_folder_ = fs::current_path();
    for (Job& job : jobs_) job.name = whole_path(job.path).lexically_relative(common_folder_);
    // Of a model that is named twice, the entry with a folder to confine it stays.
    std::ranges::sort(jobs_, {}, [](const Job& job) {
      return std::tuple<const std::string&, bool, const std::string&>(job.name, !job.input_folder,
                                                                      job.path);
    });
    const auto repeats = std::ranges::unique(jobs_, {}, &Job::name);
    jobs_.erase(repeats.begin(), repeats.end());
    return std::move(jobs_);
  }

 private:
  void narrow_to(const fs::path& folder) {
    if (common_folder_.empty()) common_folder_ = folder;
    while (std::ranges::mismatch(common_folder_, folder).in1 != common_folder_.end()) {
      common_folder_ = common_folder_.parent_path();
    }
  }

  /// It passes over hidden files, and over links to folders, which can form cycles.
  void add_folder(const fs::path& folder, const std::shared_ptr<const std::string>& input) {
    std::error_code error;
    std::vector<fs::path> inner;
    for (fs::directory_iterator entry(folder, error), end; !error && entry != end;
         entry.increment(error)) {
      std::error_code ignored;
      if (entry->path().filename().native().starts_with('.')) continue;
      if (entry->is_directory(ignored)) {
        if (!entry->is_symlink(ignored)) inner.push_back(entry->path());
      } else if (!entry->is_other(ignored) &&
                 (looks_like_model(entry->path()) || is_playable_effect(entry->path()))) {
        jobs_.push_back({.path = entry->path(), .input_folder = input});
      }
    }
    if (error) {
      jobs_.push_back({.path = folder,
                       .error = fmt::format("{}: the folder cannot be read: {}", folder.string(),
                                            error.message())});
    }
    for (const fs::path& path : inner) add_folder(path, input);
  }

  std::vector<Job> jobs_;
  fs::path common_folder_;
};

}  // namespace

std::vector<Job> find_jobs(const BatchRequest& batch) {
  JobFinder finder;
  for (const std::string& input : batch.inputs) {
    if (input.empty()) throw UsageError("an INPUT is empty");
    if (std::error_code error; !input.starts_with('@') || fs::exists(input, error)) {
      finder.add(input);
    } else {
      for (const std::string& path : read_path_list(input.substr(1))) finder.add(path);
    }
  }
  std::vector<Job> jobs = finder.finish();
  if (jobs.empty()) throw Error(joined(batch.inputs) + ": there is no model there");
  std::vector<Job> own;
  for (auto i = static_cast<std::size_t>(batch.shard); i < jobs.size();
       i += static_cast<std::size_t>(batch.shard_count)) {
    own.push_back(std::move(jobs[i]));
  }
  return own;
}

std::vector<std::string> prefixes_of(const Job& job, const BatchRequest& batch) {
  if (batch.views.empty()) return {job.name + '.'};
  std::vector<std::string> prefixes;
  prefixes.reserve(batch.views.size());
  for (const View& view : batch.views) {
    prefixes.push_back(fmt::format("{}.{}.", job.name, view.name));
  }
  return prefixes;
}

std::vector<std::string> pictures_of(const Job& job, const BatchRequest& batch) {
  std::vector<std::string> pictures = prefixes_of(job, batch);
  for (std::string& picture : pictures) picture += batch.format;
  return pictures;
}

std::vector<fs::path> existing_outputs_of(const Job& job, const Request& request) {
  const OutputPaths& outputs = request.outputs;
  std::vector<fs::path> files;
  for (const std::string& prefix : prefixes_of(job, request.batch)) {
    const auto add = [&](const fs::path& ending) {
      const fs::path path = request.batch.folder / (prefix + ending.string());
      std::error_code ignored;
      const bool exists = !ending.empty() && fs::is_regular_file(path, ignored);
      if (exists) files.push_back(path);
      return exists;
    };
    add(request.batch.format);
    for (const fs::path& ending : {outputs.depth, outputs.ids, outputs.normals, outputs.meta}) {
      if (!request.motion.is_film) add(ending);
      for (std::size_t frame = 0; request.motion.is_film && add(numbered(ending, frame));) ++frame;
    }
  }
  return files;
}

fs::path shard_file(const BatchRequest& batch, std::string_view stem, std::string_view extension) {
  const std::string shard =
      batch.shard_count > 1 ? fmt::format("-{}-of-{}", batch.shard + 1, batch.shard_count) : "";
  return batch.folder / fmt::format("{}{}{}", stem, shard, extension);
}

}  // namespace spinney::cli
