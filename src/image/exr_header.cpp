// The layout is that of "OpenEXR File Layout".

#include "image/exr_header.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/limits.hpp"
#include "image/byte_reader.hpp"

namespace spinney {
namespace {

struct ExrAttribute {
  std::string_view name;
  std::string_view type;
  Bytes value;
};

struct ExrPart {
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::vector<ExrChannel> channels;
  std::uint8_t compression = 0;
  std::array<std::uint32_t, 2> tile{};
  std::string_view type;
};

/// Up to a zero byte, which is skipped.
std::string_view take_exr_name(ByteReader& reader) {
  constexpr std::size_t max_length = 255;
  const Bytes first = reader.take(1);
  std::size_t length = 0;
  for (std::byte letter = first[0]; letter != std::byte{0}; letter = reader.read<std::byte>()) {
    if (++length > max_length) fail("a name in its header is longer than {} bytes", max_length);
  }
  return as_text({first.data(), length});
}

void read_exr_channels(Bytes list, ExrPart& part) {
  constexpr std::uint32_t half_type = 1;
  ByteReader reader(list, "its list of channels");
  for (auto name = take_exr_name(reader); !name.empty(); name = take_exr_name(reader)) {
    ExrChannel channel = {std::string(name), reader.read<std::uint32_t>() == half_type ? 2u : 4u};
    reader.take(4);  // A hint for lossy compression.
    channel.sampling = reader.read<decltype(channel.sampling)>();
    if (std::ranges::min(channel.sampling) == 0) fail("its channel {} has no samples", name);
    part.channels.push_back(std::move(channel));
  }
  if (!reader.rest().empty()) fail("its list of channels is damaged");
}

/// Whether the library needs it. Throws if its type or length is wrong.
bool is_needed(const ExrAttribute& attribute) {
  struct Needed {
    std::string_view name;
    std::string_view type;
    std::size_t length;  ///< 0 if it varies.
  };
  static constexpr auto needed = std::to_array<Needed>({
      {"channels", "chlist", 0},
      {"chromaticities", "chromaticities", 32},
      {"chunkCount", "int", 4},
      {"compression", "compression", 1},
      {"dataWindow", "box2i", 16},
      {"displayWindow", "box2i", 16},
      {"lineOrder", "lineOrder", 1},
      {"name", "string", 0},
      {"pixelAspectRatio", "float", 4},
      {"screenWindowCenter", "v2f", 8},
      {"screenWindowWidth", "float", 4},
      {"tiles", "tiledesc", 9},
      {"type", "string", 0},
      {"version", "int", 4},
  });
  const auto found = std::ranges::find(needed, attribute.name, &Needed::name);
  if (found == needed.end() || found->type != attribute.type) return false;
  if (found->length != 0 && found->length != attribute.value.size()) {
    fail("its attribute {} has {} bytes instead of {}", attribute.name, attribute.value.size(),
         found->length);
  }
  return true;
}

void note_attribute(const ExrAttribute& attribute, ExrPart& part) {
  const std::byte* value = attribute.value.data();
  if (attribute.name == "channels") read_exr_channels(attribute.value, part);
  if (attribute.name == "compression") part.compression = read_unaligned<std::uint8_t>(value);
  if (attribute.name == "tiles") part.tile = read_unaligned<decltype(part.tile)>(value);
  if (attribute.name == "type") part.type = as_text(attribute.value);
  if (attribute.name == "dataWindow") {
    const auto [left, top, right, bottom] = read_unaligned<std::array<std::int32_t, 4>>(value);
    part.width = std::int64_t{right} - left + 1;
    part.height = std::int64_t{bottom} - top + 1;
  }
}

/// Reads one header, and notes where the type of each attribute that is not needed begins.
ExrPart read_exr_part(ByteReader& reader, std::vector<const char*>& unneeded_types) {
  ExrPart part;
  for (auto name = take_exr_name(reader); !name.empty(); name = take_exr_name(reader)) {
    const ExrAttribute attribute = {name, take_exr_name(reader),
                                    reader.take(reader.read<std::uint32_t>())};
    if (is_needed(attribute)) {
      note_attribute(attribute, part);
    } else if (!attribute.type.empty()) {
      unneeded_types.push_back(attribute.type.data());
    }
  }
  return part;
}

/// Rows in a chunk of scan lines, by compression: none, RLE, ZIPS, ZIP, PIZ, PXR24, B44, B44A, DWAA
/// and DWAB.
constexpr std::array<std::uint32_t, 10> exr_block_rows = {1, 1, 1, 16, 32, 16, 32, 32, 32, 256};

/// The library makes tables for the chunks of every part, and each takes 8 bytes of the file.
void check_chunk_count(const ExrPart& part, std::size_t file_length) {
  if (part.compression >= exr_block_rows.size()) {
    fail("it has compression {}, which is not read", part.compression);
  }
  const auto [tile_width, tile_height] = part.tile;
  const auto height = static_cast<double>(part.height);
  const double count = tile_width != 0 && tile_height != 0
                           ? std::ceil(static_cast<double>(part.width) / tile_width) *
                                 std::ceil(height / tile_height)
                           : height / exr_block_rows[part.compression];
  if (8 * count > static_cast<double>(file_length)) fail("it is truncated");
}

/// A chunk of all channels, and for tiles also a row of them in the four that are read.
double exr_buffer_bytes(const ExrHeader& header) {
  const auto rows = static_cast<double>(header.chunk_size[1]);
  double row_bytes = 4.0 * sizeof(float) * header.size.width;
  for (const ExrChannel& channel : header.channels) {
    row_bytes += static_cast<double>(header.chunk_size[0]) * channel.sample_bytes;
  }
  return rows * row_bytes;
}

}  // namespace

ExrHeader read_exr_header(Bytes bytes, int longest_side) {
  constexpr std::uint32_t tiled_flag = 0x200;
  constexpr std::uint32_t deep_flag = 0x800;
  constexpr std::uint32_t multi_part_flag = 0x1000;
  ByteReader reader(bytes, "it");
  reader.take(4);
  const auto flags = reader.read<std::uint32_t>();
  const bool is_multi_part = (flags & multi_part_flag) != 0;
  std::vector<const char*> unneeded_types;
  ExrPart first = read_exr_part(reader, unneeded_types);
  if (first.type.starts_with("deep") || (!is_multi_part && (flags & deep_flag) != 0)) {
    fail("it holds deep data, which is not read");
  }
  if (first.channels.empty()) fail("it has no channels");
  const Size size = limits::checked_decoded_size(first.width, first.height, longest_side);
  check_chunk_count(first, bytes.size());
  // An empty header follows the last part's.
  while (is_multi_part && ByteReader(reader).read<char>() != 0) {
    check_chunk_count(read_exr_part(reader, unneeded_types), bytes.size());
  }
  if (is_multi_part) reader.take(1);

  const bool is_tiled = is_multi_part ? first.type == "tiledimage" : (flags & tiled_flag) != 0;
  if (is_tiled && std::ranges::min(first.tile) == 0) fail("its tiles have no size");
  ExrHeader header = {.size = size,
                      .channels = std::move(first.channels),
                      .compression = first.compression,
                      .chunk_size = {is_tiled ? first.tile[0] : first.width,
                                     is_tiled ? first.tile[1] : exr_block_rows[first.compression]},
                      .coordinate_bytes = (is_multi_part ? 4u : 0u) + (is_tiled ? 16u : 4u),
                      .checked_bytes = {bytes.data(), reader.rest().data()}};
  header.buffer_bytes = exr_buffer_bytes(header);
  for (const char* type : unneeded_types) {
    header.checked_bytes[static_cast<std::size_t>(type - as_text(bytes).data())] = std::byte{'?'};
  }
  return header;
}

}  // namespace spinney
