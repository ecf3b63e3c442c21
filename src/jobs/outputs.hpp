#pragma once

#include <deque>
#include <vector>

#include "core/system/write_files.hpp"
#include "jobs/steps.hpp"

namespace spinney {

/// The camera, and what each id stands for, as JSON. The options' camera is a `Viewpoint`
/// (metadata.cpp).
[[nodiscard]] std::string metadata_of(const Scene& scene, const RenderOptions& options,
                                      const Surfaces& surfaces);

/// Files that are written together: all of them, or none. An empty path adds nothing, and "-" is
/// standard output. The prefix goes before every other.
class Outputs {
 public:
  Outputs(const RenderJob& job, Subject& subject, std::string prefix = {})
      : job_(job), subject_(subject), prefix_(std::move(prefix)) {}

  void add(const std::filesystem::path& path, std::string content);
  void add(const std::filesystem::path& path, std::span<const std::byte> content);
  void add_picture(const std::filesystem::path& path, const Image& picture);
  /// Draws the depth, ids and normals, if any of them or their description is wanted.
  void add_data(const JobOutputs& paths, Engine& engine, const RenderOptions& options);

  /// Returns their paths. `before_renaming` is as for `write_files`.
  std::vector<std::filesystem::path> write(
      const JobContext& context, FunctionRef<void()> before_renaming = [] {}) const;

 private:
  const RenderJob& job_;
  Subject& subject_;
  std::string prefix_;
  std::deque<std::string> contents_;
  std::vector<FileToWrite> files_;
  std::string printed_;
};

}  // namespace spinney
