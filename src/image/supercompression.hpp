#pragma once

#include <cstdint>
#include <memory>

#include "core/bytes.hpp"

namespace spinney {

/// How a KTX2 file packs each level.
enum class Supercompression : std::uint8_t { none, basis_lz, zstandard, zlib };

struct InflatedLevel {
  Bytes bytes;
  std::unique_ptr<std::byte[]> owner;  ///< Empty if `bytes` are those of the file.
};

/// Throws unless the level comes to exactly `length` bytes. Not for BasisLZ.
[[nodiscard]] InflatedLevel inflate_level(Supercompression scheme, Bytes packed,
                                          std::uint64_t length);

}  // namespace spinney
