#pragma once

#include <chrono>
#include <optional>

#include "request.hpp"

namespace spinney::cli {

class Stopwatch {
 public:
  [[nodiscard]] double milliseconds() const {
    return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start_)
        .count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// What a command works on: a model or a world, in a scene of its own.
struct Subject {
  Assets assets;
  Scene scene;
  std::optional<Model> model;
  std::optional<Setting> setting;  ///< Of a world, whose field is on the root.
  ModelInstance instance;          ///< Its cameras are in step with the model's, or the world's.
  bool has_clip = false;           ///< Whether one poses it.
  double load_ms = 0;

  [[nodiscard]] const Field* field() const { return scene.field(instance.root); }
};

/// Fills in the options whose defaults depend on whether it is a world, and loads the environment.
void settle_options(Request& request, const std::optional<Setting>& setting, int threads);
[[nodiscard]] Subject load_subject(const Request& request);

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

/// Commands call this last, so that one that fails prints its error alone.
void report_warnings(const Request& request, const Subject& subject);

}  // namespace spinney::cli
