#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spinney/assets/model.hpp"
#include "spinney/core/name_or_index.hpp"
#include "spinney/loaders/import_process.hpp"
#include "spinney/loaders/model_cache.hpp"

namespace spinney {

enum class Axis : std::uint8_t { x, y, z, minus_x, minus_y, minus_z };

/// A model that is past one of these is refused, before memory is taken for it.
struct LoadLimits {
  std::uint64_t file_bytes = std::uint64_t{16} << 30;  ///< Of the model, and of each side file.
  /// In all of its geometries, each counted once, and once more for each morph target. Six indices
  /// count as a vertex if that makes more.
  std::size_t vertices = std::size_t{1} << 27;
  std::size_t instances = std::size_t{1} << 26;  ///< On all of its nodes.
  int picture_side = 16384;  ///< It can be no more. A larger texture is left out, with a warning.
  int nesting = 1024;        ///< Of JSON and XML; at most 4096.
  /// In all of its textures. They are counted as they are decoded, so each thread may add one more.
  std::uint64_t texels = std::uint64_t{1} << 31;
};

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
  LoadLimits limits{};
};

/// Gives a side file's content by its path relative to the model, or nothing if there is no such
/// file. It may be asked for several spellings, from any thread, but by one at a time.
using Resolver = std::function<std::optional<std::vector<std::byte>>(std::string_view path)>;

/// A model file that is already in memory.
struct ModelBytes {
  std::span<const std::byte> bytes;  ///< Needed only during the call.
  /// What messages call it. Its extension tells formats that have no signature, such as OBJ.
  std::string name = "model";
  /// Where its side files are. With neither a folder nor a resolver, none is read.
  std::optional<std::filesystem::path> folder{};
  Resolver resolver{};  ///< It is used in place of the folder.
};

/// Loads glTF 2.0, `.spny`, three.js Scene JSON, OBJ, FBX, Collada, STL, PLY or another of Assimp's
/// formats. Throws an error that names the file, the place in it and the cause. What could be
/// repaired is in the model's `warnings`. A `.spny` file stays mapped: replace it by renaming,
/// never in place.
[[nodiscard]] Model load_model(const std::filesystem::path& path, const LoadOptions& options = {});
[[nodiscard]] Model load_model(const ModelBytes& file, const LoadOptions& options = {});

/// For finding the models in a folder: whether the name ends as a model's does. A `.json` file must
/// also look like a scene.
[[nodiscard]] bool looks_like_model(const std::filesystem::path& path);

}  // namespace spinney
