#include "jobs/batch/tasks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "jobs/numbering.hpp"
#include "spinney/formats/load_effect.hpp"

namespace spinney {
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

class TaskFinder {
 public:
  void add(const std::string& input) {
    if (std::error_code error; fs::is_directory(input, error)) {
      narrow_to(whole_path(input));
      add_folder(input, std::make_shared<const std::string>(input));
    } else {
      // A mistyped line must not move every other model's picture.
      if (fs::exists(input, error)) narrow_to(whole_path(input).parent_path());
      tasks_.push_back({input});
    }
  }

  std::vector<Task> finish() {
    if (common_folder_.empty()) common_folder_ = fs::current_path();
    for (Task& task : tasks_) task.name = whole_path(task.path).lexically_relative(common_folder_);
    // Of a model that is named twice, the entry with a folder to confine it stays.
    std::ranges::sort(tasks_, {}, [](const Task& task) {
      return std::tuple<const std::string&, bool, const std::string&>(task.name, !task.input_folder,
                                                                      task.path);
    });
    const auto repeats = std::ranges::unique(tasks_, {}, &Task::name);
    tasks_.erase(repeats.begin(), repeats.end());
    return std::move(tasks_);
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
        tasks_.push_back({.path = entry->path(), .input_folder = input});
      }
    }
    if (error) {
      tasks_.push_back({.path = folder,
                        .error = fmt::format("{}: the folder cannot be read: {}", folder.string(),
                                             error.message())});
    }
    for (const fs::path& path : inner) add_folder(path, input);
  }

  std::vector<Task> tasks_;
  fs::path common_folder_;
};

}  // namespace

std::vector<Task> find_tasks(const BatchJob& batch, std::span<const std::string> paths) {
  TaskFinder finder;
  for (const std::string& path : paths) finder.add(path);
  std::vector<Task> tasks = finder.finish();
  if (tasks.empty()) {
    fail(ErrorKind::missing_file, "{}: there is no model there",
         fmt::to_string(fmt::join(batch.inputs, ", ")));
  }
  std::vector<Task> own;
  for (auto i = static_cast<std::size_t>(batch.shard); i < tasks.size();
       i += static_cast<std::size_t>(batch.shard_count)) {
    own.push_back(std::move(tasks[i]));
  }
  return own;
}

std::vector<std::string> prefixes_of(const Task& task, const BatchJob& batch) {
  if (batch.views.empty()) return {task.name + '.'};
  std::vector<std::string> prefixes;
  prefixes.reserve(batch.views.size());
  for (const BatchView& view : batch.views) {
    prefixes.push_back(fmt::format("{}.{}.", task.name, view.name));
  }
  return prefixes;
}

std::vector<std::string> pictures_of(const Task& task, const BatchJob& batch) {
  std::vector<std::string> pictures = prefixes_of(task, batch);
  for (std::string& picture : pictures) picture += batch.format;
  return pictures;
}

std::vector<fs::path> existing_outputs_of(const Task& task, const BatchJob& batch) {
  std::vector<fs::path> files;
  for (const std::string& prefix : prefixes_of(task, batch)) {
    const auto add = [&](const fs::path& ending) {
      const fs::path path = batch.folder / (prefix + ending.string());
      std::error_code ignored;
      const bool exists = fs::is_regular_file(path, ignored);
      if (exists) files.push_back(path);
      return exists;
    };
    add(batch.format);
    for (const fs::path& ending : data_paths(batch.each.outputs)) {
      if (!is_played(batch.each)) add(ending);
      for (std::size_t frame = 0; is_played(batch.each) && add(numbered(ending, frame));) ++frame;
    }
  }
  const fs::path transforms =
      batch.folder / (task.name + '.' + batch.each.outputs.transforms.string());
  if (std::error_code ignored;
      !batch.each.outputs.transforms.empty() && fs::is_regular_file(transforms, ignored)) {
    files.push_back(transforms);
  }
  return files;
}

fs::path shard_file(const BatchJob& batch, std::string_view stem, std::string_view extension) {
  const std::string shard =
      batch.shard_count > 1 ? fmt::format("-{}-of-{}", batch.shard + 1, batch.shard_count) : "";
  return batch.folder / fmt::format("{}{}{}", stem, shard, extension);
}

}  // namespace spinney
