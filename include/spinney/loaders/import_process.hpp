#pragma once

#include <cstdint>
#include <filesystem>

#include "spinney/core/units.hpp"

namespace spinney {

/// Runs Assimp in a child process, so that a crash, a hang or a flood of memory is only an error
/// about that file. glTF, Scene JSON and `.spny` have readers of our own, and need none.
struct ImportProcess {
  /// The `spinney` program of this version, or any that calls `serve_import`, such as your own at
  /// "/proc/self/exe". A bare name is sought on the `PATH`.
  std::filesystem::path program = "spinney";
  Duration time_limit = seconds(120);
  std::uint64_t max_bytes = std::uint64_t{8} << 30;  ///< Of resident memory.
};

/// Call this first in `main`, with its arguments. If the process was started as an `ImportProcess`,
/// it does that job and returns true, and `main` should return 0.
[[nodiscard]] bool serve_import(int count, const char* const* arguments);

}  // namespace spinney
