#include <tinyexr.h>

#include <algorithm>
#include <cstdlib>
#include <memory>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/srgb.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

void check(int status, const char*& message) {
  const std::unique_ptr<const char, decltype(&FreeEXRErrorMessage)> owner(message,
                                                                          FreeEXRErrorMessage);
  const std::string_view reason = message != nullptr ? message : "it is damaged or truncated";
  message = nullptr;
  if (status != TINYEXR_SUCCESS) {
    fail("the EXR picture cannot be read: {}", reason.substr(0, reason.find('\n')));
  }
}

/// Checks the size before the decoder allocates for it, and returns the number of channels.
int check_header(Bytes bytes, int longest_side) {
  const char* message = nullptr;
  EXRVersion version{};
  check(ParseEXRVersionFromMemory(&version, as_unsigned(bytes), bytes.size()), message);
  EXRHeader header;
  InitEXRHeader(&header);
  const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> owner(&header, FreeEXRHeader);
  check(ParseEXRHeaderFromMemory(&header, &version, as_unsigned(bytes), bytes.size(), &message),
        message);
  const EXRBox2i& window = header.data_window;
  limits::checked_decoded_size(std::int64_t{window.max_x} - window.min_x + 1,
                               std::int64_t{window.max_y} - window.min_y + 1, longest_side);
  return header.num_channels;
}

/// `convert` takes a colour, which OpenEXR has multiplied by alpha, and the alpha.
template <class Value>
Raster<Value> read_pixels(Bytes bytes, int longest_side, Value (*convert)(const Color&, float)) {
  // tinyexr copies a lone channel into all four.
  const bool is_grey = check_header(bytes, longest_side) == 1;
  const char* message = nullptr;
  float* channels = nullptr;
  Size size;
  check(LoadEXRFromMemory(&channels, &size.width, &size.height, as_unsigned(bytes), bytes.size(),
                          &message),
        message);
  const std::unique_ptr<float, decltype(&std::free)> owner(channels, std::free);
  Raster<Value> image{size, std::vector<Value>(size.area())};
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    const float* pixel = channels + 4 * i;
    image.pixels[i] = convert({pixel[0], pixel[1], pixel[2]}, is_grey ? 1 : pixel[3]);
  }
  return image;
}

Color without_alpha(const Color& color, float /*alpha*/) { return color; }

/// Not a number becomes 0.
float saturated(float value) { return value > 0 ? std::min(value, 1.0f) : 0; }

Pixel to_straight_srgb(const Color& color, float alpha) {
  const float coverage = saturated(alpha);
  const auto level = [&](float value) {
    return srgb_level(saturated(coverage > 0 ? value / coverage : value));
  };
  return {level(color.red), level(color.green), level(color.blue),
          static_cast<std::uint8_t>(std::lround(255 * coverage))};
}

}  // namespace

HdrImage decode_exr(Bytes bytes, int longest_side) {
  return read_pixels(bytes, longest_side, without_alpha);
}

Image decode_exr_as_srgb(Bytes bytes, int longest_side) {
  return read_pixels(bytes, longest_side, to_straight_srgb);
}

}  // namespace spinney
