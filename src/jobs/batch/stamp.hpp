#pragma once

#include <chrono>

#include "jobs/batch/tasks.hpp"

namespace spinney {

/// What tells a later run whether a model's outputs still hold.
struct Stamp {
  std::uint64_t name = 0;    ///< Of the pictures.
  std::uint64_t source = 0;  ///< Where the model is.
  /// The upper half is of the model and its side files, and the lower of the settings and all
  /// outputs.
  std::uint64_t state = 0;
  std::string side_files{};  ///< Their names, as `encode_names` gives them.

  [[nodiscard]] bool has_inputs_of(const Stamp& other) const {
    return state >> 32 == other.state >> 32;
  }
  [[nodiscard]] std::string to_text() const;
  [[nodiscard]] static std::optional<Stamp> from_text(std::string_view text);
};

/// FNV-1a. It must not change, or the lines of earlier reports would protect no picture.
[[nodiscard]] std::uint64_t hash_of_name(std::string_view name);

/// As text that needs no escaping in JSON.
[[nodiscard]] std::string encode_names(std::span<const std::string> names);

/// As things are now. If an input has changed since `read_at`, no later stamp will have its state.
[[nodiscard]] Stamp stamp_of(
    const Task& task, const BatchJob& batch, std::string settings, std::string side_files,
    std::chrono::system_clock::time_point read_at = std::chrono::system_clock::time_point::max());

/// All that changes the pictures, but for the models' own files. It starts no thread.
[[nodiscard]] std::string settings_of(const BatchJob& batch, const Environment& environment);

}  // namespace spinney
