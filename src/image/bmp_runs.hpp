#pragma once

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

namespace spinney {

/// The palette indices that RLE8 or RLE4 stands for, with rows in the order of the file. Pixels
/// that it skips have index 0.
[[nodiscard]] Raster<std::uint8_t> expand_bmp_runs(Bytes runs, Size size, bool has_nibbles);

}  // namespace spinney
