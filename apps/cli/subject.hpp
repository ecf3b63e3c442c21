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

/// What a command works on: a model, or the demo, in a scene of its own.
struct Subject {
  Assets assets;
  Scene scene;
  std::optional<Model> model;
  ModelInstance instance;  ///< Its cameras are in step with the model's.
  double load_ms = 0;
};

[[nodiscard]] Subject load_subject(const Request& request);

/// Adds the ground if it is wanted. Returns the request's options, with the environment loaded and
/// the camera as a `Viewpoint`.
[[nodiscard]] RenderOptions prepare_to_draw(const Request& request, Engine& engine,
                                            Subject& subject);

/// A camera's own name, or else its node's.
[[nodiscard]] std::string camera_name(const Subject& subject, const Model& model,
                                      std::size_t index);

/// Runs `work`, and puts the model's name in front of any error: a scene does not know its file.
template <class Work>
auto naming_model(const Request& request, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (request.model.empty()) throw;
    throw Error(request.model.string() + ": " + error.what());
  }
}

/// Commands call this last, so that one that fails prints its error alone.
void report_warnings(const Request& request, const Subject& subject);

}  // namespace spinney::cli
