// libavif brings a dozen codec libraries with it. Linking it would slow the start of every program,
// so it is opened when the first AVIF picture comes.

#include <avif/avif.h>
#include <dlfcn.h>

#include <memory>
#include <new>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

/// It is never closed, since codecs leave thread-local state behind.
void* open_library() {
  void* handle = dlopen(SPINNEY_AVIF_SONAME, RTLD_LAZY | RTLD_LOCAL);
  if (handle == nullptr) {
    fail("AVIF pictures need {}, which cannot be opened: {}", SPINNEY_AVIF_SONAME, dlerror());
  }
  return handle;
}

template <class Function>
Function* find_function(void* handle, const char* name) {
  void* address = dlsym(handle, name);
  if (address == nullptr) fail("{} lacks {}", SPINNEY_AVIF_SONAME, name);
  return reinterpret_cast<Function*>(address);
}

#define SPINNEY_AVIF_FUNCTION(member, name) \
  decltype(name)* member = find_function<decltype(name)>(handle, #name)

struct Library {
  void* handle = open_library();
  SPINNEY_AVIF_FUNCTION(create_decoder, avifDecoderCreate);
  SPINNEY_AVIF_FUNCTION(destroy_decoder, avifDecoderDestroy);
  SPINNEY_AVIF_FUNCTION(set_input, avifDecoderSetIOMemory);
  SPINNEY_AVIF_FUNCTION(parse, avifDecoderParse);
  SPINNEY_AVIF_FUNCTION(decode_next, avifDecoderNextImage);
  SPINNEY_AVIF_FUNCTION(set_rgb_defaults, avifRGBImageSetDefaults);
  SPINNEY_AVIF_FUNCTION(convert_to_rgb, avifImageYUVToRGB);
  SPINNEY_AVIF_FUNCTION(describe, avifResultToString);
};

#undef SPINNEY_AVIF_FUNCTION

}  // namespace

bool is_avif(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  if (text.size() < 12 || text.substr(4, 4) != "ftyp") return false;
  // HEIC and MP4 files begin with the same box, and list other brands in it.
  const std::string_view box = text.substr(0, std::to_integer<std::size_t>(bytes[3]));
  return box.find("avif") != std::string_view::npos || box.find("avis") != std::string_view::npos;
}

Image decode_avif(Bytes bytes) {
  static const Library avif;
  const auto check = [](avifResult result) {
    if (result != AVIF_RESULT_OK)
      fail("the AVIF picture cannot be read: {}", avif.describe(result));
  };
  const std::unique_ptr<avifDecoder, decltype(avif.destroy_decoder)> decoder(avif.create_decoder(),
                                                                             avif.destroy_decoder);
  if (!decoder) throw std::bad_alloc();
  decoder->ignoreExif = AVIF_TRUE;
  decoder->ignoreXMP = AVIF_TRUE;
  // Older encoders leave out boxes that decoding does not need.
  decoder->strictFlags = AVIF_STRICT_DISABLED;
  const auto checked_size = [&] {
    return limits::checked_picture_size(decoder->image->width, decoder->image->height);
  };
  check(avif.set_input(decoder.get(), as_unsigned(bytes), bytes.size()));
  check(avif.parse(decoder.get()));
  checked_size();
  check(avif.decode_next(decoder.get()));

  const Size size = checked_size();  // The frame has the last word.
  Image image{size, std::vector<Pixel>(size.area())};
  avifRGBImage output{};
  avif.set_rgb_defaults(&output, decoder->image);
  output.depth = 8;
  output.format = AVIF_RGB_FORMAT_RGBA;
  output.pixels = channels_of(image);
  output.rowBytes = 4 * output.width;
  check(avif.convert_to_rgb(decoder->image, &output));
  return image;
}

}  // namespace spinney
