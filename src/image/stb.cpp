#include "image/stb.hpp"

#include <stb/stb_image.h>

#include <memory>

#include "core/fail.hpp"
#include "image/codecs.hpp"

namespace spinney {

Image decode_with_stb(Bytes bytes, std::string_view format) {
  Size size;
  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> channels(
      stbi_load_from_memory(as_unsigned(bytes), static_cast<int>(bytes.size()), &size.width,
                            &size.height, nullptr, STBI_rgb_alpha),
      stbi_image_free);
  if (!channels) {
    const char* reason = stbi_failure_reason();
    fail("the {} picture cannot be read: {}", format, reason != nullptr ? reason : "it is damaged");
  }
  Image image{size, std::vector<Pixel>(size.area())};
  std::memcpy(channels_of(image), channels.get(), size.area() * sizeof(Pixel));
  return image;
}

}  // namespace spinney
