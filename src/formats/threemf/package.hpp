#pragma once

#include <map>
#include <string>

#include "core/system/read_file.hpp"

namespace spinney::threemf {

/// The parts of a ZIP archive in memory. Names are paths from its root, in any letter case.
class Package {
 public:
  /// `file` must outlive it. A part may inflate to `max_bytes`.
  Package(Bytes file, std::uint64_t max_bytes);

  [[nodiscard]] bool has(std::string_view name) const { return entries_.contains(key_of(name)); }

  /// Throws an error that names the part. Any number of threads may call it.
  [[nodiscard]] SharedBytes read(std::string_view name) const;

  /// The same for all spellings of a name.
  [[nodiscard]] static std::string key_of(std::string_view name);

 private:
  struct Entry {
    Bytes stored;
    std::uint64_t size;
    std::uint32_t checksum;
    unsigned method;
    bool is_encrypted;
  };

  [[nodiscard]] SharedBytes inflate(const Entry& entry) const;

  std::uint64_t max_bytes_;
  std::map<std::string, Entry> entries_;
};

}  // namespace spinney::threemf
