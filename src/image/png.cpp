#include <endian.h>
#include <libdeflate.h>
#include <spng.h>

#include <array>
#include <memory>
#include <new>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "core/parallel.hpp"
#include "core/system/huge_pages.hpp"
#include "image/animation.hpp"
#include "image/byte_writer.hpp"
#include "image/codecs.hpp"
#include "image/deflate.hpp"
#include "image/plain_png.hpp"
#include "spinney/image/image_files.hpp"

namespace spinney {
namespace {

constexpr int png_grey = 0;
constexpr int png_rgb = 2;
constexpr int png_rgba = 6;

void check(int status) {
  if (status == SPNG_IO_EOF) fail("the PNG is truncated");
  if (status != 0) fail("the PNG is damaged: {}", spng_strerror(status));
}

/// Drops the chunks that do not change the pixels. Editors leave thousands, or malformed ones, and
/// libspng would give up on them.
std::string without_remarks(std::string_view file) {
  constexpr std::size_t signature_size = 8;
  constexpr std::size_t framing_size = 12;
  std::string kept(file.substr(0, signature_size));
  kept.reserve(file.size());
  for (file.remove_prefix(kept.size()); file.size() >= framing_size;) {
    std::size_t length = 0;
    for (const char byte : file.substr(0, 4)) {
      length = length << 8 | static_cast<unsigned char>(byte);
    }
    const std::string_view chunk = file.substr(0, length + framing_size);
    const bool is_critical = (chunk[4] & 0x20) == 0;
    if (is_critical || chunk.substr(4, 4) == "tRNS") kept += chunk;
    file.remove_prefix(chunk.size());
  }
  return kept;
}

void append_chunk(std::vector<std::byte>& file, std::string_view type, Bytes content) {
  append_big_endian(file, content.size());
  const std::size_t start = file.size();
  append(file, as_bytes(type));
  append(file, content);
  append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

/// Each row as its difference from the one above: PNG's Up filter. On rendered pictures it packs
/// nearly as well as choosing a filter for each row, at a fraction of the time.
std::vector<unsigned char> filtered_rows(Bytes pixels, std::size_t width, std::size_t top,
                                         std::size_t end) {
  constexpr unsigned char up_filter = 2;
  std::vector<unsigned char> rows((width + 1) * (end - top));
  const std::vector<unsigned char> zeros(width);
  for (std::size_t y = top; y < end; ++y) {
    const unsigned char* row = as_unsigned(pixels) + y * width;
    const unsigned char* above = y > 0 ? row - width : zeros.data();
    unsigned char* output = &rows[(y - top) * (width + 1)];
    *output++ = up_filter;
    for (std::size_t i = 0; i < width; ++i) {
      output[i] = static_cast<unsigned char>(row[i] - above[i]);
    }
  }
  return rows;
}

/// In bands that stay in cache from filtering to packing. They do not depend on `workers`, without
/// which the caller packs them all.
template <class Value>
std::vector<std::byte> packed_rows(const Raster<Value>& image, Workers* workers = nullptr) {
  constexpr std::size_t band_bytes = std::size_t{1} << 18;
  const std::size_t width = sizeof(Value) * static_cast<std::size_t>(image.size.width);
  const auto height = static_cast<std::size_t>(image.size.height);
  const std::size_t band_height = std::max<std::size_t>(band_bytes / (width + 1), 1);
  std::vector<DeflatedPiece> bands((height + band_height - 1) / band_height);
  const auto pack = [&](std::size_t band) {
    const std::size_t top = band * band_height;
    const std::vector<unsigned char> rows = filtered_rows(
        std::as_bytes(std::span(image.pixels)), width, top, std::min(top + band_height, height));
    bands[band] = deflate_piece(std::as_bytes(std::span(rows)));
  };
  if (workers != nullptr) {
    workers->run([&] { parallel_for(bands.size(), pack); });
  } else {
    for (std::size_t band = 0; band < bands.size(); ++band) pack(band);
  }
  return join_as_zlib(bands);
}

void append_size(std::vector<std::byte>& bytes, Size size) {
  append_big_endian(bytes, static_cast<std::size_t>(size.width));
  append_big_endian(bytes, static_cast<std::size_t>(size.height));
}

/// The container is written here because libspng would pack the rows with zlib, which is slow.
std::vector<std::byte> begin_file(Size size, int bits = 8, int color_type = png_rgba) {
  std::vector<std::byte> header;
  append_size(header, size);
  // The zeros say deflate, per-row filters and not interlaced.
  for (const int field : {bits, color_type, 0, 0, 0}) {
    header.push_back(static_cast<std::byte>(field));
  }

  const Bytes signature = as_bytes("\x89PNG\r\n\x1a\n");
  std::vector<std::byte> file(signature.begin(), signature.end());
  append_chunk(file, "IHDR", header);
  return file;
}

std::vector<std::byte> frame_control(const PackedAnimation& animation, std::size_t frame,
                                     std::size_t sequence_number) {
  // A delay is a fraction, so a whole rate can be exact.
  const double rate = animation.frames_per_second;
  const std::size_t ticks_per_second =
      rate == std::floor(rate) ? static_cast<std::size_t>(rate) : 1000;
  std::vector<std::byte> control;
  append_big_endian(control, sequence_number);
  append_size(control, animation.size);
  append_big_endian(control, 0, 8);  // At the top left.
  append_big_endian(control, animation.duration(frame, ticks_per_second), 2);
  append_big_endian(control, ticks_per_second, 2);
  append_big_endian(control, 0, 2);  // It replaces the last frame, and is not blended over it.
  return control;
}

template <class Value>
std::vector<std::byte> encode_still(const Raster<Value>& image, int bits, int color_type,
                                    Workers* workers = nullptr) {
  std::vector<std::byte> file = begin_file(image.size, bits, color_type);
  append_chunk(file, "IDAT", packed_rows(image, workers));
  append_chunk(file, "IEND", {});
  return file;
}

/// `format` is libspng's name for `Value`.
template <class Value>
Raster<Value> decode_as(Bytes bytes, int longest_side, spng_format format) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> decoder(spng_ctx_new(0), spng_ctx_free);
  if (!decoder) throw std::bad_alloc();
  const std::string essentials = without_remarks(as_text(bytes));
  check(spng_set_png_buffer(decoder.get(), essentials.data(), essentials.size()));
  spng_ihdr header{};
  check(spng_get_ihdr(decoder.get(), &header));
  const Size size = limits::checked_decoded_size(header.width, header.height, longest_side);
  // Deflate shrinks data at most 1032 times, so a file that claims more is refused unallocated.
  if (size.area() * header.bit_depth / 8 / 1032 > bytes.size()) check(SPNG_IO_EOF);

  Raster<Value> image{size, {}};
  resize_large(image.pixels, size.area());
  check(spng_decode_image(decoder.get(), image.pixels.data(), size.area() * sizeof(Value), format,
                          SPNG_DECODE_TRNS));
  return image;
}

}  // namespace

Image decode_png(Bytes bytes, int longest_side) {
  if (std::optional<Image> image = decode_plain_png(bytes, longest_side)) return std::move(*image);
  return decode_as<Pixel>(bytes, longest_side, SPNG_FMT_RGBA8);
}

Raster<float> decode_grey_png(Bytes bytes) {
  const auto deep =
      decode_as<std::array<std::uint16_t, 4>>(bytes, limits::picture_side, SPNG_FMT_RGBA16);
  Raster<float> grey = {deep.size, {}};
  grey.pixels.reserve(deep.pixels.size());
  for (const auto& pixel : deep.pixels) grey.pixels.push_back(static_cast<float>(pixel[0]) / 65535);
  return grey;
}

std::vector<std::byte> encode_png(const Image& image) { return encode_still(image, 8, png_rgba); }

std::vector<std::byte> encode_png(const Image& image, int threads) {
  Workers workers(threads);
  return encode_still(image, 8, png_rgba, &workers);
}

std::vector<std::byte> encode_rgb_png(const Image& image) {
  with_place("encode_rgb_png", [&] { limits::check_picture(image.size, image.pixels.size()); });
  Raster<std::array<std::uint8_t, 3>> rgb(image.size);
  for (std::size_t i = 0; i < rgb.pixels.size(); ++i) {
    rgb.pixels[i] = {image.pixels[i].red, image.pixels[i].green, image.pixels[i].blue};
  }
  return encode_still(rgb, 8, png_rgb);
}

std::vector<std::byte> encode_grey_png(const Raster<std::uint8_t>& image) {
  return encode_still(image, 8, png_grey);
}

std::vector<std::byte> encode_grey_png(Raster<std::uint16_t> image) {
  for (std::uint16_t& value : image.pixels) value = htobe16(value);
  return encode_still(image, 16, png_grey);
}

std::vector<std::byte> pack_png_frame(const Image& image) { return packed_rows(image); }

std::vector<std::byte> encode_animated_png(const PackedAnimation& animation) {
  std::vector<std::byte> file = begin_file(animation.size);
  std::vector<std::byte> content;
  append_big_endian(content, animation.frames.size());
  append_big_endian(content, 0);  // Plays without end.
  append_chunk(file, "acTL", content);
  std::size_t sequence_number = 0;
  for (std::size_t frame = 0; frame < animation.frames.size(); ++frame) {
    append_chunk(file, "fcTL", frame_control(animation, frame, sequence_number++));
    content.clear();
    // The first frame is also the still picture, for readers that know no animation.
    if (frame > 0) append_big_endian(content, sequence_number++);
    append(content, animation.frames[frame]);
    append_chunk(file, frame > 0 ? "fdAT" : "IDAT", content);
  }
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace spinney
