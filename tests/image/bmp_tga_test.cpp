#include "image/byte_writer.hpp"
#include "image/damage.hpp"
#include "support/picture_files.hpp"

namespace spinney::test {
namespace {

using namespace std::string_literals;
using FileBytes = std::vector<std::byte>;
using PixelRow = std::vector<Pixel>;

struct Bmp {
  std::size_t header_length = 40;
  Size size{1, 2};
  std::size_t depth = 24;
  std::size_t compression = 0;
  std::vector<std::size_t> masks{};
  std::string palette{};
  std::string rows = "\1\2\3\0\4\5\6\0"s;

  [[nodiscard]] FileBytes file() const {
    FileBytes header;
    const int side_bytes = header_length == 12 ? 2 : 4;
    append_little_endian(header, header_length);
    append_little_endian(header, static_cast<std::size_t>(size.width), side_bytes);
    append_little_endian(header, static_cast<std::size_t>(size.height), side_bytes);
    append_little_endian(header, 1, 2);
    append_little_endian(header, depth, 2);
    append_little_endian(header, compression);
    header.resize(40);
    for (const std::size_t mask : masks) append_little_endian(header, mask);
    if (header_length != 40) header.resize(header_length);
    append(header, as_bytes(palette));

    FileBytes whole = {std::byte{'B'}, std::byte{'M'}};
    append_little_endian(whole, 14 + header.size() + rows.size(), 8);
    append_little_endian(whole, 14 + header.size());
    append(whole, header);
    append(whole, as_bytes(rows));
    return whole;
  }
  [[nodiscard]] PixelRow pixels() const { return decode_image(file()).pixels; }
};

struct Tga {
  std::size_t type = 2;
  Size size{1, 2};
  std::size_t depth = 24;
  std::size_t descriptor = 0;
  std::string palette{};
  std::string data = "\1\2\3\4\5\6";

