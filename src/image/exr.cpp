#include <tinyexr.h>

#include <cstdlib>
#include <memory>

#include "core/fail.hpp"
#include "core/limits.hpp"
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

/// Checks the size before the decoder allocates for it.
void check_header(Bytes bytes) {
  const char* message = nullptr;
  EXRVersion version{};
  check(ParseEXRVersionFromMemory(&version, as_unsigned(bytes), bytes.size()), message);
  EXRHeader header;
  InitEXRHeader(&header);
  const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> owner(&header, FreeEXRHeader);
  check(ParseEXRHeaderFromMemory(&header, &version, as_unsigned(bytes), bytes.size(), &message),
        message);
  const EXRBox2i& window = header.data_window;
  limits::checked_picture_size(std::int64_t{window.max_x} - window.min_x + 1,
                               std::int64_t{window.max_y} - window.min_y + 1);
}

}  // namespace

HdrImage decode_exr(Bytes bytes) {
  check_header(bytes);
  const char* message = nullptr;
  float* channels = nullptr;
  Size size;
  check(LoadEXRFromMemory(&channels, &size.width, &size.height, as_unsigned(bytes), bytes.size(),
                          &message),
        message);
  const std::unique_ptr<float, decltype(&std::free)> owner(channels, std::free);
  HdrImage image{size, std::vector<Color>(size.area())};
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    image.pixels[i] = {channels[4 * i], channels[4 * i + 1], channels[4 * i + 2]};
  }
  return image;
}

}  // namespace spinney
