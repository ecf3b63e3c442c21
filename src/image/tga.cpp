#include <algorithm>

#include "core/limits.hpp"
#include "image/byte_reader.hpp"
#include "image/codecs.hpp"
#include "image/stb.hpp"

namespace spinney {
namespace {

constexpr std::string_view tga_name = "the TGA picture";
constexpr std::size_t header_length = 18;

enum class Kind : std::uint8_t { indexed = 1, color = 2, grey = 3 };

struct TgaHeader {
  std::size_t id_length;
  std::size_t palette_type;
  Kind kind;
  bool has_runs;
  std::size_t first_index;
  std::size_t palette_count;
  std::size_t palette_depth;
  Size size;
  std::size_t depth;
  std::size_t alpha_depth;
  bool is_right_to_left;
  bool is_interleaved;
};

TgaHeader read_tga_header(Bytes bytes) {
  const auto byte_at = [&](std::size_t at) { return std::to_integer<std::size_t>(bytes[at]); };
  const auto word_at = [&](std::size_t at) { return read_unaligned<std::uint16_t>(&bytes[at]); };
  return {.id_length = byte_at(0),
          .palette_type = byte_at(1),
          .kind = static_cast<Kind>(byte_at(2) & 0xf7),
          .has_runs = (byte_at(2) & 0x08) != 0,
          .first_index = word_at(3),
          .palette_count = word_at(5),
          .palette_depth = byte_at(7),
          .size = {word_at(12), word_at(14)},
          .depth = byte_at(16),
          .alpha_depth = byte_at(17) & 0x0f,
          .is_right_to_left = (byte_at(17) & 0x10) != 0,
          .is_interleaved = (byte_at(17) & 0xc0) != 0};
}

bool is_color_depth(std::size_t depth) {
  return depth == 15 || depth == 16 || depth == 24 || depth == 32;
}

std::size_t bytes_for(std::size_t depth) { return (depth + 7) / 8; }

void check_indices(Bytes indices, const TgaHeader& header) {
  for (const std::byte index : indices) {
    if (std::to_integer<std::size_t>(index) >= header.palette_count) {
      fail("{} is damaged: index {} is past the last of {} colours", tga_name,
           std::to_integer<int>(index), header.palette_count);
    }
  }
}

/// Walks the pixels, and returns the file as far as the last of them.
Bytes checked_content(Bytes bytes, const TgaHeader& header) {
  ByteReader reader(bytes, tga_name);
  reader.take(header_length + header.id_length);
  if (header.kind == Kind::indexed) {
    if (header.first_index != 0) {
      fail("{} has a palette that begins at {}, and only 0 is read", tga_name, header.first_index);
    }
    reader.take(header.palette_count * bytes_for(header.palette_depth));
  }
  Bytes stored;
  for (std::size_t remaining = header.size.area(); remaining > 0;) {
    const std::size_t packet = header.has_runs ? reader.read<std::uint8_t>() : 0;
    const std::size_t count = header.has_runs ? packet % 128 + 1 : remaining;
    if (count > remaining) fail("{} is damaged: a run goes past the last pixel", tga_name);
    stored = reader.take((packet >= 128 ? 1 : count) * bytes_for(header.depth));
    if (header.kind == Kind::indexed) check_indices(stored, header);
    remaining -= count;
  }
  return {bytes.begin(), stored.end()};
}

}  // namespace

bool is_tga(Bytes bytes) {
  if (bytes.size() < header_length) return false;
  const TgaHeader header = read_tga_header(bytes);
  if (header.size.area() == 0 || header.alpha_depth > 8 || header.is_interleaved) return false;
  if (header.kind == Kind::indexed) {
    return header.palette_type == 1 && header.palette_count > 0 &&
           is_color_depth(header.palette_depth) && header.depth == 8;
  }
  if (header.palette_type != 0) return false;
  if (header.kind == Kind::grey) return header.depth == 8 || header.depth == 16;
  return header.kind == Kind::color && is_color_depth(header.depth);
}

Image decode_tga(Bytes bytes, int longest_side) {
  const TgaHeader header = read_tga_header(bytes);
  const Size size =
      limits::checked_decoded_size(header.size.width, header.size.height, longest_side);
  Image image = decode_with_stb(checked_content(bytes, header), "TGA");
  for (int y = 0; header.is_right_to_left && y < size.height; ++y) {
    std::reverse(&image.at(0, y), &image.at(0, y) + size.width);
  }
  // Some writers store alpha without declaring it, and others pad pixels with a zero.
  const auto is_clear = [](Pixel pixel) { return pixel.alpha == 0; };
  if (header.alpha_depth == 0 && std::ranges::all_of(image.pixels, is_clear)) {
    for (Pixel& pixel : image.pixels) pixel.alpha = 255;
  }
  return image;
}

}  // namespace spinney
