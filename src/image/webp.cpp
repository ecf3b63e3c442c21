#include <webp/decode.h>
#include <webp/encode.h>

#include <limits>
#include <memory>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/animation.hpp"
#include "image/byte_writer.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

constexpr std::size_t riff_header_length = 12;
constexpr std::size_t chunk_header_length = 8;

void begin_chunk(std::vector<std::byte>& file, std::string_view type, std::size_t length) {
  append(file, as_bytes(type));
  append_little_endian(file, length);
}

void append_extent(std::vector<std::byte>& file, Size size) {
  append_little_endian(file, static_cast<std::size_t>(size.width - 1), 3);
  append_little_endian(file, static_cast<std::size_t>(size.height - 1), 3);
}

}  // namespace

Image decode_webp(Bytes bytes, int longest_side) {
  int width = 0;
  int height = 0;
  if (WebPGetInfo(as_unsigned(bytes), bytes.size(), &width, &height) == 0) {
    fail("the WebP header is damaged");
  }
  const Size size = limits::checked_decoded_size(width, height, longest_side);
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
    fail(ErrorKind::limit, "WebP holds at most {} pixels a side, not {}x{}", WEBP_MAX_DIMENSION,
         width, height);
  }
  std::uint8_t* output = nullptr;
  const std::size_t size =
      WebPEncodeLosslessRGBA(channels_of(image), width, height, 4 * width, &output);
  const std::unique_ptr<void, decltype(&WebPFree)> owner(output, WebPFree);
  if (size == 0) fail("the WebP picture cannot be encoded");
  const Bytes file = std::as_bytes(std::span(output, size));
  return {file.begin(), file.end()};
}

// A still lossless file is a RIFF header and one padded chunk, which is what a frame holds.
std::vector<std::byte> pack_webp_frame(const Image& image) {
  const std::vector<std::byte> still = encode_webp(image);
  return {still.begin() + riff_header_length, still.end()};
}

// The container is written here because libwebp's animation encoder compresses each frame several
// ways to find the smallest, merges equal ones, and is one more library to load.
std::vector<std::byte> encode_animated_webp(const PackedAnimation& animation) {
  constexpr std::size_t canvas_length = 10;
  constexpr std::size_t playback_length = 6;
  constexpr std::size_t placement_length = 16;
  constexpr std::size_t has_alpha_and_animation = 0x12;
  constexpr std::size_t replaces_last_frame = 0x02;

  std::size_t length =
      riff_header_length + 2 * chunk_header_length + canvas_length + playback_length;
  for (const Bytes frame : animation.frames) {
    length += chunk_header_length + placement_length + frame.size();
  }
  if (length > std::numeric_limits<std::uint32_t>::max()) {
    fail(ErrorKind::limit, "WebP holds less than 4 GiB, and the frames take {} bytes", length);
  }
  std::vector<std::byte> file;
  file.reserve(length);
  begin_chunk(file, "RIFF", length - chunk_header_length);
  append(file, as_bytes("WEBP"));
  begin_chunk(file, "VP8X", canvas_length);
  append_little_endian(file, has_alpha_and_animation);
  append_extent(file, animation.size);
  begin_chunk(file, "ANIM", playback_length);
  append_little_endian(file, 0, playback_length);  // A clear background, and loops without end.
  for (std::size_t frame = 0; frame < animation.frames.size(); ++frame) {
    begin_chunk(file, "ANMF", placement_length + animation.frames[frame].size());
    append_little_endian(file, 0, 6);  // At the top left.
    append_extent(file, animation.size);
    append_little_endian(file, animation.duration(frame, 1000), 3);
    append_little_endian(file, replaces_last_frame, 1);
    append(file, animation.frames[frame]);
  }
  return file;
}

}  // namespace spinney
