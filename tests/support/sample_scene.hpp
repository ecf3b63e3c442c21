#pragma once

#include "support/shot.hpp"

namespace spinney::test {

/// A small scene with one of everything that a file can hold. The files in tests/files were saved
/// from it, so it does not change.
[[nodiscard]] Shot make_sample_scene();

/// Scene JSON with a mesh for each kind of shape, named for it and of the default size.
[[nodiscard]] std::string scene_of_shapes();

/// Puts the file into a scene of its own, with the options of `like`.
[[nodiscard]] Shot load_like(const Shot& like, const std::filesystem::path& path);

}  // namespace spinney::test
