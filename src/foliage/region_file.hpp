#pragma once

#include <filesystem>
#include <string>

#include "foliage/region.hpp"
#include "spinney/foliage/field.hpp"

// docs/file-formats.md lists a region file's fields.

namespace spinney {

struct RegionFile {
  std::filesystem::path path;
  std::uint64_t digest = 0;  ///< The checksum that its manifest expects of it.
};

[[nodiscard]] std::string encode_region(const Region& region, Square square, double spacing);
[[nodiscard]] std::uint64_t checksum_in(std::string_view encoded);

/// Under the layout's spacing, whatever the file's. Throws an error that names the file, unless it
/// is whole and is what the summary describes.
[[nodiscard]] std::unique_ptr<Region> read_region(const RegionFile& file, Square square,
                                                  const RegionSummary& summary,
                                                  const FieldLayout& layout,
                                                  std::span<const TypeReach> types);

/// Throws unless a file can hold it, and it can be drawn.
void check_plant(const PackedPlant& plant, std::size_t type_count);

}  // namespace spinney
