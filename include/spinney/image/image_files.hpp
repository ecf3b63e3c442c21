#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "spinney/core/image.hpp"

namespace spinney {

enum class ImageFormat : std::uint8_t {
  png,
  jpeg,  ///< It has no alpha, so the picture is laid over white.
  webp,  ///< Lossless.
};

/// The format that a name ending in .png, .jpg, .jpeg or .webp stands for, in any letter case.
[[nodiscard]] std::optional<ImageFormat> image_format_of(const std::filesystem::path& path);

[[nodiscard]] std::vector<std::byte> encode_image(const Image& image, ImageFormat format);
/// A PNG of three channels, for programs that take no other. Alpha is dropped.
[[nodiscard]] std::vector<std::byte> encode_rgb_png(const Image& image);

/// Writes the format that the name stands for, and throws if it stands for none. The file appears
/// whole or not at all.
void save_image(const std::filesystem::path& path, const Image& image);

/// PNG, JPEG, WebP, AVIF, KTX2, TIFF, DDS, BMP, TGA, Radiance HDR or OpenEXR, told apart by
/// content. A file of several images gives the first, at its largest level. Floats are clamped from
/// 0 to 1 and encoded as sRGB. Throws for anything else, or for damaged data.
[[nodiscard]] Image decode_image(std::span<const std::byte> bytes);

/// Radiance HDR, OpenEXR, and TIFF or DDS of floats keep their range. Any other picture that
/// `decode_image` reads is taken as sRGB.
[[nodiscard]] HdrImage decode_hdr_image(std::span<const std::byte> bytes);

}  // namespace spinney
