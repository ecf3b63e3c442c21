#include <libdeflate.h>

#include "support/picture_files.hpp"

namespace spinney::test {
namespace {

using DdsRow = std::vector<Pixel>;

File dds_block(std::uint64_t low) { return bytes_of(std::vector{low}); }
File dds_block(std::uint64_t low, std::uint64_t high) { return bytes_of(std::vector{low, high}); }

DdsRow first_texels(const Dds& dds, int count) {
  const Image image = decode_image(dds.file());
  return {image.pixels.begin(), image.pixels.begin() + count};
}

Pixel lone_texel(Dds dds, std::uint64_t bits) {
  dds.size = {1, 1};
  dds.data = dds_block(bits);
  return first_texels(dds, 1)[0];
}

/// Of BC1, with indices 0 to 3 in the first row.
constexpr std::uint64_t red_to_blue = 0xe4'001f'f800;
constexpr std::uint64_t blue_to_red = 0xe4'f800'001f;

/// Of BC4, with indices 0 to 7 in the first two rows.
constexpr std::uint64_t channel_ramp(std::uint64_t start, std::uint64_t end) {
  return 076543210ull << 16 | end << 8 | start;
}

TEST(Dds, ReadsBothPalettesOfBc1) {
  EXPECT_EQ(first_texels({.four_cc = "DXT1", .data = dds_block(red_to_blue)}, 4),
            (DdsRow{{255, 0, 0, 255}, {0, 0, 255, 255}, {170, 0, 85, 255}, {85, 0, 170, 255}}));
  EXPECT_EQ(first_texels({.dxgi_format = 72, .data = dds_block(blue_to_red)}, 4),
            (DdsRow{{0, 0, 255, 255}, {255, 0, 0, 255}, {128, 0, 128, 255}, {0, 0, 0, 0}}));
}

TEST(Dds, GivesBc2AndBc3TheirAlphaAndAlwaysFourColours) {
  EXPECT_EQ(first_texels({.four_cc = "DXT3", .data = dds_block(0x3f10, blue_to_red)}, 4),
            (DdsRow{{0, 0, 255, 0}, {255, 0, 0, 17}, {85, 0, 170, 255}, {170, 0, 85, 51}}));
  EXPECT_EQ(
      first_texels({.four_cc = "DXT5", .data = dds_block(channel_ramp(70, 0), blue_to_red)}, 4),
      (DdsRow{{0, 0, 255, 70}, {255, 0, 0, 0}, {85, 0, 170, 60}, {170, 0, 85, 50}}));
}

TEST(Dds, FollowsWhatTheHeaderSaysOfAlpha) {
  EXPECT_EQ(first_texels({.four_cc = "DXT2", .data = dds_block(0xa00, red_to_blue)}, 3)[2],
            (Pixel{255, 0, 128, 170}));
  EXPECT_EQ(lone_texel({.dxgi_format = 28, .alpha_mode = 2}, 0x33001433), (Pixel{255, 100, 0, 51}));
  EXPECT_EQ(lone_texel({.dxgi_format = 28, .alpha_mode = 3}, 0x33001433), (Pixel{51, 20, 0, 255}));
}

TEST(Dds, ReadsBothPalettesOfBc4AsGreySignedOrNot) {
  const auto levels = [](const char* code, std::uint64_t block) {
    std::vector<int> greys;
    for (const Pixel texel : first_texels({.four_cc = code, .data = dds_block(block)}, 8)) {
      EXPECT_EQ(texel, (Pixel{texel.red, texel.red, texel.red, 255}));
      greys.push_back(texel.red);
    }
    return greys;
  };
  EXPECT_EQ(levels("ATI1", channel_ramp(80, 10)), (std::vector{80, 10, 70, 60, 50, 40, 30, 20}));
  EXPECT_EQ(levels("BC4U", channel_ramp(10, 60)), (std::vector{10, 60, 20, 30, 40, 50, 0, 255}));
  EXPECT_EQ(levels("BC4S", channel_ramp(0x80, 0x7f)),
            (std::vector{0, 255, 51, 102, 153, 204, 0, 255}));
}

TEST(Dds, RebuildsTheZOfTwoChannelNormals) {
  // (0.6, 0, 0.8)
  const DdsRow normal = {{204, 128, 229, 255}};
  EXPECT_EQ(first_texels({.four_cc = "ATI2", .data = dds_block(204, 128)}, 1), normal);
  EXPECT_EQ(first_texels({.dxgi_format = 84, .data = dds_block(76, 0)}, 1), normal);
  EXPECT_EQ(lone_texel({.flags = 0x80000, .depth = 16, .masks = {0xff, 0xff00}}, 76), normal[0]);
  const Dds dxt5{.four_cc = "DXT5", .flags = 0x80000000, .data = dds_block(204, 32 << 5)};
  EXPECT_EQ(first_texels(dxt5, 1)[0], (Pixel{204, 130, 229, 255}));
}

TEST(Dds, ReadsBc7WithParityBitsAndItsReservedModeAsClear) {
  BitWriter block;
  block.put(1 << 6, 7);
  for (const unsigned value : {0u, 127u, 10u, 10u, 127u, 0u, 127u, 63u}) block.put(value, 7);
  block.put(0, 1).put(1, 1).put(0, 3).put(15, 4).put(8, 4).put(0, 52);
  EXPECT_EQ(first_texels({.dxgi_format = 98, .data = block.bytes()}, 3),
            (DdsRow{{0, 20, 254, 254}, {255, 21, 1, 127}, {135, 21, 120, 187}}));
  EXPECT_EQ(first_texels({.dxgi_format = 98, .data = dds_block(0xff00, 1)}, 1)[0], Pixel{});
}

TEST(Dds, KeepsTheRangeOfBc6hSignedOrNot) {
  const auto first_color = [](std::uint32_t format, unsigned red, unsigned green) {
    BitWriter block;
    block.put(3, 5).put(red, 10).put(green, 10).put(0, 40).put(0, 63);
    return decode_hdr_image(Dds{.dxgi_format = format, .data = block.bytes()}.file()).at(3, 3);
  };
  EXPECT_EQ(first_color(95, 1023, 495), (Color{65504, 1, 0}));
  EXPECT_EQ(first_color(96, 511, 513), (Color{65504, -65504, 0}));
}

// The checksums are of what Mesa 22.3 decodes from the same blocks.
TEST(Dds, DecodesEveryModeAndPartitionOfBc6hAndBc7Exactly) {
  const auto checksum = [](const auto& image) {
    const File bytes = bytes_of(image.pixels);
    return libdeflate_crc32(0, bytes.data(), bytes.size());
  };
  Random random(1);
  Dds dds{.size = {512, 256}, .dxgi_format = 95, .data = random_bytes(random, 512 * 256)};
  EXPECT_EQ(checksum(decode_hdr_image(dds.file())), 0x5022ed2du);

  dds.dxgi_format = 96;
  HdrImage light = decode_hdr_image(dds.file());
  // Adding zero takes the sign off a negative zero.
  for (Color& color : light.pixels) color = {color.red + 0, color.green + 0, color.blue + 0};
  EXPECT_EQ(checksum(light), 0xfd6a3539u);

  dds.dxgi_format = 98;
  for (std::size_t block = 0; block < dds.data.size() / 16; ++block) {
    std::byte& mode = dds.data[16 * block];
    mode = (mode << 1 | std::byte{1}) << block % 8;
  }
  EXPECT_EQ(checksum(decode_image(dds.file())), 0x3ea6e981u);
}

TEST(Dds, FindsChannelsByTheirMasks) {
  const std::array<std::uint32_t, 4> bgra = {0xff0000, 0xff00, 0xff, 0xff000000};
  EXPECT_EQ(lone_texel({.flags = 0x41, .depth = 32, .masks = bgra}, 0x04030201),
            (Pixel{3, 2, 1, 4}));
  EXPECT_EQ(lone_texel({.flags = 0x40, .depth = 32, .masks = bgra}, 0x030201),
            (Pixel{3, 2, 1, 255}));
  EXPECT_EQ(lone_texel({.flags = 0x20001, .depth = 16, .masks = {0xff, 0, 0, 0xff00}}, 0x0907),
            (Pixel{7, 7, 7, 9}));
  EXPECT_EQ(lone_texel({.flags = 0x20001, .depth = 32, .masks = {0xff0000}}, 0x0907),
            (Pixel{7, 7, 7, 9}));
  EXPECT_EQ(lone_texel({.flags = 2, .depth = 8, .masks = {0, 0, 0, 0xff}}, 9), (Pixel{0, 0, 0, 9}));
  EXPECT_EQ(lone_texel({.dxgi_format = 85}, 0xf810), (Pixel{255, 0, 132, 255}));
  EXPECT_EQ(lone_texel({.dxgi_format = 24}, 0x400003ff), (Pixel{255, 0, 0, 85}));
  EXPECT_EQ(lone_texel({.dxgi_format = 11}, 0x4444'3333'2222'1111), (Pixel{17, 34, 51, 68}));
}

TEST(Dds, KeepsTheRangeOfEachKindOfFloat) {
  const auto color_of = [](std::uint32_t format, const File& data) {
    return decode_hdr_image(Dds{.size = {1, 1}, .dxgi_format = format, .data = data}.file())
        .at(0, 0);
  };
  const Color light = {4, 0.5f, 1};
  EXPECT_EQ(color_of(6, bytes_of(std::vector{light})), light);
  EXPECT_EQ(color_of(10, dds_block(0x3c00'3c00'3800'4400)), light);
  EXPECT_EQ(color_of(26, dds_block(0x1e0u << 22 | 0x380u << 11 | 0x440u)), light);
  EXPECT_EQ(color_of(67, dds_block(18u << 27 | 64u << 18 | 32u << 9 | 256u)), light);
  EXPECT_EQ(color_of(54, dds_block(1)), (Color{0x1p-24f, 0x1p-24f, 0x1p-24f}));
  EXPECT_EQ(lone_texel({.four_cc = {113, 0, 0, 0}}, 0x3400'0000'3800'4400),
            (Pixel{255, 188, 0, 64}));
}

TEST(Dds, CropsBlocksAndReadsOnlyTheFirstSurface) {
  Random random(1);
  Dds dds{.size = {8, 8}, .four_cc = "DXT5", .data = random_bytes(random, 64)};
  const Image whole = decode_image(dds.file());
  dds.size = {5, 7};
  dds.data.resize(1000);
  const Image cropped = decode_image(dds.file());
  ASSERT_EQ(cropped.size, dds.size);
  for (int i = 0; i < 5 * 7; ++i) EXPECT_EQ(cropped.at(i % 5, i / 5), whole.at(i % 5, i / 5));
}

TEST(Dds, SkipsThePaddingOfRowsOnlyIfItIsThere) {
  Dds dds{.size = {1, 2}, .dxgi_format = 61, .pitch = 4, .data = dds_block(0x05'0403'0201)};
  EXPECT_EQ(first_texels(dds, 2)[1].red, 5);
  dds.data.resize(2);
  EXPECT_EQ(first_texels(dds, 2)[1].red, 2);
}

TEST(Dds, NamesWhatItDoesNotRead) {
  EXPECT_ERROR(lone_texel({.four_cc = "ETC1"}, 0), "holds the format ETC1");
  EXPECT_ERROR(lone_texel({.four_cc = {117, 0, 0, 0}}, 0), "holds Direct3D format 117");
  EXPECT_ERROR(lone_texel({.dxgi_format = 103}, 0), "holds DXGI format 103 (video)");
  EXPECT_ERROR(lone_texel({.flags = 0x20, .depth = 8}, 0), "has a palette");
  EXPECT_ERROR(lone_texel({.flags = 0x40, .depth = 12}, 0), "has 12 bits a pixel");
  EXPECT_ERROR(first_texels({.size = {16384, 16384}, .four_cc = "DXT1"}, 1), "is truncated");
  EXPECT_KIND(first_texels({.size = {100000, 1}, .four_cc = "DXT1"}, 1), limit);
}

}  // namespace
}  // namespace spinney::test
