#include <libdeflate.h>
#include <spng.h>

#include <memory>
#include <new>

#include "core/fail.hpp"
#include "core/limits.hpp"
#include "image/codecs.hpp"

namespace spinney {
namespace {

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

void append_big_endian(std::vector<std::byte>& bytes, std::size_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) {
    bytes.push_back(static_cast<std::byte>(value >> shift));
  }
}

void append_chunk(std::vector<std::byte>& file, std::string_view type, Bytes content) {
  append_big_endian(file, content.size());
  const std::size_t start = file.size();
  for (const Bytes part : {as_bytes(type), content}) {
    file.insert(file.end(), part.begin(), part.end());
  }
  append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
}

/// Each row as its difference from the one above: PNG's Up filter. On rendered pictures it packs
/// nearly as well as choosing a filter for each row, at a fraction of the time.
std::vector<unsigned char> filtered_rows(const Image& image) {
  constexpr unsigned char up_filter = 2;
  const std::size_t width = sizeof(Pixel) * static_cast<std::size_t>(image.size.width);
  const auto height = static_cast<std::size_t>(image.size.height);
  std::vector<unsigned char> rows((width + 1) * height);
  const std::vector<unsigned char> zeros(width);
  const unsigned char* above = zeros.data();
  for (std::size_t y = 0; y < height; ++y) {
    const unsigned char* row = channels_of(image) + y * width;
    unsigned char* output = &rows[y * (width + 1)];
    *output++ = up_filter;
    for (std::size_t i = 0; i < width; ++i) {
      output[i] = static_cast<unsigned char>(row[i] - above[i]);
    }
    above = row;
  }
  return rows;
}

std::vector<std::byte> deflated(std::span<const unsigned char> data) {
  constexpr int effort = 2;  // Of 12. More costs more time than drawing the picture did.
  const std::unique_ptr<libdeflate_compressor, decltype(&libdeflate_free_compressor)> compressor(
      libdeflate_alloc_compressor(effort), libdeflate_free_compressor);
  if (!compressor) throw std::bad_alloc();
  std::vector<std::byte> packed(libdeflate_zlib_compress_bound(compressor.get(), data.size()));
  packed.resize(libdeflate_zlib_compress(compressor.get(), data.data(), data.size(), packed.data(),
                                         packed.size()));
  return packed;
}

}  // namespace

Image decode_png(Bytes bytes) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> decoder(spng_ctx_new(0), spng_ctx_free);
  if (!decoder) throw std::bad_alloc();
  const std::string essentials = without_remarks(as_text(bytes));
  check(spng_set_png_buffer(decoder.get(), essentials.data(), essentials.size()));
  spng_ihdr header{};
  check(spng_get_ihdr(decoder.get(), &header));
  const Size size = limits::checked_picture_size(header.width, header.height);
  // Deflate shrinks data at most 1032 times, so a file that claims more is refused unallocated.
  if (size.area() * header.bit_depth / 8 / 1032 > bytes.size()) check(SPNG_IO_EOF);

  Image image{size, std::vector<Pixel>(size.area())};
  check(spng_decode_image(decoder.get(), image.pixels.data(), size.area() * sizeof(Pixel),
                          SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
  return image;
}

// The container is written here so that libdeflate can pack the rows; libspng would use zlib.
std::vector<std::byte> encode_png(const Image& image) {
  std::vector<std::byte> header;
  append_big_endian(header, static_cast<std::size_t>(image.size.width));
  append_big_endian(header, static_cast<std::size_t>(image.size.height));
  // Eight bits, RGBA, deflate, per-row filters, not interlaced.
  for (const int field : {8, 6, 0, 0, 0}) header.push_back(static_cast<std::byte>(field));

  const Bytes signature = as_bytes("\x89PNG\r\n\x1a\n");
  std::vector<std::byte> file(signature.begin(), signature.end());
  append_chunk(file, "IHDR", header);
  append_chunk(file, "IDAT", deflated(filtered_rows(image)));
  append_chunk(file, "IEND", {});
  return file;
}

}  // namespace spinney
