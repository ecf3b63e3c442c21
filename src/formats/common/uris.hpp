#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "assets/side_file_list.hpp"
#include "core/system/read_file.hpp"
#include "formats/common/asset_root.hpp"
#include "formats/common/packages.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney {

/// What came of asking for a side file.
struct UriOutcome {
  std::string uri;
  std::uint64_t digest = 0;  ///< Of the content and the remark, or of the error.
  SideFileUse use = SideFileUse::decoded;

  bool operator==(const UriOutcome&) const = default;
};

/// Reads what the URIs in a model name: `data:` URIs, and regular files by relative path.
class UriReader {
 public:
  /// Without a folder or a resolver, only `data:` URIs can be read.
  UriReader(const ModelBytes& file, const LoadOptions& options);

  /// Forgives backslashes, letter case, Unicode form, and escapes that are missing or unusual. An
  /// absolute path or a URL is never followed. For those, and for a file that is not where the path
  /// says, the longest end of the path that exists beside the model is used, and `remark` says so.
  /// Throws an error that names the file. Any number of threads may call it.
  [[nodiscard]] SharedBytes read(std::string_view uri, std::string& remark,
                                 SideFileUse use = SideFileUse::decoded) const;

  /// Asks again for what an earlier reader did, for the outcome alone.
  void try_to_read(const UriOutcome& earlier) const;

  /// The file in the folder that `read` would take. Throws as that does.
  [[nodiscard]] std::filesystem::path locate(std::string_view uri, std::string& remark,
                                             SideFileUse use) const;

  /// These are sorted, and leave `data:` URIs out.
  [[nodiscard]] SideFileList side_files() const;
  [[nodiscard]] std::vector<UriOutcome> outcomes() const;

 private:
  [[nodiscard]] SharedBytes read_side_file(std::string_view uri, std::string& remark,
                                           SideFileUse use) const;
  [[nodiscard]] SharedBytes resolve(std::string_view uri, std::string& remark) const;
  [[nodiscard]] const Package* given_package(std::string_view uri, SideFileUse use) const;
  [[nodiscard]] bool is_in_given_package(const std::filesystem::path& path, SideFileUse use) const;
  [[nodiscard]] std::filesystem::path locate_in_package(std::string_view uri,
                                                        const PackageUri& parts,
                                                        std::string& remark) const;

  std::optional<std::filesystem::path> folder_;
  AssetRoot root_;
  std::vector<Package> packages_;
  Resolver resolver_;
  std::uint64_t max_bytes_;
  mutable std::mutex mutex_;
  mutable std::set<std::filesystem::path> files_read_;
  mutable std::map<std::pair<std::string, SideFileUse>, std::uint64_t> outcomes_;
};

/// Where the side files of the model at this path are, if anywhere.
[[nodiscard]] std::optional<std::filesystem::path> folder_of_model(
    const std::filesystem::path& path);

/// Whether it starts at a root, a drive or a scheme.
[[nodiscard]] bool is_absolute_path(std::string_view path);

}  // namespace spinney
