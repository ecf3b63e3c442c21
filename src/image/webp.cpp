#include <webp/decode.h>
#include <webp/encode.h>

#include <memory>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/codecs.hpp"

namespace spinney {

Image decode_webp(Bytes bytes) {
  int width = 0;
  int height = 0;
  if (WebPGetInfo(as_unsigned(bytes), bytes.size(), &width, &height) == 0) {
    fail("the WebP header is damaged");
  }
  const Size size = limits::checked_picture_size(width, height);
  Image image{size, std::vector<Pixel>(size.area())};
  if (WebPDecodeRGBAInto(as_unsigned(bytes), bytes.size(), channels_of(image),
                         size.area() * sizeof(Pixel), 4 * width) == nullptr) {
    fail("the WebP picture is damaged, truncated or animated");
  }
  return image;
}

std::vector<std::byte> encode_webp(const Image& image) {
  const auto [width, height] = image.size;
  if (width > WEBP_MAX_DIMENSION || height > WEBP_MAX_DIMENSION) {
    fail("WebP holds at most {} pixels a side, not {}x{}", WEBP_MAX_DIMENSION, width, height);
  }
  std::uint8_t* output = nullptr;
  const std::size_t size =
      WebPEncodeLosslessRGBA(channels_of(image), width, height, 4 * width, &output);
  const std::unique_ptr<void, decltype(&WebPFree)> owner(output, WebPFree);
  if (size == 0) fail("the WebP picture cannot be encoded");
  const Bytes file = std::as_bytes(std::span(output, size));
  return {file.begin(), file.end()};
}

}  // namespace spinney
