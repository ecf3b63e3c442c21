#pragma once

#include <optional>

#include "request.hpp"

namespace spinney::cli {

/// What a command works on: a model, an effect or a world, in a scene of its own. An effect plays
/// on the root.
struct Subject {
  Assets assets;
  Scene scene;
  std::optional<Model> model;
  std::optional<Setting> setting;  ///< Of a world, whose field is on the root.
  ModelInstance instance;          ///< Its cameras are in step with the model's, or the world's.
  bool has_clip = false;           ///< Whether one poses it. An effect counts as one.
  Entity sun;                      ///< That of `--sun`.
  double load_ms = 0;

  [[nodiscard]] const Field* field() const { return scene.field(instance.root); }
  [[nodiscard]] const Effect* effect() const { return scene.effect(instance.root); }
  [[nodiscard]] Effect* effect() { return scene.effect(instance.root); }
  [[nodiscard]] std::span<const std::filesystem::path> side_files() const;
  [[nodiscard]] std::span<const std::string> side_file_names() const;

  /// Of the clip that poses it.
  [[nodiscard]] Duration clip_length() const;
  /// The time is held at a clip's ends, but an effect may go on past its length.
  void set_time(Duration time);
};

/// Fills in the options whose defaults depend on whether it is a world, and loads the environment.
void settle_options(Request& request, const std::optional<Setting>& setting, int threads);
[[nodiscard]] Subject load_subject(const Request& request);
/// Fills in the size and the exposure, whose defaults depend on the model.
void fit_options(Request& request, const Subject& subject);

/// Runs `work`, and puts the file's name, if there is one, in front of any error.
template <class Work>
auto naming_file(const std::filesystem::path& path, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (path.empty()) throw;
    throw Error(path.string() + ": " + error.what());
  }
}

/// A scene does not know its file.
template <class Work>
auto naming_model(const Request& request, const Work& work) {
  return naming_file(request.model, work);
}

[[nodiscard]] std::vector<std::string> warnings_of(const Request& request, const Subject& subject);

/// Commands call this last, so that one that fails prints its error alone.
void report_warnings(const Request& request, const Subject& subject);

}  // namespace spinney::cli
