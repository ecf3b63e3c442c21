// A DDS file names its format in one of three ways: by masks, by a FourCC, or by a DXGI_FORMAT in
// a second header.

#include "image/dds_header.hpp"

#include <algorithm>
#include <optional>
#include <string>

#include "core/limits.hpp"
#include "image/byte_reader.hpp"
#include "image/texel_blocks.hpp"

namespace spinney {
namespace {

constexpr std::string_view dds_name = "the DDS picture";

std::optional<DdsFormat> from_dxgi(std::uint32_t number) {
  using enum DdsEncoding;
  using enum DdsContent;
  struct Row {
    std::uint32_t first;  ///< The typeless, UNORM and sRGB forms are often neighbours.
    std::uint32_t last;
    DdsFormat format;
  };
  constexpr std::array<std::uint64_t, 4> four_words = {0xffff, 0xffff0000, 0xffffull << 32,
                                                       0xffffull << 48};
  constexpr std::array<std::uint64_t, 4> rgba = {0xff, 0xff00, 0xff0000, 0xff000000};
  constexpr std::array<std::uint64_t, 4> bgra = {0xff0000, 0xff00, 0xff, 0xff000000};
  constexpr std::array<std::uint64_t, 4> bgrx = {0xff0000, 0xff00, 0xff};
  static constexpr auto rows = std::to_array<Row>({
      {2, 2, {floats, 16}},
      {6, 6, {floats, 12}},
      {10, 10, {halves, 8}},
      {11, 11, {masks, 8, color, false, four_words}},
      {13, 13, {masks, 8, color, true, four_words}},
      {16, 16, {floats, 8}},
      {23, 24, {masks, 4, color, false, {0x3ff, 0xffc00, 0x3ff00000, 0xc0000000}}},
      {26, 26, {r11g11b10, 4}},
      {27, 29, {masks, 4, color, false, rgba}},
      {31, 31, {masks, 4, color, true, rgba}},
      {34, 34, {halves, 4}},
      {35, 35, {masks, 4, color, false, {0xffff, 0xffff0000}}},
      {37, 37, {masks, 4, normal, true, {0xffff, 0xffff0000}}},
      {41, 41, {floats, 4, grey}},
      {48, 49, {masks, 2, color, false, {0xff, 0xff00}}},
      {51, 51, {masks, 2, normal, true, {0xff, 0xff00}}},
      {54, 54, {halves, 2, grey}},
      {56, 56, {masks, 2, grey, false, {0xffff}}},
      {58, 58, {masks, 2, grey, true, {0xffff}}},
      {60, 61, {masks, 1, grey, false, {0xff}}},
      {63, 63, {masks, 1, grey, true, {0xff}}},
      {65, 65, {masks, 1, color, false, {0, 0, 0, 0xff}}},
      {67, 67, {rgb9e5, 4}},
      {70, 72, {bc1, 8}},
      {73, 75, {bc2, 16}},
      {76, 78, {bc3, 16}},
      {79, 80, {bc4, 8, grey}},
      {81, 81, {bc4, 8, grey, true}},
      {82, 83, {bc5, 16, normal}},
      {84, 84, {bc5, 16, normal, true}},
      {85, 85, {masks, 2, color, false, {0xf800, 0x7e0, 0x1f}}},
      {86, 86, {masks, 2, color, false, {0x7c00, 0x3e0, 0x1f, 0x8000}}},
      {87, 87, {masks, 4, color, false, bgra}},
      {88, 88, {masks, 4, color, false, bgrx}},
      {90, 91, {masks, 4, color, false, bgra}},
      {92, 93, {masks, 4, color, false, bgrx}},
      {94, 95, {bc6h, 16}},
      {96, 96, {bc6h, 16, color, true}},
      {97, 99, {bc7, 16}},
      {115, 115, {masks, 2, color, false, {0xf00, 0xf0, 0xf, 0xf000}}},
  });
  for (const Row& row : rows) {
    if (number >= row.first && number <= row.last) return row.format;
  }
  return std::nullopt;
}

std::string_view family_of_dxgi(std::uint32_t number) {
  if (number >= 1 && number <= 64) return "integer, typeless or depth";
  if (number == 68 || number == 69 || (number >= 100 && number <= 110)) return "video";
  if (number >= 111 && number <= 114) return "palette";
  if (number >= 133 && number <= 187) return "ASTC";
  return "unknown";
}

DdsFormat read_dx10_header(ByteReader& reader) {
  constexpr std::uint32_t premultiplied_mode = 2;
  constexpr std::uint32_t opaque_mode = 3;
  const auto number = reader.read<std::uint32_t>();
  reader.take(12);  // Dimension, cube flag and layers.
  const std::uint32_t alpha_mode = reader.read<std::uint32_t>() & 7;
  std::optional<DdsFormat> format = from_dxgi(number);
  if (!format) {
    fail("{} holds DXGI format {} ({}), which is not read", dds_name, number,
         family_of_dxgi(number));
  }
  format->is_premultiplied = alpha_mode == premultiplied_mode;
  format->is_opaque = alpha_mode == opaque_mode;
  return *format;
}

/// 0, which is DXGI's unknown format, if there is none.
std::uint32_t dxgi_of_four_cc(Bytes code) {
  constexpr auto by_letters =
      std::to_array<std::pair<std::string_view, std::uint32_t>>({{"DXT1", 71},
                                                                 {"DXT2", 74},
                                                                 {"DXT3", 74},
                                                                 {"DXT4", 77},
                                                                 {"DXT5", 77},
                                                                 {"RXGB", 77},
                                                                 {"ATI1", 80},
                                                                 {"BC4U", 80},
                                                                 {"BC4S", 81},
                                                                 {"ATI2", 83},
                                                                 {"BC5U", 83},
                                                                 {"BC5S", 84}});
  // Direct3D 9 has only a number for formats that masks cannot describe.
  constexpr auto by_number = std::to_array<std::pair<std::uint32_t, std::uint32_t>>(
      {{36, 11}, {110, 13}, {111, 54}, {112, 34}, {113, 10}, {114, 41}, {115, 16}, {116, 2}});
  for (const auto& [letters, dxgi] : by_letters) {
    if (letters == as_text(code)) return dxgi;
  }
  for (const auto& [number, dxgi] : by_number) {
    if (number == read_unaligned<std::uint32_t>(code.data())) return dxgi;
  }
  return 0;
}

DdsFormat from_four_cc(Bytes code, std::uint32_t flags) {
  constexpr std::uint32_t normal_flag = 0x80000000;  // Of NVIDIA's tools.
  const std::string_view letters = as_text(code);
  std::optional<DdsFormat> format = from_dxgi(dxgi_of_four_cc(code));
  if (!format) {
    if (std::ranges::all_of(letters, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
      fail("{} holds the format {}, which is not read", dds_name, letters);
    }
    fail("{} holds Direct3D format {}, which is not read", dds_name,
         read_unaligned<std::uint32_t>(code.data()));
  }
  format->is_premultiplied = letters == "DXT2" || letters == "DXT4";
  if (letters == "RXGB") format->content = DdsContent::red_in_alpha;
  if (letters == "DXT5" && (flags & normal_flag) != 0) {
    format->content = DdsContent::normal_in_alpha;
  }
  return *format;
}

DdsFormat from_masks(ByteReader reader, std::uint32_t flags) {
  constexpr std::uint32_t alpha_flags = 0x1 | 0x2;
  constexpr std::uint32_t only_alpha_flag = 0x2;
  constexpr std::uint32_t palette_flags = 0x8 | 0x20;
  constexpr std::uint32_t yuv_flag = 0x200;
  constexpr std::uint32_t luminance_flag = 0x20000;
  constexpr std::uint32_t bump_luminance_flag = 0x40000;
  constexpr std::uint32_t signed_flag = 0x80000;
  if ((flags & palette_flags) != 0) fail("{} has a palette, which is not read", dds_name);
  if ((flags & yuv_flag) != 0) fail("{} holds YUV, which is not read", dds_name);
  if ((flags & bump_luminance_flag) != 0) {
    fail("{} holds bumps with luminance, which are not read", dds_name);
  }
  const bool has_luminance = (flags & luminance_flag) != 0;
  const bool has_alpha = (flags & alpha_flags) != 0;
  auto depth = reader.read<std::uint32_t>();
  // Pillow describes luminance with the depth or the masks of RGB.
  if (has_luminance && depth > 16) depth = has_alpha ? 16 : 8;
  if (depth == 0 || depth > 32 || depth % 8 != 0) {
    fail("{} has {} bits a pixel, but must have 8, 16, 24 or 32", dds_name, depth);
  }
  DdsFormat format{.unit_bytes = depth / 8, .is_signed = (flags & signed_flag) != 0};
  const std::uint64_t texel_mask = (std::uint64_t{1} << depth) - 1;
  for (std::uint64_t& mask : format.masks) mask = reader.read<std::uint32_t>() & texel_mask;
  auto& [red, green, blue, alpha] = format.masks;
  if (!has_alpha && !format.is_signed) alpha = 0;
  if (flags == only_alpha_flag) red = green = blue = 0;
  if (has_luminance) {
    if (red == 0) red = has_alpha ? texel_mask >> depth / 2 : texel_mask;
    if (has_alpha) alpha = texel_mask & ~red;
    format.content = DdsContent::grey;
  } else if (green == 0 && blue == 0) {
    format.content = DdsContent::grey;
  } else if (format.is_signed && blue == 0) {
    format.content = DdsContent::normal;
  }
  if ((red | green | blue | alpha) == 0) fail("{} is damaged: its masks are empty", dds_name);
  return format;
}

}  // namespace

DdsSurface read_dds_header(Bytes bytes, int longest_side) {
  constexpr std::uint32_t four_cc_flag = 0x4;
  ByteReader reader(bytes, dds_name);
  reader.take(12);  // The signature, and a length and flags that writers get wrong.
  const auto height = reader.read<std::uint32_t>();
  const auto width = reader.read<std::uint32_t>();
  const auto stated_pitch = reader.read<std::uint32_t>();
  reader.take(56);  // Depth, levels, reserved words and the length of the pixel format.
  const auto flags = reader.read<std::uint32_t>();
  const Bytes code = reader.take(4);
  const ByteReader masks(reader.take(20), dds_name);
  reader.take(20);  // Capabilities.

  const bool has_code = (flags & four_cc_flag) != 0;
  const bool is_dx10 = has_code && as_text(code) == "DX10";
  const DdsFormat format = is_dx10    ? read_dx10_header(reader)
                           : has_code ? from_four_cc(code, flags)
                                      : from_masks(masks, flags);
  const Size size = limits::checked_decoded_size(width, height, longest_side);
  const Size grid = format.has_blocks() ? block_grid(size) : size;
  const std::size_t start = is_dx10 ? 148 : 128;
  const auto rows = static_cast<std::size_t>(grid.height);
  std::size_t pitch = static_cast<std::size_t>(grid.width) * format.unit_bytes;
  // A few writers pad rows to four bytes, and others only say that they do.
  if (stated_pitch == (pitch + 3) / 4 * 4 && bytes.size() - start >= stated_pitch * rows) {
    pitch = stated_pitch;
  }
  return {size, format, pitch, checked_part(bytes, start, pitch * rows, dds_name)};
}

}  // namespace spinney
