#include "spinney/image/image_files.hpp"

#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/git_lfs.hpp"
#include "core/limits.hpp"
#include "core/system/write_files.hpp"
#include "core/text.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

using Decoder = Image (*)(Bytes, int);

bool is_radiance(Bytes bytes) { return as_text(bytes).starts_with("#?"); }
bool is_exr(Bytes bytes) { return as_text(bytes).starts_with("v/1\x01"); }
bool is_dds(Bytes bytes) { return as_text(bytes).starts_with("DDS "); }

/// Either byte order, and BigTIFF too.
bool is_tiff(Bytes bytes) {
  using namespace std::string_view_literals;
  const std::string_view start = as_text(bytes).substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

Decoder decoder_for(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  if (text.empty()) fail("the picture is empty");
  if (text.starts_with("\x89PNG")) return decode_png;
  if (text.starts_with("\xff\xd8\xff")) return decode_jpeg;
  if (text.size() >= 12 && text.starts_with("RIFF") && text.substr(8, 4) == "WEBP") {
    return decode_webp;
  }
  if (is_avif(bytes)) return decode_avif;
  if (text.starts_with("\xabKTX")) return decode_ktx2;
  if (is_tiff(bytes)) return decode_tiff;
  if (is_dds(bytes)) return decode_dds;
  if (text.starts_with("BM")) return decode_bmp;
  if (is_radiance(bytes)) return decode_radiance_as_srgb;
  if (is_exr(bytes)) return decode_exr_as_srgb;
  if (is_tga(bytes)) return decode_tga;
  refuse_lfs_pointer(text, "a picture");
  fail("this is not a PNG, JPEG, WebP, AVIF, KTX2, TIFF, DDS, BMP, TGA, HDR or EXR picture");
}

/// Empty unless the file holds floats.
std::optional<HdrImage> decode_float_picture(Bytes bytes) {
  return with_file("", [&]() -> std::optional<HdrImage> {
    if (is_radiance(bytes)) return decode_radiance(bytes, limits::picture_side);
    if (is_exr(bytes)) return decode_exr(bytes, limits::picture_side);
    if (is_tiff(bytes)) return decode_float_tiff(bytes, limits::picture_side);
    if (is_dds(bytes)) return decode_float_dds(bytes, limits::picture_side);
    return std::nullopt;
  });
}

}  // namespace

std::optional<ImageFormat> image_format_of(const std::filesystem::path& path) {
  const std::string extension = to_lower(path.extension().string());
  if (extension == ".png") return ImageFormat::png;
  if (extension == ".jpg" || extension == ".jpeg") return ImageFormat::jpeg;
  if (extension == ".webp") return ImageFormat::webp;
  return std::nullopt;
}

std::vector<std::byte> encode_image(const Image& image, ImageFormat format) {
  with_place("encode_image", [&] { limits::check_picture(image.size, image.pixels.size()); });
  if (format == ImageFormat::jpeg) return encode_jpeg(image);
  return format == ImageFormat::webp ? encode_webp(image) : encode_png(image);
}

void save_image(const std::filesystem::path& path, const Image& image) {
  const std::optional<ImageFormat> format = image_format_of(path);
  if (!format) fail("{}: the name must end in .png, .jpg or .webp", path.string());
  const std::vector<std::byte> content =
      with_place(path.string(), [&] { return encode_image(image, *format); });
  write_files(std::array{FileToWrite{path, content}});
}

Image decode_picture(Bytes bytes, int longest_side) {
  return decoder_for(bytes)(bytes, longest_side);
}

Raster<float> decode_grey_picture(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  if (text.starts_with("\x89PNG")) return decode_grey_png(bytes);
  if (text.starts_with("P5") || text.starts_with("Pf")) return decode_netpbm(bytes);
  if (is_tiff(bytes)) return decode_grey_tiff(bytes, limits::picture_side);
  const auto first_channel = [](const auto& picture, float white) {
    Raster<float> grey = {picture.size, {}};
    for (const auto& pixel : picture.pixels) {
      grey.pixels.push_back(static_cast<float>(pixel.red) / white);
    }
    return grey;
  };
  const std::optional<HdrImage> floats = decode_float_picture(bytes);
  return floats ? first_channel(*floats, 1) : first_channel(decode_image(bytes), 255);
}

Image decode_image(std::span<const std::byte> bytes) {
  return with_file("", [&] { return decode_picture(bytes, limits::picture_side); });
}

HdrImage decode_hdr_image(std::span<const std::byte> bytes) {
  if (std::optional<HdrImage> floats = decode_float_picture(bytes)) return std::move(*floats);
  const Image image = decode_image(bytes);
  HdrImage linear{image.size, std::vector<Color>(image.pixels.size())};
  std::ranges::transform(image.pixels, linear.pixels.begin(),
                         [](Pixel pixel) { return srgb(pixel.red, pixel.green, pixel.blue); });
  return linear;
}

}  // namespace spinney
