#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "core/mapped_file.hpp"

namespace spinney {

/// Reads what the URIs in a model name: `data:` URIs, and regular files by relative path.
class UriReader {
 public:
  /// Without a folder, only `data:` URIs can be read.
  explicit UriReader(std::optional<std::filesystem::path> folder) : folder_(std::move(folder)) {}

  /// Forgives backslashes, letter case, and escapes that are missing. An absolute path or a URL is
  /// never followed; for those, and for a file that is not where the path says, the same name
  /// beside the model is used, and `remark` says so. Throws an error that names the file.
  [[nodiscard]] SharedBytes read(std::string_view uri, std::string& remark) const;

 private:
  std::optional<std::filesystem::path> folder_;
};

[[nodiscard]] bool is_data_uri(std::string_view uri);

}  // namespace spinney
