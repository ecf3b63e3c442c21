#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

struct ExrChannel {
  std::string name;
  std::uint32_t sample_bytes = 0;
  std::array<std::uint32_t, 2>
      sampling{};  ///< Pixels from one sample to the next, across and down.
};

/// What must be known of the first part before OpenEXR allocates for it. A chunk is a tile or a
/// block of scan lines.
struct ExrHeader {
  Size size;
  std::vector<ExrChannel> channels;
  std::uint8_t compression = 0;
  std::array<std::int64_t, 2> chunk_size{};
  std::size_t coordinate_bytes = 0;  ///< In front of a chunk's length.
  double buffer_bytes = 0;           ///< About what the library takes to unpack chunks.
  /// The start of the file, with an unknown type for each attribute that pixels do not depend on.
  /// OpenEXR reads a known type whatever length it states, and so could find other sizes than
  /// these.
  std::vector<std::byte> checked_bytes;
};

[[nodiscard]] ExrHeader read_exr_header(Bytes bytes, int longest_side);

}  // namespace spinney
