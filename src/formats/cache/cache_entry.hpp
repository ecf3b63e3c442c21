#pragma once

#include <optional>

#include "core/system/read_file.hpp"
#include "spinney/formats/load_model.hpp"

namespace spinney {

/// The place in the cache for one file, loaded with these options by this importer. It knows
/// nothing of the file's content, so a changed file replaces its old entry. Nothing here throws.
class CacheEntry {
 public:
  /// An entry that holds nothing, and keeps nothing.
  CacheEntry() = default;
  CacheEntry(const std::filesystem::path& source, const LoadOptions& options);

  /// Empty if there is none. This counts as a use.
  [[nodiscard]] std::optional<SharedBytes> read() const;

  [[nodiscard]] bool is_in_use() const { return !path_.empty(); }
  [[nodiscard]] bool is_writable() const { return !path_.empty() && max_bytes_ > 0; }
  void write(std::span<const Bytes> pieces) const;

 private:
  std::filesystem::path path_;
  std::uint64_t max_bytes_ = 0;
};

/// Changes with any of the code that decides what a file is imported as.
extern const char* const importer_version;

}  // namespace spinney
