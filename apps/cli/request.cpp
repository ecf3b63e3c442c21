#include "request.hpp"

#include <fmt/core.h>
#include <strings.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "numbering.hpp"

namespace spinney::cli {
namespace {

void check_camera(const CameraRequest& camera) {
  const int places = int{camera.orbit.has_value()} + int{camera.eye.has_value()} +
                     int{camera.pose.has_value()} + int{camera.name.has_value()};
  if (places > 1) throw UsageError("give only one of --orbit, --eye, --pose and --camera");
  if (camera.target && !camera.eye) throw UsageError("--target needs --eye");
  if (camera.target && camera.target == camera.eye) {
    throw UsageError("--eye and --target are the same point");
  }
  if (camera.intrinsics && !camera.pose && !camera.eye) {
    throw UsageError("--intrinsics needs --pose or --eye");
  }
  if (camera.fov && (camera.intrinsics || camera.name)) {
    throw UsageError("--fov cannot be given with --intrinsics or --camera");
  }
}

bool has_ending(const std::filesystem::path& path, const char* ending) {
  return ::strcasecmp(path.extension().c_str(), ending) == 0;
}

/// A name without an ending, such as a pipe's, says nothing of its content.
void check_data_endings(const Request& request) {
  const OutputPaths& outputs = request.outputs;
  for (const auto& [option, path, ending] : {std::tuple("--depth", &outputs.depth, ".npy"),
                                             {"--ids", &outputs.ids, ".npy"},
                                             {"--normals", &outputs.normals, ".npy"},
                                             {"--meta", &outputs.meta, ".json"}}) {
    const std::filesystem::path name =
        (request.command == Command::batch ? "model." : "") + path->string();
    if (!path->empty() && name.has_extension() && !has_ending(name, ending)) {
      throw UsageError(fmt::format("{}: {} must end in {}", option, path->string(), ending));
    }
  }
}

void check_model_ending(const std::filesystem::path& path) {
  const auto is_its_ending = [&](const char* ending) { return has_ending(path, ending); };
  if (std::ranges::none_of(std::array{".spny", ".glb", ".gltf", ".obj", ".json"}, is_its_ending)) {
    throw UsageError(
        fmt::format("{} must end in .spny, .glb, .gltf, .obj or .json", path.string()));
  }
}

void check_batch(const Request& request) {
  const BatchRequest& batch = request.batch;
  const CameraRequest& camera = request.camera;
  if (batch.folder.empty()) throw UsageError("say where the pictures go, as in -o thumbnails");
  if (!batch.views.empty() && (camera.eye || camera.pose || camera.name)) {
    throw UsageError("--views cannot be given with --eye, --pose or --camera");
  }
  if (request.motion.is_film && batch.format == "jpg") {
    throw UsageError("--format: a JPEG cannot be animated");
  }
  if (batch.fills_cache && request.loading.cache.use == CacheUse::none) {
    throw UsageError("give only one of --fill-cache and --no-cache");
  }
  const OutputPaths& outputs = request.outputs;
  for (const auto& ending : {outputs.depth, outputs.ids, outputs.normals, outputs.meta}) {
    if (ending.has_parent_path()) {
      throw UsageError(fmt::format(
          "in a batch, \"{}\" must be a name such as depth.npy, which is put after each model's",
          ending.string()));
    }
  }
}

void check_outputs(const Request& request) {
  const OutputPaths& outputs = request.outputs;
  std::vector<std::filesystem::path> taken;
  for (const auto& path : {request.model, request.converted, outputs.picture, outputs.depth,
                           outputs.ids, outputs.normals, outputs.meta}) {
    if (path.empty()) continue;
    std::error_code error;
    std::filesystem::path resolved =
        std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
    if (error) resolved = path;
    if (std::ranges::find(taken, resolved) != taken.end()) {
      throw UsageError(fmt::format("{} is named twice", path.string()));
    }
    taken.push_back(resolved);
  }
  if (request.command == Command::convert) check_model_ending(request.converted);
  const bool must_write = request.command == Command::render || request.command == Command::demo;
  if (request.command == Command::grow && request.saved_world.empty()) {
    throw UsageError("say where the world goes, as in -o forest");
  }
  if (must_write && request.saved_world.empty() &&
      taken.size() == (request.model.empty() ? 0 : 1)) {
    throw UsageError("say where the picture goes, as in -o out.png");
  }
  if (outputs.depth == "-" || outputs.ids == "-" || outputs.normals == "-" || outputs.meta == "-") {
    throw UsageError("only -o can be -");
  }
  if (outputs.picture_is_piped()) {
    if (request.command == Command::bench) throw UsageError("-o -: bench prints its figures there");
    if (::isatty(STDOUT_FILENO) != 0) throw UsageError("-o -: standard output is a terminal");
  } else if (!outputs.picture.empty() && !image_format_of(outputs.picture)) {
    throw UsageError(
        fmt::format("-o: {} must end in .png, .jpg or .webp", outputs.picture.string()));
  }
  if (request.motion.is_film && image_format_of(outputs.picture) == ImageFormat::jpeg &&
      !is_numbered(outputs.picture)) {
    throw UsageError(
        "-o: a JPEG cannot be animated; use .png or .webp, or a name like frame_%04d.jpg");
  }
}

}  // namespace

void check_request(const Request& request) {
  if (request.device && request.uses_vulkan == false) {
    throw UsageError("--device is for --backend vulkan");
  }
  check_camera(request.camera);
  check_outputs(request);
  if (request.command == Command::batch) check_batch(request);
  check_data_endings(request);
}

}  // namespace spinney::cli
