#pragma once

#include <filesystem>

#include "spinney/core/image.hpp"

// Everything that loads a picture by path comes through these. A path may also be a model's, for
// its first picture, or be like "model.glb#2", for its third. If the model has no such picture, the
// error says how many it has.

namespace spinney {

/// Reads what `decode_image` does.
[[nodiscard]] Image load_image(const std::filesystem::path& path);

/// Likewise, but a JPEG is turned upright as its EXIF orientation says, which textures never are.
[[nodiscard]] Image load_photograph(const std::filesystem::path& path);

/// Reads what `decode_hdr_image` does.
[[nodiscard]] HdrImage load_hdr_image(const std::filesystem::path& path);

/// For heights and densities: the first channel as it is stored, with white as 1. PNG, PGM and TIFF
/// keep their 16 bits; PFM, HDR, EXR, and TIFF or DDS of floats keep their numbers.
[[nodiscard]] Raster<float> load_gray_image(const std::filesystem::path& path);

}  // namespace spinney
