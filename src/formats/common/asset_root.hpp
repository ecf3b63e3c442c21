#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace spinney {

/// What a side file is wanted for. The bytes of a buffer go into the model as they are. A
/// robot's part is a mesh, or what that needs, and may be in a package.
enum class SideFileUse : std::uint8_t { decoded, buffer, robot_part };

/// Neither path has links in it. Nothing is under an empty one.
[[nodiscard]] bool is_under(const std::filesystem::path& path, const std::filesystem::path& folder);

/// Where a model's side files may be, as `LoadOptions::asset_root` says.
class AssetRoot {
 public:
  /// Throws if a root is given that does not exist.
  AssetRoot(const std::filesystem::path& model_folder,
            const std::optional<std::filesystem::path>& given);

  /// The path has no links in it.
  [[nodiscard]] bool allows(const std::filesystem::path& path, SideFileUse use) const;
  /// Likewise for a robot's part in a package that was found, of which `opened` is open to it.
  [[nodiscard]] bool allows_in_package(const std::filesystem::path& path,
                                       const std::filesystem::path& opened) const;
  [[noreturn]] void refuse(std::string_view uri) const;

 private:
  std::filesystem::path root_;
  bool is_given_;
};

}  // namespace spinney
