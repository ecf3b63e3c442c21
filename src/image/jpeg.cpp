#include <turbojpeg.h>

#include <memory>
#include <new>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"
#include "core/system/huge_pages.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

using Codec = std::unique_ptr<void, decltype(&tjDestroy)>;

Codec own(tjhandle handle) {
  if (handle == nullptr) throw std::bad_alloc();
  return {handle, tjDestroy};
}

/// Cameras and editors leave stray bytes that libjpeg warns of and reads past. Data that ends early
/// is only a warning to it too, but would leave the picture part grey.
void check_decoding(const Codec& codec, int status, bool lacks_end) {
  if (status == 0) return;
  const std::string_view message = tjGetErrorStr2(codec.get());
  if (lacks_end || message.find("remature end") != std::string_view::npos) {
    fail("the JPEG is truncated");
  }
  if (tjGetErrorCode(codec.get()) != TJERR_WARNING) fail("the JPEG is damaged: {}", message);
}

/// Whether the end marker follows the last scan. Neither marker can occur inside a scan's data.
bool has_end_marker(std::string_view file) {
  return file.find("\xff\xd9", file.rfind("\xff\xda")) != std::string_view::npos;
}

/// Print files store their inks inverted, so each channel is how much light is left.
void convert_inks(Image& image) {
  for (Pixel& pixel : image.pixels) {
    const auto lit = [&](int ink) {
      return static_cast<std::uint8_t>((ink * pixel.alpha + 127) / 255);
    };
    pixel = {lit(pixel.red), lit(pixel.green), lit(pixel.blue), 255};
  }
}

}  // namespace

Image over_white(Image image) {
  for (Pixel& pixel : image.pixels) {
    if (pixel.alpha == 255) continue;
    if (pixel.alpha == 0) {
      pixel = {255, 255, 255, 255};
      continue;
    }
    const Vec3 color = glm::mix(Vec3(1), to_vector(srgb(pixel.red, pixel.green, pixel.blue)),
                                static_cast<float>(pixel.alpha) / 255);
    pixel = {srgb_level(color.r), srgb_level(color.g), srgb_level(color.b), 255};
  }
  return image;
}

Image decode_jpeg(Bytes bytes, int longest_side) {
  // Some writers leave out only the end marker. With one added, a whole picture gives no warning.
  std::string completed;
  if (!has_end_marker(as_text(bytes))) {
    completed = std::string(as_text(bytes)) + "\xff\xd9";
    bytes = as_bytes(completed);
  }
  const Codec codec = own(tjInitDecompress());
  int width = 0;
  int height = 0;
  int subsampling = 0;
  int space = 0;
  const int status = tjDecompressHeader3(codec.get(), as_unsigned(bytes), bytes.size(), &width,
                                         &height, &subsampling, &space);
  // TurboJPEG fails here for subsampling that it has no name for, yet decodes it.
  if (width == 0 || !completed.empty()) check_decoding(codec, status, !completed.empty());
  const Size size = limits::checked_decoded_size(width, height, longest_side);

  const bool is_for_print = space == TJCS_CMYK || space == TJCS_YCCK;
  Image image{size, {}};
  resize_large(image.pixels, size.area());
  check_decoding(
      codec,
      tjDecompress2(codec.get(), as_unsigned(bytes), bytes.size(), channels_of(image), width, 0,
                    height, is_for_print ? TJPF_CMYK : TJPF_RGBA, TJFLAG_LIMITSCANS),
      !completed.empty());
  if (is_for_print) convert_inks(image);
  return image;
}

std::vector<std::byte> encode_jpeg(const Image& image) {
  constexpr int quality = 92;
  const Codec codec = own(tjInitCompress());
  const Image opaque = over_white(image);
  unsigned long size = tjBufSize(image.size.width, image.size.height, TJSAMP_444);
  std::vector<std::byte> file(size);
  auto* output = reinterpret_cast<unsigned char*>(file.data());
  if (tjCompress2(codec.get(), channels_of(opaque), image.size.width, 0, image.size.height,
                  TJPF_RGBX, &output, &size, TJSAMP_444, quality, TJFLAG_NOREALLOC) != 0) {
    fail("the JPEG cannot be encoded: {}", tjGetErrorStr2(codec.get()));
  }
  file.resize(size);
  return file;
}

}  // namespace spinney
