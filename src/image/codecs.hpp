#pragma once

#include <vector>

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

// Decoders throw the cause, without a file name. Encoders take a picture that has been checked.

namespace spinney {

[[nodiscard]] bool is_avif(Bytes bytes);
/// TGA has no signature, so this asks whether the header makes sense. `decode_tga` relies on it.
[[nodiscard]] bool is_tga(Bytes bytes);

[[nodiscard]] Image decode_png(Bytes bytes);
[[nodiscard]] Image decode_jpeg(Bytes bytes);
[[nodiscard]] Image decode_webp(Bytes bytes);
[[nodiscard]] Image decode_avif(Bytes bytes);
[[nodiscard]] Image decode_ktx2(Bytes bytes);
[[nodiscard]] Image decode_bmp(Bytes bytes);
[[nodiscard]] Image decode_tga(Bytes bytes);
[[nodiscard]] HdrImage decode_radiance(Bytes bytes);
[[nodiscard]] HdrImage decode_exr(Bytes bytes);

/// Clamped to the range of a display, in sRGB.
[[nodiscard]] Image decode_radiance_as_srgb(Bytes bytes);
[[nodiscard]] Image decode_exr_as_srgb(Bytes bytes);

[[nodiscard]] std::vector<std::byte> encode_png(const Image& image);
[[nodiscard]] std::vector<std::byte> encode_jpeg(const Image& image);
[[nodiscard]] std::vector<std::byte> encode_webp(const Image& image);

/// The pixels as the codec libraries take them.
[[nodiscard]] inline unsigned char* channels_of(Image& image) {
  return reinterpret_cast<unsigned char*>(image.pixels.data());
}
[[nodiscard]] inline const unsigned char* channels_of(const Image& image) {
  return reinterpret_cast<const unsigned char*>(image.pixels.data());
}

}  // namespace spinney
