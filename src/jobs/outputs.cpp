#include "jobs/outputs.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "formats/export_files.hpp"
#include "spinney/image/image_files.hpp"
#include "spinney/image/npy.hpp"

namespace spinney {
namespace {

/// A model and its texture often share a name, which is also the natural name for its picture.
void check_is_no_input(const RenderJob& job, const Subject& subject,
                       const std::filesystem::path& output) {
  const std::filesystem::path environment = job.environment;
  if (is_among_files(output, {&environment, 1}) || is_among_files(output, subject.side_files())) {
    fail("{}: this file is one of the inputs; choose another name", output.string());
  }
}

}  // namespace

void Outputs::add(const std::filesystem::path& path, std::string content) {
  if (path == "-") {
    printed_ = std::move(content);
  } else if (!path.empty()) {
    check_is_no_input(job_, subject_, prefix_ + path.string());
    files_.push_back(
        {prefix_ + path.string(), as_bytes(contents_.emplace_back(std::move(content)))});
  }
}

void Outputs::add(const std::filesystem::path& path, std::span<const std::byte> content) {
  add(path, std::string(as_text(content)));
}

void Outputs::add_picture(const std::filesystem::path& path, const Image& picture) {
  if (path.empty()) return;
  const std::filesystem::path whole = prefix_ + path.string();
  add(path, with_place(whole.string(), [&] {
        return encode_image(picture, image_format_of(whole).value_or(ImageFormat::png));
      }));
}

void Outputs::add_data(const JobOutputs& paths, Engine& engine, const RenderOptions& options) {
  if (data_paths(paths) == data_paths({})) return;
  const Surfaces surfaces = with_file(job_.model.string(), [&] {
    return engine.render_surfaces(subject_.scene, subject_.assets, options);
  });
  if (!paths.depth.empty()) add(paths.depth, encode_npy(surfaces.depth));
  if (!paths.ids.empty()) add(paths.ids, encode_npy(surfaces.ids));
  if (!paths.normals.empty()) add(paths.normals, encode_npy(surfaces.normals));
  if (!paths.meta.empty()) add(paths.meta, metadata_of(subject_.scene, options, surfaces));
}

std::vector<std::filesystem::path> Outputs::write(const JobContext& context,
                                                  FunctionRef<void()> before_renaming) const {
  if (!printed_.empty() && !context.standard_output) {
    fail("a picture for \"-\" needs `JobContext::standard_output`");
  }
  write_files(files_, [&] {
    if (!printed_.empty()) context.standard_output(as_bytes(printed_));
    before_renaming();
  });
  std::vector<std::filesystem::path> paths(files_.size());
  std::ranges::transform(files_, paths.begin(), &FileToWrite::path);
  return paths;
}

}  // namespace spinney
