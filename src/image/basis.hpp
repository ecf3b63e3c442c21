#pragma once

#include <cstdint>

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

// The two formats of Basis Universal, as a KTX2 file holds them.

namespace spinney {

inline constexpr std::size_t uastc_block_bytes = 16;

/// The caller has checked that `blocks` covers the picture.
[[nodiscard]] Image decode_uastc(Bytes blocks, Size size);

struct Etc1sPicture {
  Size size;
  Bytes global_data;
  Bytes level;
  std::uint64_t image_count = 1;  ///< In all levels of the file.
  bool has_second_slice = false;
};

/// The first image of the level. A second slice becomes alpha.
[[nodiscard]] Image decode_etc1s(const Etc1sPicture& picture);

}  // namespace spinney
