#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "core/system/descriptor.hpp"

namespace spinney::world {

/// One save's hold on a folder. New files go beside the old ones, and the rename of the manifest is
/// the one step that changes the world. Without `commit`, it takes away what it wrote.
class WorldFolder {
 public:
  /// Makes it if need be, and waits for any other save into it.
  explicit WorldFolder(const std::filesystem::path& path);
  WorldFolder(const WorldFolder&) = delete;
  WorldFolder& operator=(const WorldFolder&) = delete;
  ~WorldFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

  /// Writes the file, unless it is there. Returns the name.
  std::string store(const std::string& name, std::string_view content);
  /// For a file that is there already.
  void keep(const std::string& name) { kept_.insert(name); }

  /// Then removes the stored files that were not kept.
  void commit(std::string_view manifest);

 private:
  /// Returns its descriptor.
  int open_folder();
  void make_folder(const std::filesystem::path& path);
  void write(const std::filesystem::path& path, std::string_view content);

  std::filesystem::path path_;
  std::vector<std::filesystem::path> made_;
  std::set<std::string> kept_;
  Descriptor folder_;
};

}  // namespace spinney::world
