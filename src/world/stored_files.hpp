#pragma once

#include "core/digest.hpp"
#include "core/system/read_file.hpp"
#include "foliage/region_file.hpp"
#include "formats/common/budget.hpp"
#include "spinney/formats/load_model.hpp"
#include "world/manifest.hpp"

namespace spinney::world {

/// Reads the files that a manifest names.
struct StoredFiles {
  std::filesystem::path folder;
  const LoadLimits& limits;

  /// A world is self-contained, so a name may not lead out of it.
  [[nodiscard]] RegionFile file_of(const Toml& name) const {
    const std::filesystem::path path = name.text();
    const std::optional<std::uint64_t> digest = digest_in(path);
    if (!digest || (path.parent_path() != "models" && path.parent_path() != "regions")) {
      name.fail_expecting("one of the world's own files");
    }
    return {folder / path, *digest};
  }

  template <class Decode>
  [[nodiscard]] auto read(const Toml& name, const Decode& decode) const {
    const RegionFile file = file_of(name);
    return with_place(name.text(), [&] {
      if (std::error_code ignored; std::filesystem::is_other(file.path, ignored)) {
        fail("it is not a file");
      }
      const SharedBytes content = read_file(file.path, limits.file_bytes);
      claim_memory(static_cast<double>(content.bytes.size()));
      if (digest_of(content.bytes) != file.digest) fail("it is damaged: its checksum is wrong");
      return decode(content);
    });
  }
};

}  // namespace spinney::world
