#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>

#include "spinney/core/error.hpp"
#include "spinney/engine/render.hpp"

namespace spinney {

/// What a running job may use of the program around it. Unlike a job, it cannot be serialised. All
/// of it is optional. Functions are called on the job's own thread, unless they say otherwise.
struct JobContext {
  Progress* progress = nullptr;
  /// Set it to `vulkan_backend` for jobs that ask for Vulkan.
  Backend (*vulkan)(const VulkanOptions&) = nullptr;

  /// Called before each frame of a film, and as the models of a batch end.
  std::function<void(std::size_t done, std::size_t count)> on_step{};
  /// Sees each picture of a `RenderJob`, while the scene is posed for it.
  std::function<void(const Image&, const RenderOptions&)> on_picture{};
  /// Gets the error of each model that fails in a batch, as it happens.
  std::function<void(const std::string&)> on_failure{};
  /// Takes a picture whose path is "-". If it throws, no file of that frame is written.
  std::function<void(std::span<const std::byte>)> standard_output{};
  /// A load checks its limits between steps. This is called from another thread as soon as the time
  /// or the measured memory of the whole process passes them, for a program that would rather exit.
  std::function<void(const Error&)> on_overrun{};

  /// What runs a batch. If empty, a program that is built into the library and run from memory.
  /// For Vulkan, or where a system forbids that, name one that calls `serve_batch`.
  std::filesystem::path batch_program{};
  /// For `serve_batch`: changes each message before it goes into the report.
  std::function<std::string(std::string_view)> reword{};
};

}  // namespace spinney
