#pragma once

#include <cstddef>
#include <filesystem>

namespace spinney {

/// Whether the file's name has a place for a number: `%d`, or `%04d` for four digits.
[[nodiscard]] bool is_numbered(const std::filesystem::path& path);

/// With the number in that place, or else as `_0000` before the extension. An empty path stays so.
[[nodiscard]] std::filesystem::path numbered(const std::filesystem::path& path, std::size_t number);

}  // namespace spinney
