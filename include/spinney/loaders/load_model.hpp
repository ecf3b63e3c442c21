#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "spinney/assets/model.hpp"
#include "spinney/core/name_or_index.hpp"

namespace spinney {

struct LoadOptions {
  int threads = 0;  ///< As for `Engine`.
  /// One of the file's scenes, and one of its material variants. Without them, its defaults.
  std::optional<NameOrIndex> scene{};
  std::optional<NameOrIndex> variant{};
  bool left_handed = false;  ///< As `with_other_handedness` makes it.
};

/// A model file that is already in memory.
struct ModelBytes {
  std::span<const std::byte> bytes;  ///< Needed only during the call.
  std::string name = "model";        ///< What messages call it.
  /// Where its side files are. Without a folder, no file is read.
  std::optional<std::filesystem::path> folder{};
};

/// Loads glTF 2.0, text or binary, whatever the file is called. Throws an error that names the
/// file, the place in it and the cause. What could be repaired is in the model's `warnings`.
[[nodiscard]] Model load_model(const std::filesystem::path& path, const LoadOptions& options = {});
[[nodiscard]] Model load_model(const ModelBytes& file, const LoadOptions& options = {});

}  // namespace spinney
