#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/bytes.hpp"
#include "spinney/core/image.hpp"

// Decoders throw the cause, without a file name, and refuse a side past `longest_side` before they
// allocate. Encoders take a picture that has been checked.

namespace spinney {

[[nodiscard]] bool is_avif(Bytes bytes);
/// TGA has no signature, so this asks whether the header makes sense. `decode_tga` relies on it.
[[nodiscard]] bool is_tga(Bytes bytes);

/// Chooses among the others by content.
[[nodiscard]] Image decode_picture(Bytes bytes, int longest_side);

[[nodiscard]] Image decode_png(Bytes bytes, int longest_side);
[[nodiscard]] Image decode_jpeg(Bytes bytes, int longest_side);
[[nodiscard]] Image decode_webp(Bytes bytes, int longest_side);
[[nodiscard]] Image decode_avif(Bytes bytes, int longest_side);
[[nodiscard]] Image decode_ktx2(Bytes bytes, int longest_side);
[[nodiscard]] Image decode_tiff(Bytes bytes, int longest_side);
[[nodiscard]] Image decode_dds(Bytes bytes, int longest_side);
[[nodiscard]] Image decode_bmp(Bytes bytes, int longest_side);
[[nodiscard]] Image decode_tga(Bytes bytes, int longest_side);
[[nodiscard]] HdrImage decode_radiance(Bytes bytes, int longest_side);
[[nodiscard]] HdrImage decode_exr(Bytes bytes, int longest_side);
/// Empty if the file holds integers.
[[nodiscard]] std::optional<HdrImage> decode_float_tiff(Bytes bytes, int longest_side);
[[nodiscard]] std::optional<HdrImage> decode_float_dds(Bytes bytes, int longest_side);

/// As `load_gray_image` describes.
[[nodiscard]] Raster<float> decode_grey_picture(Bytes bytes);
[[nodiscard]] Raster<float> decode_grey_png(Bytes bytes);
[[nodiscard]] Raster<float> decode_grey_tiff(Bytes bytes, int longest_side);
/// Binary PGM, and PFM of one channel (netpbm.cpp).
[[nodiscard]] Raster<float> decode_netpbm(Bytes bytes);
[[nodiscard]] std::string encode_pfm(const Raster<float>& picture);

/// Clamped to the range of a display, in sRGB.
[[nodiscard]] Image decode_radiance_as_srgb(Bytes bytes, int longest_side);
[[nodiscard]] Image decode_exr_as_srgb(Bytes bytes, int longest_side);

[[nodiscard]] std::vector<std::byte> encode_png(const Image& image);
/// The same bytes, made on so many threads, as `Workers` counts them.
[[nodiscard]] std::vector<std::byte> encode_png(const Image& image, int threads);
[[nodiscard]] std::vector<std::byte> encode_grey_png(const Raster<std::uint8_t>& image);
[[nodiscard]] std::vector<std::byte> encode_grey_png(Raster<std::uint16_t> image);
/// Each letter of `channels` names one 32-bit value of a pixel.
[[nodiscard]] std::vector<std::byte> encode_exr(Size size, Bytes pixels, std::string_view channels,
                                                bool holds_integers);
[[nodiscard]] std::vector<std::byte> encode_jpeg(const Image& image);
[[nodiscard]] std::vector<std::byte> encode_webp(const Image& image);

/// For formats without alpha (jpeg.cpp).
[[nodiscard]] Image over_white(Image image);

/// Turns a picture upright, as the EXIF orientation of its JPEG file says (exif.cpp).
[[nodiscard]] Image turned_as_exif_says(Image image, Bytes file);

/// The pixels as the codec libraries take them.
[[nodiscard]] inline unsigned char* channels_of(Image& image) {
  return reinterpret_cast<unsigned char*>(image.pixels.data());
}
[[nodiscard]] inline const unsigned char* channels_of(const Image& image) {
  return reinterpret_cast<const unsigned char*>(image.pixels.data());
}

}  // namespace spinney
