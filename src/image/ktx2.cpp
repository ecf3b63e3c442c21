// Chooses the decoder for a KTX2 file's format, and puts its channels where glTF looks for them.

#include <array>

#include "core/fail.hpp"
#include "image/basis.hpp"
#include "image/codecs.hpp"
#include "image/ktx2_container.hpp"
#include "image/texel_blocks.hpp"

namespace spinney {
namespace {

constexpr std::uint8_t etc1s_model = 163;
constexpr std::uint8_t uastc_model = 166;

/// Which of the decoded channels hold something.
enum class Content : std::uint8_t { rgba, rgb, bgra, red, red_green, green_in_alpha };

Pixel arranged(Pixel texel, Content content) {
  switch (content) {
    case Content::rgba: break;
    case Content::rgb: return {texel.red, texel.green, texel.blue, 255};
    case Content::bgra: return {texel.blue, texel.green, texel.red, texel.alpha};
    case Content::red: return {texel.red, texel.red, texel.red, 255};
    case Content::red_green: return {texel.red, texel.green, 0, 255};
    case Content::green_in_alpha: return {texel.red, texel.alpha, 0, 255};
  }
  return texel;
}

Image arranged(Image image, Content content) {
  if (content == Content::rgba) return image;
  for (Pixel& texel : image.pixels) texel = arranged(texel, content);
  return image;
}

bool has_channels(const Ktx2Container& file, std::initializer_list<std::uint8_t> ids) {
  return std::ranges::equal(file.channel_ids, ids);
}

std::string list_channels(const Ktx2Container& file) {
  std::string list;
  for (const std::uint8_t id : file.channel_ids) {
    list += fmt::format("{}{}", list.empty() ? "" : ", ", id);
  }
  return fmt::format("[{}]", list);
}

Content etc1s_content(const Ktx2Container& file) {
  constexpr std::uint8_t rgb = 0;
  constexpr std::uint8_t rrr = 3;
  constexpr std::uint8_t ggg = 4;
  constexpr std::uint8_t aaa = 15;
  // One slice decodes as opaque already.
  if (has_channels(file, {rgb}) || has_channels(file, {rgb, aaa})) return Content::rgba;
  if (has_channels(file, {rrr})) return Content::red;
  if (has_channels(file, {rrr, ggg})) return Content::green_in_alpha;
  fail("ETC1S cannot have the channel ids {}", list_channels(file));
}

Content uastc_content(const Ktx2Container& file) {
  if (has_channels(file, {0})) return Content::rgb;
  if (has_channels(file, {3})) return Content::rgba;
  if (has_channels(file, {4})) return Content::red;
  if (has_channels(file, {5})) return Content::green_in_alpha;
  if (has_channels(file, {6})) return Content::red_green;
  fail("UASTC cannot have the channel ids {}", list_channels(file));
}

/// The level, which begins with the first image.
InflatedLevel inflate_images(const Ktx2Container& file, std::uint64_t image_length) {
  if (file.scheme == Supercompression::basis_lz) fail("BasisLZ can hold only ETC1S");
  const std::uint64_t length = image_length * file.images_in_level;
  if (file.inflated_length != length) {
    fail("level 0 states {} bytes, but its size and format take {}", file.inflated_length, length);
  }
  return inflate_level(file.scheme, file.level, length);
}

Image read_etc1s(const Ktx2Container& file) {
  if (file.scheme != Supercompression::basis_lz) fail("ETC1S must be packed with BasisLZ");
  const Content content = etc1s_content(file);
  return arranged(decode_etc1s({.size = file.size,
                                .global_data = file.global_data,
                                .level = file.level,
                                .image_count = file.images_in_file,
                                .has_second_slice = file.channel_ids.size() == 2}),
                  content);
}

Image read_uastc(const Ktx2Container& file) {
  const Content content = uastc_content(file);
  const InflatedLevel level =
      inflate_images(file, block_grid(file.size).area() * uastc_block_bytes);
  return arranged(decode_uastc(level.bytes, file.size), content);
}

struct PlainFormat {
  std::uint32_t unorm;  ///< Its VkFormat.
  std::uint32_t srgb;
  std::size_t texel_bytes;
  Content content;
};

constexpr std::array<PlainFormat, 6> plain_formats = {{
    {9, 15, 1, Content::red},
    {16, 22, 2, Content::red_green},
    {23, 29, 3, Content::rgba},
    {30, 36, 3, Content::bgra},
    {37, 43, 4, Content::rgba},
    {44, 50, 4, Content::bgra},
}};

Image read_plain(const Ktx2Container& file, const PlainFormat& format) {
  const InflatedLevel level = inflate_images(file, file.size.area() * format.texel_bytes);
  Image image{file.size, std::vector<Pixel>(file.size.area(), {0, 0, 0, 255})};
  for (std::size_t i = 0; i < image.pixels.size(); ++i) {
    std::copy_n(as_unsigned(level.bytes) + i * format.texel_bytes, format.texel_bytes,
                channels_of(image) + i * sizeof(Pixel));
  }
  return arranged(std::move(image), format.content);
}

std::string name_of_format(const Ktx2Container& file) {
  constexpr std::uint8_t uastc_hdr_model = 167;
  if (file.color_model == uastc_hdr_model) return "UASTC HDR";
  if (file.vulkan_format == 0) return fmt::format("colour model {}", file.color_model);
  struct Family {
    std::uint32_t first;
    std::uint32_t last;
    std::string_view name;
  };
  constexpr std::array<Family, 18> families = {{
      {1, 8, "packed colour"},
      {9, 57, "8-bit signed, integer or packed"},
      {58, 69, "10-bit colour"},
      {70, 97, "16-bit channels"},
      {98, 121, "32- or 64-bit channels"},
      {122, 123, "packed floats"},
      {124, 130, "depth or stencil"},
      {131, 134, "BC1"},
      {135, 136, "BC2"},
      {137, 138, "BC3"},
      {139, 140, "BC4"},
      {141, 142, "BC5"},
      {143, 144, "BC6H"},
      {145, 146, "BC7"},
      {147, 156, "ETC2 or EAC"},
      {157, 184, "ASTC"},
      {1000054000, 1000054007, "PVRTC"},
      {1000066000, 1000066013, "ASTC HDR"},
  }};
  for (const Family& family : families) {
    if (file.vulkan_format >= family.first && file.vulkan_format <= family.last) {
      return fmt::format("VkFormat {} ({})", file.vulkan_format, family.name);
    }
  }
  return fmt::format("VkFormat {}", file.vulkan_format);
}

Image read_first_image(const Ktx2Container& file) {
  if (file.vulkan_format == 0 && file.color_model == etc1s_model) return read_etc1s(file);
  if (file.vulkan_format == 0 && file.color_model == uastc_model) return read_uastc(file);
  for (const PlainFormat& format : plain_formats) {
    if (file.vulkan_format == format.unorm || file.vulkan_format == format.srgb) {
      return read_plain(file, format);
    }
  }
  fail("it holds {}, and only ETC1S, UASTC and 8-bit UNORM or sRGB formats are read",
       name_of_format(file));
}

}  // namespace

Image decode_ktx2(Bytes bytes, int longest_side) {
  return with_place("the KTX2 picture cannot be read",
                    [&] { return read_first_image(read_ktx2_container(bytes, longest_side)); });
}

}  // namespace spinney
