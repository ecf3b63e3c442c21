#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "spinney/formats/load_model.hpp"

// Where the packages of ROS are, which a robot's file names as in `package://NAME/PATH`.

namespace spinney {

struct PackageUri {
  std::string_view package;
  std::string_view path;
};

/// Empty for another kind of URI.
[[nodiscard]] std::optional<PackageUri> split_package_uri(std::string_view uri);

/// The packages with the real paths of their folders. Of two with one name, the later is kept.
/// Throws for a name that no URI could have, or a folder that is not there.
[[nodiscard]] std::vector<Package> checked_packages(std::span<const Package> given);

/// A folder that may be a package which was not given.
struct PackageGuess {
  std::filesystem::path folder;
  /// Under this, the robot may read meshes and pictures. It may be empty.
  std::filesystem::path opened{};
  bool has_other_name = false;
};

/// The likeliest first.
[[nodiscard]] std::vector<PackageGuess> guess_package(const std::filesystem::path& model_folder,
                                                      std::string_view name);

}  // namespace spinney
