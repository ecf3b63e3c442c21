#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <span>

namespace spinney {

struct FileToWrite {
  std::filesystem::path path;
  std::span<const std::byte> content;
};

/// Writes every file under a temporary name, and only then renames them into place, so a full disk
/// or a missing folder leaves all of them as they were. Links are followed; devices and pipes are
/// written directly. Throws an error that names the file. `before_renaming` is for other output
/// that must succeed too: if it throws, the files stay as they were.
void write_files(std::span<const FileToWrite> files,
                 const std::function<void()>& before_renaming = {});

}  // namespace spinney
