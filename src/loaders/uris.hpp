#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/mapped_file.hpp"

namespace spinney {

/// Reads what the URIs in a model name: `data:` URIs, and regular files by relative path.
class UriReader {
 public:
  /// Without a folder, only `data:` URIs can be read.
  explicit UriReader(std::optional<std::filesystem::path> folder) : folder_(std::move(folder)) {}

  /// Forgives backslashes, letter case, Unicode form, and escapes that are missing or unusual. An
  /// absolute path or a URL is never followed. For those, and for a file that is not where the path
  /// says, the longest end of the path that exists beside the model is used, and `remark` says so.
  /// Throws an error that names the file. Any number of threads may call it.
  [[nodiscard]] SharedBytes read(std::string_view uri, std::string& remark) const;

  /// Sorted.
  [[nodiscard]] std::vector<std::filesystem::path> files_read() const;

 private:
  std::optional<std::filesystem::path> folder_;
  mutable std::mutex mutex_;
  mutable std::set<std::filesystem::path> files_read_;
};

[[nodiscard]] bool is_data_uri(std::string_view uri);

}  // namespace spinney
