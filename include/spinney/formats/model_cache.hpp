#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>

namespace spinney {

enum class CacheUse : std::uint8_t { none, read, read_and_write };

/// Where imported models are kept in the optimised form, so that the next load only maps them. Any
/// number of threads and processes may share one cache, and no fault in it fails a load. Only the
/// user who made an entry can read it.
struct CacheOptions {
  CacheUse use = CacheUse::read_and_write;
  /// If empty, `spinney` under `$XDG_CACHE_HOME`, or else under `~/.cache`.
  std::filesystem::path folder{};
  /// Past this, the entries that were used longest ago are removed.
  std::uint64_t max_bytes = std::uint64_t{4} << 30;
};

struct CacheInfo {
  std::filesystem::path folder{};  ///< Empty if there is no home to keep it in.
  std::size_t entries = 0;
  std::uint64_t bytes = 0;
  std::uint64_t max_bytes = 0;
};

[[nodiscard]] CacheInfo cache_info(const CacheOptions& options = {});

/// Removes the entries, and nothing else that is in the folder. Throws if one cannot be removed.
void clear_cache(const CacheOptions& options = {});

}  // namespace spinney
