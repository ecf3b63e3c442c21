#pragma once

#include <memory>

#include "jobs/steps.hpp"
#include "spinney/jobs/batch_job.hpp"

namespace spinney {

/// One model of a batch. It is small, since there may be millions.
struct Task {
  std::string path;
  std::string name{};  ///< Its path under the folder that holds all of the inputs.
  std::shared_ptr<const std::string> input_folder{};  ///< The one that it was found in, if any.
  std::string error{};
  bool is_done = false;
  bool has_changed = false;  ///< Since the outputs that it has were drawn.
};

/// Those of the batch's shard, in the order of their names. `paths` are its inputs, with each list
/// replaced by its lines. Throws if there is no model in any shard.
[[nodiscard]] std::vector<Task> find_tasks(const BatchJob& batch,
                                           std::span<const std::string> paths);

/// What the names of its files start with, for each view. They are relative to the output folder.
[[nodiscard]] std::vector<std::string> prefixes_of(const Task& task, const BatchJob& batch);
[[nodiscard]] std::vector<std::string> pictures_of(const Task& task, const BatchJob& batch);
/// Those of its pictures and data that exist, in the output folder.
[[nodiscard]] std::vector<std::filesystem::path> existing_outputs_of(const Task& task,
                                                                     const BatchJob& batch);

/// A file in the output folder of which each shard has its own.
[[nodiscard]] std::filesystem::path shard_file(const BatchJob& batch, std::string_view stem,
                                               std::string_view extension);

/// A web page of every picture and failure (contact_sheet.cpp).
void write_contact_sheet(std::span<const Task> tasks, const BatchJob& batch);

}  // namespace spinney
