#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/mapped_file.hpp"
#include "spinney/loaders/load_model.hpp"

namespace spinney {

/// What came of asking for a side file.
struct UriOutcome {
  std::string uri;
  std::uint64_t digest = 0;  ///< Of the content and the remark, or of the error.

  bool operator==(const UriOutcome&) const = default;
};

/// Reads what the URIs in a model name: `data:` URIs, and regular files by relative path.
class UriReader {
 public:
  /// Without a folder or a resolver, only `data:` URIs can be read. With an asset root, only what
  /// really lies under it.
  UriReader(const ModelBytes& file, const LoadOptions& options);

  /// Forgives backslashes, letter case, Unicode form, and escapes that are missing or unusual. An
  /// absolute path or a URL is never followed. For those, and for a file that is not where the path
  /// says, the longest end of the path that exists beside the model is used, and `remark` says so.
  /// Throws an error that names the file. Any number of threads may call it.
  [[nodiscard]] SharedBytes read(std::string_view uri, std::string& remark) const;

  /// For the outcome alone.
  void try_to_read(std::string_view uri) const;

  /// Both are sorted, and leave `data:` URIs out.
  [[nodiscard]] std::vector<std::filesystem::path> files_read() const;
  [[nodiscard]] std::vector<UriOutcome> outcomes() const;

 private:
  [[nodiscard]] SharedBytes read_file(std::string_view uri, std::string& remark) const;
  /// Empty if there is no such file.
  [[nodiscard]] std::optional<SharedBytes> find(const std::string& path,
                                                std::string_view uri) const;
  [[nodiscard]] SharedBytes open(const std::filesystem::path& path, std::string_view uri) const;

  std::optional<std::filesystem::path> folder_;
  std::optional<std::filesystem::path> root_;
  Resolver resolver_;
  std::uint64_t max_bytes_;
  mutable std::mutex mutex_;
  mutable std::set<std::filesystem::path> files_read_;
  mutable std::map<std::string, std::uint64_t> outcomes_;
};

/// Whether it starts at a root, a drive or a scheme.
[[nodiscard]] bool is_absolute_path(std::string_view path);

}  // namespace spinney
