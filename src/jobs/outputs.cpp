#include "jobs/outputs.hpp"

#include <algorithm>

#include "core/bytes.hpp"
#include "core/limits.hpp"
#include "formats/export_files.hpp"
#include "image/codecs.hpp"
#include "spinney/engine/output_files.hpp"
#include "spinney/image/image_files.hpp"

namespace spinney {
namespace {

/// A model and its texture often share a name, which is also the natural name for its picture.
void check_is_no_input(const RenderJob& job, const Subject& subject,
                       const std::filesystem::path& output) {
  const std::array<std::filesystem::path, 3> inputs = {job.environment, job.backplate,
                                                       job.camera.transforms};
  if (is_among_files(output, inputs) || is_among_files(output, subject.side_files())) {
    fail("{}: this file is one of the inputs; choose another name", output.string());
  }
}

/// Those that have files of their own.
std::vector<Output> written_by(const JobOutputs& paths) {
  std::vector<Output> outputs;
  if (!paths.picture.empty()) outputs.push_back(Output::color);
  for (const DataFile& file : data_files) {
    if (file.output && !(paths.*file.path).empty()) outputs.push_back(*file.output);
  }
  return outputs;
}

std::vector<Output> previewed_by(const RenderJob& job, JobOutputs paths) {
  if (!job.labels.previewed.empty()) return job.labels.previewed;
  paths.picture = job.outputs.picture;  // A film's frames may have no files of their own.
  const std::vector<Output> written = written_by(paths);
  return written.empty() ? std::vector{Output::color} : written;
}

}  // namespace

std::vector<Output> outputs_for(const RenderJob& job, const JobOutputs& paths,
                                const Subject& subject) {
  if (paths == JobOutputs()) return {Output::color};
  std::vector<Output> outputs = written_by(paths);
  if (!paths.preview.empty()) {
    std::ranges::copy(previewed_by(job, paths), std::back_inserter(outputs));
  }
  if ((!paths.meta.empty() && subject.field() != nullptr) ||
      std::ranges::count(outputs, Output::objects) > 0) {
    outputs.push_back(Output::ids);
  }
  return outputs;
}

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
  const ImageFormat format = image_format_of(whole).value_or(ImageFormat::png);
  add(path, with_place(whole.string(), [&] {
        if (format != ImageFormat::png) return encode_image(picture, format);
        limits::check_picture(picture.size, picture.pixels.size());
        return encode_png(picture, job_.loading.threads);
      }));
}

void Outputs::add_data(const JobOutputs& paths, const RenderOptions& options,
                       const Rendering& rendering) {
  for (const DataFile& file : data_files) {
    const std::filesystem::path& path = paths.*file.path;
    if (path.empty() || !file.output || file.output == Output::objects) continue;
    // A name without an ending, such as a pipe's, gets NumPy's format.
    const std::filesystem::path whole = prefix_ + path.string();
    const std::string ending = whole.has_extension() ? whole.extension().string() : ".npy";
    add(path,
        with_place(whole.string(), [&] { return encode_output(rendering, *file.output, ending); }));
  }
  if (!paths.objects.empty()) {
    add(paths.objects, annotations_of(subject_.scene, options, rendering.objects));
  }
  if (!paths.meta.empty()) add(paths.meta, metadata_of(job_, subject_, options, rendering));
  if (paths.preview.empty()) return;
  add_picture(paths.preview, with_place(prefix_ + paths.preview.string(), [&] {
                return preview_of(rendering, previewed_by(job_, paths));
              }));
}

void Outputs::add_transforms(const std::filesystem::path& path, std::vector<NerfFrame> frames) {
  if (path.empty()) return;
  const std::filesystem::path whole = prefix_ + path.string();
  const std::filesystem::path folder = std::filesystem::absolute(whole).parent_path();
  for (NerfFrame& frame : frames) {
    for (std::string* own : {&frame.picture, &frame.depth}) {
      if (!own->empty()) *own = std::filesystem::proximate(std::filesystem::absolute(*own), folder);
    }
  }
  add(path, with_place(whole.string(), [&] { return encode_nerf_cameras(frames); }));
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
