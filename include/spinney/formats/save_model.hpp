#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "spinney/assets/model.hpp"

// The name's ending chooses the format: `.spny`, `.glb`, `.gltf`, `.obj`, `.ply`, `.stl`, or
// `.json` for three.js Scene JSON. `.gltf`, `.obj` and `.ply` put side files beside it, whose names
// start as its own does, and replace no file but those of the model that is there. It returns a
// line for each thing that the format cannot hold. It throws for another ending, if a file cannot
// be written, or rather than write over a side file that a model was loaded from, and then leaves
// existing files as they were.

namespace spinney {

struct SaveOptions {
  int threads = 0;  ///< As for `Engine`.
};

/// It holds the scene and the variant that were loaded.
std::vector<std::string> save_model(const std::filesystem::path& path, const Model& model,
                                    const SaveOptions& options = {});

/// The bytes of a `.spny` file, for `load_model` in another process.
[[nodiscard]] std::vector<std::byte> encode_model(const Model& model);

}  // namespace spinney
