#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <spinney/spinney.hpp>
#include <stdexcept>
#include <string>
#include <vector>

namespace spinney::cli {

/// The command line itself is wrong: exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

enum class Command : std::uint8_t {
  render,
  info,
  bench,
  demo,
  convert,
  batch,
  cache,
  grow,
  devices,
  view
};

struct Sun {
  DVec3 direction;
  float lux;
};

/// At most one of `orbit`, `eye`, `pose` and `name` is set.
struct CameraRequest {
  std::optional<Orbit> orbit;
  std::optional<DVec3> eye;
  std::optional<DVec3> target;
  std::optional<OpenCvPose> pose;
  std::optional<std::string> name;
  std::optional<Angle> fov;
  std::optional<Intrinsics> intrinsics;
};

struct MotionRequest {
  std::optional<NameOrIndex> clip;
  std::optional<Duration> time;
  std::optional<std::uint32_t> seed;  ///< For an effect.
  bool is_film = false;               ///< Rather than a still.
  bool is_turntable = false;
  double fps = 30;
  std::optional<Duration> duration;
};

/// Empty where a file is not wanted.
struct OutputPaths {
  std::filesystem::path picture;
  std::filesystem::path depth;
  std::filesystem::path ids;
  std::filesystem::path normals;
  std::filesystem::path meta;

  [[nodiscard]] bool picture_is_piped() const { return picture == "-"; }
};

struct View {
  std::string name;
  Angle azimuth;
  Angle elevation;
};

struct BatchRequest {
  std::vector<std::string> inputs;
  std::filesystem::path folder;
  std::string format = "png";
  std::vector<View> views;  ///< With none, there is the one that the camera options give.
  int views_round = 0;      ///< If not 0, this many of them are still to be made.
  int jobs = 0;
  int shard = 0;  ///< Below `shard_count`.
  int shard_count = 1;
  bool redoes = false;
  bool fills_cache = false;
  std::string settings;  ///< All that changes the pictures, but for the models' own files.
};

/// A command line, checked as far as it can be without reading a file.
struct Request {
  Command command = Command::render;
  std::filesystem::path model;  ///< Or an effect, a world or a recipe.
  LoadOptions loading;
  std::filesystem::path converted;
  std::filesystem::path saved_world;
  bool replaces_world = false;
  Streaming streaming;
  std::optional<double> demo_plants;
  BatchRequest batch;
  bool clears_cache = false;
  MotionRequest motion;
  bool json = false;
  int frames = 10;

  RenderOptions options;  ///< But for the camera, and for the next three until they are settled.

  std::string environment;  ///< These three may be empty, since a world has other defaults.
  std::optional<Background> background;
  std::optional<bool> shadows;
  bool is_size_given = false;
  std::uint64_t environment_digest = 0;  ///< Of its pixels, if it is a file.
  std::optional<bool> uses_vulkan;
  std::optional<NameOrIndex> device;
  CameraRequest camera;
  std::optional<Sun> sun;
  bool model_lights = true;
  bool ground = false;
  OutputPaths outputs;
  /// For `view`: the options that decide the look of the picture, as they were typed.
  std::vector<std::string> look_arguments;

  /// For messages. Only the demo has no file.
  [[nodiscard]] std::string subject_name() const { return model.empty() ? "demo" : model.string(); }
};

/// Throws `UsageError` for options that do not go together.
void check_request(const Request& request);

/// Empty if help or the version was asked for, and has been printed. Throws `UsageError`.
[[nodiscard]] std::optional<Request> parse_command_line(int count, const char* const* arguments);

}  // namespace spinney::cli
