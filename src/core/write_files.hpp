#pragma once

#include <filesystem>
#include <functional>
#include <span>

#include "core/bytes.hpp"

namespace spinney {

struct FileToWrite {
  std::filesystem::path path;
  Bytes content;
};

/// Writes every file under a temporary name, and only then renames them into place, so a full disk
/// or a missing folder leaves all of them as they were. Links are followed; devices and pipes are
/// written directly. Throws an error that names the file. `before_renaming` is for other output
/// that must succeed too: if it throws, the files stay as they were.
void write_files(std::span<const FileToWrite> files,
                 const std::function<void()>& before_renaming = {});

/// Likewise, for one file whose content need not be copied together first.
void write_pieces(const std::filesystem::path& path, std::span<const Bytes> pieces);

}  // namespace spinney
