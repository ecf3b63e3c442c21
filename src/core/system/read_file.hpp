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

// An error gives the cause without the path, which the caller knows better how to show.

/// A copy of a regular file, aligned to 64 bytes, or of all that comes through a pipe. Whatever
/// then happens to the file cannot touch it.
[[nodiscard]] SharedBytes read_file(const std::filesystem::path& path,
                                    std::uint64_t max_bytes = UINT64_MAX);

/// Up to this many bytes of a regular file, or none if it cannot be read.
[[nodiscard]] std::string read_start(const std::filesystem::path& path, std::size_t count);

/// Only for files of our own that are never changed in place. Any other could change under its
/// reader, or shrink and end the process with SIGBUS.
[[nodiscard]] SharedBytes map_file(const Descriptor& file);

/// Throws the error that `read_file` does for a file past the limit.
void check_file_size(std::uint64_t size, std::uint64_t max_bytes);

/// From where it stands, as a pipe is read.
[[nodiscard]] SharedBytes read_to_end(const Descriptor& file, std::uint64_t max_bytes = UINT64_MAX);

}  // namespace spinney
