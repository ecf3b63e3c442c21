#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

#include "spinney/core/units.hpp"

namespace spinney {

/// Runs Assimp in a child process, so that a crash, a hang or a flood of memory is only an error
/// about that file. glTF, Scene JSON and `.spny` have readers of our own, and need none.
struct ImportProcess {
  /// If empty, the importer that is built into the library, which is run from memory. Where a
  /// system forbids that, name a program that calls `serve_import`: `spinney` of this version, or
  /// your own at "/proc/self/exe". A bare name is sought on the `PATH`.
  std::filesystem::path program{};
  // For a file that Assimp imports, these take the place of those in `LoadLimits`.
  std::optional<Duration> time_limit{};
  std::optional<std::uint64_t> max_bytes{};
};

/// Call this first in `main`, with its arguments. If the process was started as an `ImportProcess`,
/// it does that job and returns true, and `main` should return 0.
[[nodiscard]] bool serve_import(int count, const char* const* arguments);

}  // namespace spinney
