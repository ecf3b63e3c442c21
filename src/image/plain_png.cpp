#include "image/plain_png.hpp"

#include <libdeflate.h>

#include "core/limits.hpp"
#include "core/system/huge_pages.hpp"
#include "image/inflate.hpp"
#include "image/png_filters.hpp"
#include "spinney/core/error.hpp"

namespace spinney {
namespace {

struct PlainPng {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  std::size_t channels = 0;
  std::vector<std::byte> packed_rows{};
};

struct PngChunk {
  std::string_view type;
  Bytes content;

  [[nodiscard]] bool changes_pixels() const { return (type[0] & 0x20) == 0 || type == "tRNS"; }
};

/// Takes the next chunk off `rest`. Empty if it is cut short, or matters and fails its checksum.
std::optional<PngChunk> take_chunk(Bytes& rest) {
  constexpr std::size_t framing_size = 12;
  if (rest.size() < framing_size) return std::nullopt;
  const std::size_t length = read_unaligned<std::uint32_t>(rest.data(), true);
  if (length > rest.size() - framing_size) return std::nullopt;
  const Bytes checked = rest.subspan(4, 4 + length);
  const auto checksum = read_unaligned<std::uint32_t>(&rest[8 + length], true);
  rest = rest.subspan(framing_size + length);
  const PngChunk chunk = {as_text(checked.first(4)), checked.subspan(4)};
  if (chunk.changes_pixels() && libdeflate_crc32(0, checked.data(), checked.size()) != checksum) {
    return std::nullopt;
  }
  return chunk;
}

std::optional<PlainPng> read_plain_header(const PngChunk& chunk) {
  constexpr std::array<std::size_t, 7> channels_of_color_type = {1, 0, 3, 0, 2, 0, 4};
  if (chunk.type != "IHDR" || chunk.content.size() != 13) return std::nullopt;
  const auto [bits, color_type, compression, filtering, interlacing] =
      read_unaligned<std::array<std::uint8_t, 5>>(&chunk.content[8]);
  if (bits != 8 || color_type >= channels_of_color_type.size() ||
      channels_of_color_type[color_type] == 0 || (compression | filtering | interlacing) != 0) {
    return std::nullopt;
  }
  return PlainPng{read_unaligned<std::uint32_t>(chunk.content.data(), true),
                  read_unaligned<std::uint32_t>(&chunk.content[4], true),
                  channels_of_color_type[color_type]};
}

std::optional<PlainPng> read_plain_chunks(Bytes file) {
  constexpr std::string_view signature = "\x89PNG\r\n\x1a\n";
  if (!as_text(file).starts_with(signature)) return std::nullopt;
  Bytes rest = file.subspan(signature.size());
  const std::optional<PngChunk> header = take_chunk(rest);
  std::optional<PlainPng> png = header ? read_plain_header(*header) : std::nullopt;
  if (!png) return std::nullopt;
  std::vector<std::byte>& packed = png->packed_rows;
  packed.reserve(rest.size());
  while (const std::optional<PngChunk> chunk = take_chunk(rest)) {
    if (chunk->type == "IEND") return png;
    if (!chunk->changes_pixels()) continue;
    if (chunk->type != "IDAT") break;
    packed.insert(packed.end(), chunk->content.begin(), chunk->content.end());
  }
  return std::nullopt;
}

bool inflates_to_fill(std::span<std::byte> room, Bytes packed) {
  try {
    return inflate_into(room, packed, Wrapper::zlib) == room.size();
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::optional<Image> decode_plain_png(Bytes file, int longest_side) {
  constexpr std::size_t best_ratio = 1032;  // Of DEFLATE.
  const std::optional<PlainPng> png = read_plain_chunks(file);
  if (!png || std::min(png->width, png->height) == 0 ||
      std::max(png->width, png->height) > static_cast<std::uint32_t>(longest_side)) {
    return std::nullopt;
  }
  const Size size = limits::checked_decoded_size(png->width, png->height, longest_side);
  const std::size_t width = png->width;
  const std::size_t height = png->height;
  const std::size_t row_bytes = 1 + png->channels * width;
  if (row_bytes * height / best_ratio > png->packed_rows.size()) return std::nullopt;

  // The rows are inflated into the end of the picture's own memory. A spare row, and room for each
  // row's filter byte, keep the pixels from catching up with them.
  Image image{size, {}};
  const std::span pixels = resized(image.pixels, size.area() + width + height / sizeof(Pixel) + 1);
  const std::span rows = std::as_writable_bytes(pixels).last(row_bytes * height);
  if (!inflates_to_fill(rows, png->packed_rows)) return std::nullopt;

  if (!unfilter_png_rows(rows, width, pixels.first(size.area()))) return std::nullopt;
  image.pixels.resize(size.area());
  return image;
}

}  // namespace spinney
