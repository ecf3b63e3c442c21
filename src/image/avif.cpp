// libavif brings a dozen codec libraries with it. Linking it would slow the start of every program,
// so it is opened when the first AVIF picture comes.

#include <avif/avif.h>

#include <memory>
#include <new>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/system/shared_library.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

struct Library {
  SharedLibrary handle{SPINNEY_AVIF_SONAME, "AVIF pictures"};
  Symbol<decltype(avifCodecName)> codec_name{handle, "avifCodecName"};
  Symbol<decltype(avifDecoderCreate)> create_decoder{handle, "avifDecoderCreate"};
  Symbol<decltype(avifDecoderDestroy)> destroy_decoder{handle, "avifDecoderDestroy"};
  Symbol<decltype(avifDecoderSetIOMemory)> set_input{handle, "avifDecoderSetIOMemory"};
  Symbol<decltype(avifDecoderParse)> parse{handle, "avifDecoderParse"};
  Symbol<decltype(avifDecoderNextImage)> decode_next{handle, "avifDecoderNextImage"};
  Symbol<decltype(avifRGBImageSetDefaults)> set_rgb_defaults{handle, "avifRGBImageSetDefaults"};
  Symbol<decltype(avifImageYUVToRGB)> convert_to_rgb{handle, "avifImageYUVToRGB"};
  Symbol<decltype(avifResultToString)> describe{handle, "avifResultToString"};
};

}  // namespace

bool is_avif(Bytes bytes) {
  const std::string_view text = as_text(bytes);
  if (text.size() < 12 || text.substr(4, 4) != "ftyp") return false;
  // HEIC and MP4 files begin with the same box, and list other brands in it.
  const std::string_view box = text.substr(0, std::to_integer<std::size_t>(bytes[3]));
  return box.find("avif") != std::string_view::npos || box.find("avis") != std::string_view::npos;
}

Image decode_avif(Bytes bytes, int longest_side) {
  static const Library avif;
  const auto check = [](avifResult result) {
    if (result != AVIF_RESULT_OK) {
      fail("the AVIF picture cannot be read: {}", avif.describe.call(result));
    }
  };
  const std::unique_ptr<avifDecoder, decltype(avif.destroy_decoder.call)> decoder(
      avif.create_decoder.call(), avif.destroy_decoder.call);
  if (!decoder) throw std::bad_alloc();
  // The default, dav1d, prints about damaged data, and libavif has no way to stop that.
  if (avif.codec_name.call(AVIF_CODEC_CHOICE_AOM, AVIF_CODEC_FLAG_CAN_DECODE) != nullptr) {
    decoder->codecChoice = AVIF_CODEC_CHOICE_AOM;
  }
  decoder->ignoreExif = AVIF_TRUE;
  decoder->ignoreXMP = AVIF_TRUE;
  // Older encoders leave out boxes that decoding does not need.
  decoder->strictFlags = AVIF_STRICT_DISABLED;
  const auto checked_size = [&] {
    return limits::checked_decoded_size(decoder->image->width, decoder->image->height,
                                        longest_side);
  };
  check(avif.set_input.call(decoder.get(), as_unsigned(bytes), bytes.size()));
  check(avif.parse.call(decoder.get()));
  checked_size();
  check(avif.decode_next.call(decoder.get()));

  const Size size = checked_size();  // The frame has the last word.
  Image image{size, std::vector<Pixel>(size.area())};
  avifRGBImage output{};
  avif.set_rgb_defaults.call(&output, decoder->image);
  output.depth = 8;
  output.format = AVIF_RGB_FORMAT_RGBA;
  output.pixels = channels_of(image);
  output.rowBytes = 4 * output.width;
  check(avif.convert_to_rgb.call(decoder->image, &output));
  return image;
}

}  // namespace spinney
