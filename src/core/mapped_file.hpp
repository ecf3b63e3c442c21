#pragma once

#include <filesystem>
#include <memory>

#include "core/bytes.hpp"

namespace spinney {

class Descriptor;

/// Bytes, and whatever keeps them alive.
struct SharedBytes {
  Bytes bytes;
  std::shared_ptr<const void> owner;
};

/// Maps a regular file, or reads a pipe to its end. An error gives the cause without the path,
/// which the caller knows better how to show.
[[nodiscard]] SharedBytes map_file(const std::filesystem::path& path,
                                   std::uint64_t max_bytes = UINT64_MAX);
[[nodiscard]] SharedBytes map_file(const Descriptor& file, std::uint64_t max_bytes = UINT64_MAX);

/// Throws the error that those do for a file past the limit.
void check_file_size(std::uint64_t size, std::uint64_t max_bytes);

}  // namespace spinney