  [[nodiscard]] FileBytes file() const {
    const std::string id = "name";
    FileBytes whole;
    append_little_endian(whole, id.size(), 1);
    append_little_endian(whole, palette.empty() ? 0 : 1, 1);
    append_little_endian(whole, type, 3);
    append_little_endian(whole, palette.size() / 3, 2);
    append_little_endian(whole, palette.empty() ? 0 : 24, 5);
    append_little_endian(whole, static_cast<std::size_t>(size.width), 2);
    append_little_endian(whole, static_cast<std::size_t>(size.height), 2);
    append_little_endian(whole, depth, 1);
    append_little_endian(whole, descriptor, 1);
    append(whole, as_bytes(id + palette + data));
    return whole;
  }
  [[nodiscard]] PixelRow pixels() const { return decode_image(file()).pixels; }
};

constexpr Pixel first = {3, 2, 1, 255};
constexpr Pixel second = {6, 5, 4, 255};

Bmp indexed_bmp() {
  return {.depth = 8, .palette = "\1\2\3\0\4\5\6\0"s, .rows = "\1\0\0\0\0\0\0\0"s};
}

Tga indexed_tga_with_runs() {
  return {
      .type = 9, .size = {4, 1}, .depth = 8, .palette = "\1\2\3\4\5\6", .data = "\x81\1\1\0\1"s};
}

TEST(Bmp, ReadsRowsEitherWayUpAfterEveryKindOfHeader) {
  for (const std::size_t length : {12u, 40u, 52u, 56u, 108u, 124u}) {
    EXPECT_EQ(Bmp{.header_length = length}.pixels(), (PixelRow{second, first})) << length;
  }
  EXPECT_EQ((Bmp{.size = {1, -2}}.pixels()), (PixelRow{first, second}));
  EXPECT_EQ(Bmp{.palette = "a gap"}.pixels(), (PixelRow{second, first}));
}

TEST(Bmp, ReadsPalettesAndGivesBlackPastTheirEnd) {
  EXPECT_EQ(indexed_bmp().pixels(), (PixelRow{first, second}));
  const Bmp os2{.header_length = 12,
                .size = {3, 1},
                .depth = 4,
                .palette = "\1\2\3\4\5\6",
                .rows = "\x10\xf0\0\0"s};
  EXPECT_EQ(os2.pixels(), (PixelRow{second, first, {0, 0, 0, 255}}));
}

TEST(Bmp, FindsChannelsByTheirMasks) {
  Bmp bmp{.size = {1, 1},
          .depth = 16,
          .compression = 3,
          .masks = {0xf800, 0x7e0, 0x1f},
          .rows = "\xe0\7\0\0"s};
  EXPECT_EQ(bmp.pixels(), (PixelRow{{0, 255, 0, 255}}));
  bmp.header_length = 56;
  bmp.depth = 32;
  bmp.masks = {0xff000000, 0xff0000, 0xff00, 0xff};
  bmp.rows = "\1\2\3\4";
  EXPECT_EQ(bmp.pixels(), (PixelRow{{4, 3, 2, 1}}));
}

/// The palette index of each pixel, from the top, as a hexadecimal digit.
std::string indices_of_runs(Size size, int depth, const std::string& runs) {
  std::string digits;
  for (const Pixel pixel : decode_image(run_length_bmp(size, depth, runs)).pixels) {
    EXPECT_EQ(pixel, (Pixel{pixel.red, 100, 200, 255}));
    digits += "0123456789abcdef"[pixel.red];
  }
  return digits;
}

TEST(Bmp, ReadsRunsAndPaddedLiteralsOfEightAndFourBits) {
  EXPECT_EQ(indices_of_runs({5, 2}, 8, "\2\7\0\3\1\2\3\0\0\0\5\4\0\1"s), "4444477123");
  EXPECT_EQ(indices_of_runs({9, 1}, 4, "\3\x12\0\5\x34\x56\x70\0\1\xf0\0\1"s), "12134567f");
  EXPECT_EQ(indices_of_runs({1, -2}, 8, "\1\1\0\0\1\2\0\1"s), "12");
}

TEST(Bmp, GivesTheFirstColourToWhatDeltasAndEarlyEndsSkip) {
  EXPECT_EQ(indices_of_runs({3, 4}, 8, "\1\1\0\0\1\2\0\2\1\1\1\3\0\1"s), "000003200100");
  EXPECT_EQ(indices_of_runs({2, 1}, 4, "\1\x50\0\2\xff\xff"s), "50");
}

TEST(Bmp, DropsWhatARunPutsPastTheEndOfARow) {
  EXPECT_EQ(indices_of_runs({2, 2}, 8, "\4\1\0\0\0\3\2\3\4\0\0\1"s), "2311");
}

TEST(Bmp, RefusesEveryTruncationOfRunsAndSurvivesRandomDamage) {
  for (const int depth : {4, 8}) {
    const FileBytes file = run_length_bmp({7, 3}, depth, "\2\7\0\4\1\2\3\0\0\2\0\1\1\4\0\1"s);
    EXPECT_TRUE(refuses_every_truncation(file));
    EXPECT_TRUE(survives_damage(file));
  }
}

TEST(Bmp, NamesWhatItDoesNotRead) {
  EXPECT_ERROR(Bmp{.compression = 1}.pixels(), "it is RLE8, but has 24 bits a pixel");
  EXPECT_ERROR(Bmp{.compression = 4}.pixels(), "has compression 4");
  EXPECT_ERROR(Bmp{.depth = 64}.pixels(), "has 64 bits a pixel");
  EXPECT_ERROR(Bmp{.depth = 8}.pixels(), "it lacks its palette");
  EXPECT_ERROR((Bmp{.size = {16384, 16384}}.pixels()), "the BMP picture is truncated");
}

TEST(Tga, BeginsAtAnyCorner) {
  EXPECT_EQ(Tga{}.pixels(), (PixelRow{second, first}));
  EXPECT_EQ(Tga{.descriptor = 0x20}.pixels(), (PixelRow{first, second}));
  EXPECT_EQ((Tga{.size = {2, 1}, .descriptor = 0x10}.pixels()), (PixelRow{second, first}));
}

TEST(Tga, ReadsPalettesRunsAndGrey) {
  EXPECT_EQ(indexed_tga_with_runs().pixels(), (PixelRow{second, second, first, second}));
  EXPECT_EQ((Tga{.type = 3, .size = {1, 1}, .depth = 8}.pixels()), (PixelRow{{1, 1, 1, 255}}));
}

TEST(Tga, IsOpaqueOnlyIfItsAlphaIsUndeclaredAndAllZero) {
  const auto alpha = [](std::size_t alpha_depth, const std::string& pixel) {
    return Tga{.size = {1, 1}, .depth = 32, .descriptor = alpha_depth, .data = pixel}
        .pixels()[0]
        .alpha;
  };
  EXPECT_EQ(alpha(0, "\1\2\3\0"s), 255);
  EXPECT_EQ(alpha(8, "\1\2\3\0"s), 0);
  EXPECT_EQ(alpha(0, "\1\2\3\4"), 4);
}

TEST(Tga, NamesARunOrAnIndexThatGoesTooFar) {
  Tga tga = indexed_tga_with_runs();
  tga.data = "\x84\1";
  EXPECT_ERROR(tga.pixels(), "a run goes past the last pixel");
  tga.data = "\x83\2";
  EXPECT_ERROR(tga.pixels(), "index 2 is past the last of 2 colours");
}

TEST(Tga, IsNotSeenInOtherData) {
  for (const Tga& tga :
       {Tga{.type = 4}, Tga{.size = {0, 1}}, Tga{.depth = 8}, Tga{.descriptor = 0x40}}) {
    EXPECT_ERROR(tga.pixels(), "this is not a PNG");
  }
}

TEST(BmpAndTga, RefuseEveryTruncationAndSurviveRandomDamage) {
  for (const FileBytes& file :
       {Bmp{}.file(), indexed_bmp().file(), Tga{}.file(), indexed_tga_with_runs().file()}) {
    EXPECT_TRUE(refuses_every_truncation(file));
    EXPECT_TRUE(survives_damage(file));
  }
}

}  // namespace
}  // namespace spinney::test
