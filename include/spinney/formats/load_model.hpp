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
#include "spinney/core/progress.hpp"
#include "spinney/formats/import_process.hpp"
#include "spinney/formats/model_cache.hpp"

namespace spinney {

enum class Axis : std::uint8_t { x, y, z, minus_x, minus_y, minus_z };

/// A model that is past one of these is refused, before memory is taken for it.
struct LoadLimits {
  std::uint64_t file_bytes = std::uint64_t{16} << 30;  ///< Of the model, and of each side file.
  /// In all of its geometries, each counted once, and once more for each morph target. Six indices
  /// count as a vertex if that makes more.
  std::size_t vertices = std::size_t{1} << 27;
  std::size_t instances = std::size_t{1} << 26;  ///< On all of its nodes.
  int picture_side = 16384;  ///< It can be no more. A larger texture is scaled down to it.
  int nesting = 1024;        ///< Of JSON, XML and FBX; at most 4096.
  /// In all of its textures. They are counted as they are decoded, so each thread may add one more.
  std::uint64_t texels = std::uint64_t{1} << 31;
  std::size_t nodes = std::size_t{1} << 24;
  std::size_t keys = std::size_t{1} << 27;  ///< Key times, in all of its clips.
  /// For the whole load. It is checked between steps, such as the decoding of one picture.
  Duration time = seconds(120);
  /// For the whole load, which counts what it is about to take; Assimp's process is measured.
  /// Without it, 8 GiB, or three quarters of `usable_memory` if that is less.
  std::optional<std::uint64_t> memory_bytes{};
};

/// The folder that `package://NAME/` stands for in a URDF file.
struct Package {
  std::string name;
  std::filesystem::path folder;
};

struct LoadOptions {
  int threads = 0;  ///< As for `Engine`.
  /// One of the file's scenes, and one of its material variants. Without them, its defaults.
  std::optional<NameOrIndex> scene{};
  std::optional<NameOrIndex> variant{};
  bool left_handed = false;  ///< As `with_other_handedness` makes it.

  /// Which of the file's axes is up, and how long its unit is, for formats that do not say, as OBJ,
  /// STL and PLY do not. Others ignore them with a warning, unless `overrule` is set.
  std::optional<Axis> up{};
  std::optional<Length> unit{};

  /// Side files may be anywhere under this folder, and nowhere else. Without it, they must be under
  /// the model's own folder, or be pictures or MTL files in a sibling folder with a name such as
  /// "textures". Links count by where they lead.
  std::optional<std::filesystem::path> asset_root{};
  /// With `std::nullopt` Assimp runs in this process, which a malformed file can crash or hang.
  std::optional<ImportProcess> import_process = ImportProcess();
  CacheOptions cache{};  ///< For files, not for `ModelBytes`.
  LoadLimits limits{};
  /// glTF says that a mesh without normals is flat shaded. This makes smooth ones for it instead.
  bool smooth_normals = false;
  Progress* progress = nullptr;
  /// `up` and `unit`, where they are given, take the place of what a file states.
  bool overrule = false;
  /// A robot may read anything under these, whatever `asset_root` says. A package that is not
  /// among them is sought in the folders above the file.
  std::vector<Package> packages{};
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

/// Loads glTF 2.0, `.spny`, three.js Scene JSON, OBJ, PLY, STL, OFF, 3MF, FBX, URDF, or Collada or
/// another of Assimp's formats. Throws an error that names the file, the place in it and the cause.
/// What could be repaired is in the model's `warnings`.
[[nodiscard]] Model load_model(const std::filesystem::path& path, const LoadOptions& options = {});
[[nodiscard]] Model load_model(const ModelBytes& file, const LoadOptions& options = {});

/// The file that one of `Model::side_file_names` would stand for if the model were loaded now.
[[nodiscard]] std::optional<std::filesystem::path> find_side_file(
    const std::filesystem::path& model, std::string_view name, const LoadOptions& options = {});

/// For finding the models in a folder: whether the name ends as a model's does. A `.json` file must
/// also look like a scene.
[[nodiscard]] bool looks_like_model(const std::filesystem::path& path);

}  // namespace spinney
