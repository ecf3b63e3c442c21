// stb_image misplaces the palette or the masks after some of BMP's headers, and shows uninitialised
// memory for an index past a short palette. So it gets a checked copy with one kind of header and a
// full palette. It does not read runs, which bmp_runs.cpp does.

#include <algorithm>
#include <array>
#include <cstdlib>

#include "core/limits.hpp"
#include "image/bmp_runs.hpp"
#include "image/byte_reader.hpp"
#include "image/byte_writer.hpp"
#include "image/codecs.hpp"
#include "image/stb.hpp"

namespace spinney {
namespace {

constexpr std::string_view bmp_name = "the BMP picture";
constexpr std::size_t file_header_length = 14;
constexpr std::size_t os2_header_length = 12;
constexpr std::size_t version_4_header_length = 108;
constexpr std::uint32_t with_8_bit_runs = 1;
constexpr std::uint32_t with_4_bit_runs = 2;
constexpr std::uint32_t with_masks = 3;
constexpr std::uint32_t with_alpha_mask = 6;

struct BmpHeader {
  std::size_t pixels_offset = 0;
  std::size_t length = 0;
  std::int32_t width = 0;
  std::int32_t height = 0;  ///< Negative if rows run from the top.
  std::size_t depth = 0;
  std::uint32_t compression = 0;
  std::array<std::uint32_t, 4> masks{};

  [[nodiscard]] bool has_runs() const {
    return compression == with_8_bit_runs || compression == with_4_bit_runs;
  }
  [[nodiscard]] bool has_masks() const {
    return compression == with_masks || compression == with_alpha_mask;
  }
};

void check_format(const BmpHeader& header) {
  constexpr std::array<std::size_t, 6> depths = {1, 4, 8, 16, 24, 32};
  if (header.has_runs()) {
    const std::size_t depth = header.compression == with_8_bit_runs ? 8 : 4;
    if (header.depth != depth) {
      fail("{} is damaged: it is RLE{}, but has {} bits a pixel", bmp_name, depth, header.depth);
    }
  } else if (header.compression != 0 && !header.has_masks()) {
    fail("{} has compression {}, and only plain and run-length encoded ones are read", bmp_name,
         header.compression);
  }
  if (std::ranges::count(depths, header.depth) == 0) {
    fail("{} has {} bits a pixel, but must have 1, 4, 8, 16, 24 or 32", bmp_name, header.depth);
  }
}

BmpHeader read_bmp_header(Bytes bytes) {
  ByteReader reader(bytes, bmp_name);
  BmpHeader header;
  reader.take(10);  // The signature, and a file length that writers get wrong.
  header.pixels_offset = reader.read<std::uint32_t>();
  header.length = reader.read<std::uint32_t>();
  const bool is_os2 = header.length == os2_header_length;
  if ((!is_os2 && header.length < 40) || header.length > 124 ||
      header.pixels_offset < file_header_length + header.length) {
    fail("{} is damaged: its header takes {} bytes and its pixels begin at {}", bmp_name,
         header.length, header.pixels_offset);
  }
  header.width = is_os2 ? reader.read<std::uint16_t>() : reader.read<std::int32_t>();
  header.height = is_os2 ? reader.read<std::uint16_t>() : reader.read<std::int32_t>();
  reader.take(2);  // Planes.
  header.depth = reader.read<std::uint16_t>();
  if (!is_os2) header.compression = reader.read<std::uint32_t>();
  check_format(header);
  if (header.has_masks()) {
    reader.take(20);  // Resolution, and counts that the offsets imply.
    const bool has_alpha = header.compression == with_alpha_mask || header.length >= 56;
    for (std::uint32_t& mask : std::span(header.masks).first(has_alpha ? 4 : 3)) {
      mask = reader.read<std::uint32_t>();
    }
  }
  return header;
}

/// Colours that the file lacks are black.
std::vector<std::byte> full_palette(Bytes bytes, const BmpHeader& header) {
  if (header.depth > 8) return {};
  const std::size_t start = file_header_length + header.length;
  const std::size_t stride = header.length == os2_header_length ? 3 : 4;
  const std::size_t capacity = std::size_t{1} << header.depth;
  const std::size_t count = std::min((header.pixels_offset - start) / stride, capacity);
  if (count == 0) fail("{} is damaged: it lacks its palette", bmp_name);
  ByteReader reader(checked_part(bytes, start, count * stride, bmp_name), bmp_name);
  std::vector<std::byte> palette(4 * capacity);
  for (std::size_t i = 0; i < count; ++i) std::ranges::copy(reader.take(stride), &palette[4 * i]);
  return palette;
}

std::vector<std::byte> version_4_file(const BmpHeader& header, Bytes palette, Bytes rows) {
  constexpr std::size_t headers_length = file_header_length + version_4_header_length;
  std::vector<std::byte> file = {std::byte{'B'}, std::byte{'M'}};
  append_little_endian(file, 0, 8);
  append_little_endian(file, headers_length + palette.size());
  append_little_endian(file, version_4_header_length);
  append_little_endian(file, static_cast<std::uint32_t>(header.width));
  append_little_endian(file, static_cast<std::uint32_t>(header.height));
  append_little_endian(file, 1, 2);
  append_little_endian(file, header.depth, 2);
  append_little_endian(file, header.compression == 0 ? 0 : with_masks);
  file.resize(file.size() + 20);
  for (const std::uint32_t mask : header.masks) append_little_endian(file, mask);
  file.resize(headers_length);
  append(file, palette);
  append(file, rows);
  return file;
}

Image read_runs(Bytes bytes, const BmpHeader& header, Size size) {
  const std::vector<std::byte> palette = full_palette(bytes, header);
  const Bytes runs = bytes.subspan(std::min(header.pixels_offset, bytes.size()));
  const Raster<std::uint8_t> indices = expand_bmp_runs(runs, size, header.depth == 4);
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    const int row = header.height < 0 ? y : size.height - 1 - y;
    for (int x = 0; x < size.width; ++x) {
      const unsigned char* color = as_unsigned(palette) + 4 * indices.at(x, row);
      image.at(x, y) = {color[2], color[1], color[0], 255};
    }
  }
  return image;
}

}  // namespace

Image decode_bmp(Bytes bytes, int longest_side) {
  const BmpHeader header = read_bmp_header(bytes);
  const Size size = limits::checked_decoded_size(
      header.width, std::abs(std::int64_t{header.height}), longest_side);
  if (header.has_runs()) return read_runs(bytes, header, size);
  const std::size_t row_length =
      (static_cast<std::size_t>(size.width) * header.depth + 31) / 32 * 4;
  const Bytes rows = checked_part(bytes, header.pixels_offset,
                                  row_length * static_cast<std::size_t>(size.height), bmp_name);
  return decode_with_stb(version_4_file(header, full_palette(bytes, header), rows), "BMP");
}

}  // namespace spinney
