#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "spinney/assets/model.hpp"
#include "spinney/core/name_or_index.hpp"
#include "spinney/loaders/import_process.hpp"
#include "spinney/loaders/model_cache.hpp"

namespace spinney {

enum class Axis : std::uint8_t { x, y, z, minus_x, minus_y, minus_z };

struct LoadOptions {
  int threads = 0;  ///< As for `Engine`.
  /// One of the file's scenes, and one of its material variants. Without them, its defaults.
  std::optional<NameOrIndex> scene{};
  std::optional<NameOrIndex> variant{};
  bool left_handed = false;  ///< As `with_other_handedness` makes it.

  /// For formats that do not say, as OBJ, STL and PLY do not. Others ignore them, with a warning.
  std::optional<Axis> up{};
  std::optional<Length> unit{};

  /// Side files outside this folder are not read, through links either. Give it for files from
  /// strangers.
  std::optional<std::filesystem::path> asset_root{};
  /// Without it Assimp runs in this process, which a malformed file can crash or hang.
  std::optional<ImportProcess> import_process{};
  CacheOptions cache{};  ///< For files, not for `ModelBytes`.
};

/// A model file that is already in memory.
struct ModelBytes {
  std::span<const std::byte> bytes;  ///< Needed only during the call.
  /// What messages call it. Its extension tells formats that have no signature, such as OBJ.
  std::string name = "model";
  /// Where its side files are. Without a folder, no file is read.
  std::optional<std::filesystem::path> folder{};
};

/// Loads glTF 2.0, `.spny`, OBJ, FBX, Collada, STL, PLY or another of Assimp's formats. Throws an
/// error that names the file, the place in it and the cause. What could be repaired is in the
/// model's `warnings`. A `.spny` file stays mapped: replace it by renaming, never in place.
[[nodiscard]] Model load_model(const std::filesystem::path& path, const LoadOptions& options = {});
[[nodiscard]] Model load_model(const ModelBytes& file, const LoadOptions& options = {});

}  // namespace spinney
