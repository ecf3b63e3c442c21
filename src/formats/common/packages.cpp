#include "formats/common/packages.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/system/read_file.hpp"
#include "formats/common/text_lines.hpp"
#include "formats/common/xml.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// Empty unless the folder has a package.xml that can be read.
std::string name_in_manifest(const fs::path& folder) {
  constexpr std::size_t largest_manifest = 1 << 18;
  const std::string text = read_start(folder / "package.xml", largest_manifest);
  if (text.empty()) return {};
  try {
    const pugi::xml_document manifest = parse_xml(text);
    return std::string(without_blanks_around(manifest.child("package").child_value("name")));
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::optional<PackageUri> split_package_uri(std::string_view uri) {
  constexpr std::string_view scheme = "package://";
  if (!uri.starts_with(scheme)) return std::nullopt;
  const auto without_slashes = [](std::string_view text) {
    return text.substr(std::min(text.find_first_not_of("/\\"), text.size()));
  };
  const std::string_view rest = without_slashes(uri.substr(scheme.size()));
  const std::string_view package = rest.substr(0, rest.find_first_of("/\\"));
  return PackageUri{package, without_slashes(rest.substr(package.size()))};
}

std::vector<Package> checked_packages(std::span<const Package> given) {
  std::vector<Package> packages;
  for (const Package& package : given) {
    if (package.name.empty() || package.name.find_first_of("/\\") != std::string::npos) {
      fail(ErrorKind::misuse, "`packages`: \"{}\" is not the name of a package", package.name);
    }
    std::error_code error;
    fs::path folder = fs::canonical(package.folder / ".", error);
    if (error) {
      fail(ErrorKind::missing_file, "{}: the folder of the package \"{}\" cannot be opened: {}",
           package.folder.string(), package.name, error.message());
    }
    std::erase_if(packages, [&](const Package& earlier) { return earlier.name == package.name; });
    packages.push_back({package.name, std::move(folder)});
  }
  return packages;
}

std::vector<PackageGuess> guess_package(const fs::path& model_folder, std::string_view name) {
  std::error_code error;
  const fs::path start = fs::canonical(model_folder / ".", error);
  std::vector<PackageGuess> guesses;
  if (error) return guesses;
  for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
    if (!name.empty() && name_in_manifest(folder) == name) {
      guesses.push_back({folder, folder});
    } else if (folder.filename() == name) {
      // A stranger's file can name any folder above it, so a name alone must not open all of it.
      guesses.push_back({folder, folder / "meshes"});
    }
    guesses.push_back({folder / name});
  }
  // A download often has another name than its package.
  guesses.push_back({.folder = start, .has_other_name = true});
  guesses.push_back({.folder = start.parent_path(), .has_other_name = true});
  return guesses;
}

}  // namespace spinney
