#pragma once

#include <filesystem>

#include "core/bytes.hpp"

namespace spinney {

/// As `write_files`, for one file whose content need not be copied together first.
void write_pieces(const std::filesystem::path& path, std::span<const Bytes> pieces);

}  // namespace spinney
