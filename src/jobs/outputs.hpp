#pragma once

#include <deque>
#include <vector>

#include "core/system/write_files.hpp"
#include "jobs/film.hpp"

namespace spinney {

// The options' camera is a `Viewpoint` (metadata.cpp).

/// The camera, the nodes, the keypoints and what each id stands for, as JSON. For a field, it needs
/// the picture of ids.
[[nodiscard]] std::string metadata_of(const RenderJob& job, Subject& subject,
                                      const RenderOptions& options, const Rendering& rendering);
[[nodiscard]] std::string annotations_of(const Scene& scene, const RenderOptions& options,
                                         std::span<const ObjectAnnotation> objects);

/// What must be drawn for these files.
[[nodiscard]] std::vector<Output> outputs_for(const RenderJob& job, const JobOutputs& paths,
                                              const Subject& subject);

/// Files that are written together: all of them, or none. An empty path adds nothing, and "-" is
/// standard output. The prefix goes before every other.
class Outputs {
 public:
  Outputs(const RenderJob& job, Subject& subject, std::string prefix = {})
      : job_(job), subject_(subject), prefix_(std::move(prefix)) {}

  void add(const std::filesystem::path& path, std::string content);
  void add(const std::filesystem::path& path, std::span<const std::byte> content);
  void add_picture(const std::filesystem::path& path, const Image& picture);
  /// All of `data_files`.
  void add_data(const JobOutputs& paths, const RenderOptions& options, const Rendering& rendering);
  /// The frames' paths become relative to it.
  void add_transforms(const std::filesystem::path& path, std::vector<NerfFrame> frames);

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
