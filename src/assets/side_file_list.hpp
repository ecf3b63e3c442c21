#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace spinney {

/// The other files that one load of a model or an effect wanted.
struct SideFileList {
  std::vector<std::string> names{};            ///< As the file spells them, whether found or not.
  std::vector<std::filesystem::path> paths{};  ///< Of those that were read.
};

}  // namespace spinney
