#include "image/codecs.hpp"
#include "support/picture_files.hpp"

namespace spinney::test {
namespace {

using TiffBytes = std::vector<std::uint8_t>;
using TiffWords = std::vector<std::uint16_t>;
using TiffPixels = std::vector<Pixel>;

template <class Value>
TiffPixels tiff_pixels(Tiff tiff, const std::vector<Value>& samples) {
  tiff.samples = bytes_of(samples);
  return decode_image(tiff.file()).pixels;
}

Tiff grey_tiff(int bits, int sample_format = SAMPLEFORMAT_UINT) {
  return {.photometric = PHOTOMETRIC_MINISBLACK,
          .sample_count = 1,
          .bits = bits,
          .sample_format = sample_format};
}

Tiff rgba_tiff(const Image& image) {
  return {.size = image.size,
          .sample_count = 4,
          .extra_samples = {EXTRASAMPLE_UNASSALPHA},
          .samples = bytes_of(image.pixels)};
}

/// Changes a tag of one number in a little-endian file.
File with_tiff_tag(File file, std::uint16_t tag, std::uint32_t value) {
  std::size_t entry = read_unaligned<std::uint32_t>(&file[4]) + 2;
  while (read_unaligned<std::uint16_t>(&file.at(entry)) != tag) entry += 12;
  file[entry + 2] = std::byte{TIFF_LONG};
  std::memcpy(&file[entry + 8], &value, sizeof value);
  return file;
}

TEST(Tiff, KeepsEveryByteInEveryLayout) {
  Image image = Random(1).image({37, 21});
  image.pixels[0] = {10, 20, 30, 0};
  Tiff tiff = rgba_tiff(image);
  for (const char* mode : {"wl", "wb", "wl8", "wb8"}) {
    for (int layout = 0; layout < 4; ++layout) {
      tiff.mode = mode;
      tiff.is_planar = layout % 2 == 1;
      tiff.tile_side = layout / 2 * 16;
      EXPECT_EQ(decode_image(tiff.file()), image) << mode << ", layout " << layout;
    }
  }
}

TEST(Tiff, KeepsEveryByteUnderEveryLosslessCompression) {
  Image image = Random(2).image({37, 21});
  for (Pixel& pixel : image.pixels) pixel.alpha |= 1;  // WebP's encoder drops hidden colour.
  Tiff tiff = rgba_tiff(image);
  for (const int compression :
       {COMPRESSION_PACKBITS, COMPRESSION_ADOBE_DEFLATE, COMPRESSION_LZMA, COMPRESSION_ZSTD,
        COMPRESSION_WEBP, COMPRESSION_LERC, COMPRESSION_LZW}) {
    tiff.compression = compression;
    EXPECT_EQ(decode_image(tiff.file()), image) << compression;
  }
  tiff.predictor = PREDICTOR_HORIZONTAL;
  EXPECT_EQ(decode_image(tiff.file()), image);
}

TEST(Tiff, ReadsJpegAsRgbAndAsSubsampledYCbCr) {
  TiffBytes orange;
  for (int i = 0; i < 19 * 21; ++i) orange.insert(orange.end(), {200, 120, 40});
  for (const int photometric : {PHOTOMETRIC_RGB, PHOTOMETRIC_YCBCR}) {
    const Tiff tiff{.size = {19, 21}, .photometric = photometric, .compression = COMPRESSION_JPEG};
    EXPECT_TRUE(is_near(tiff_pixels(tiff, orange).back(), {200, 120, 40, 255}, 2));
  }
}

TEST(Tiff, ReadsGreyOfAnyDepthAndFaxes) {
  const auto greys = [](std::uint8_t left, std::uint8_t right) {
    return TiffPixels{{left, left, left, 255}, {right, right, right, 255}};
  };
  EXPECT_EQ(tiff_pixels(grey_tiff(4), TiffBytes{0x3c}), greys(0x33, 0xcc));
  EXPECT_EQ(tiff_pixels(grey_tiff(12), TiffBytes{0x33, 0x3c, 0xcc}), greys(0x33, 0xcc));
  EXPECT_EQ(tiff_pixels(grey_tiff(32), std::vector{0x33333333u, ~0u}), greys(0x33, 255));
  EXPECT_EQ(tiff_pixels(grey_tiff(16, SAMPLEFORMAT_INT), TiffWords{0x8001, 0x7fff}), greys(0, 255));
  Tiff fax = grey_tiff(1);
  fax.photometric = PHOTOMETRIC_MINISWHITE;
  for (const int compression :
       {COMPRESSION_CCITTRLE, COMPRESSION_CCITTFAX3, COMPRESSION_CCITTFAX4}) {
    fax.compression = compression;
    EXPECT_EQ(tiff_pixels(fax, TiffBytes{0x40}), greys(255, 0)) << compression;
  }
}

TEST(Tiff, RoundsSixteenBitsForAPictureAndKeepsThemForHeights) {
  for (const char* mode : {"wl", "wb"}) {
    const Tiff tiff{.size = {1, 1},
                    .mode = mode,
                    .bits = 16,
                    .samples = bytes_of(TiffWords{1000, 0x8080, 0xffff})};
    EXPECT_EQ(decode_image(tiff.file()).at(0, 0), (Pixel{4, 128, 255, 255}));
    EXPECT_FLOAT_EQ(decode_grey_picture(tiff.file()).at(0, 0), 1000.0f / 65535);
  }
}

TEST(Tiff, ReadsPalettesOfSixteenAndOfEightBits) {
  Tiff tiff = grey_tiff(1);
  tiff.photometric = PHOTOMETRIC_PALETTE;
  for (const int scale : {1, 256, 257}) {
    tiff.palette = {10, 255, 20, 200, 30, 0};
    for (std::uint16_t& value : tiff.palette) value = static_cast<std::uint16_t>(value * scale);
    EXPECT_EQ(tiff_pixels(tiff, TiffBytes{0x80}),
              (TiffPixels{{255, 200, 0, 255}, {10, 20, 30, 255}}));
  }
}

TEST(Tiff, ConvertsCmykYCbCrAndLab) {
  Tiff tiff{.size = {1, 1}, .photometric = PHOTOMETRIC_SEPARATED, .sample_count = 4};
  EXPECT_EQ(tiff_pixels(tiff, TiffBytes{255, 0, 155, 51})[0], (Pixel{0, 204, 80, 255}));
  tiff = {.size = {1, 1}, .photometric = PHOTOMETRIC_YCBCR};
  EXPECT_TRUE(is_near(tiff_pixels(tiff, TiffBytes{76, 85, 255})[0], {254, 0, 0, 255}));
  tiff.photometric = PHOTOMETRIC_CIELAB;
  EXPECT_EQ(tiff_pixels(tiff, TiffBytes{0, 0, 0})[0], (Pixel{0, 0, 0, 255}));
}

TEST(Tiff, DividesByAssociatedAlphaAndKeepsColourUnderNone) {
  const Tiff tiff{.sample_count = 4, .extra_samples = {EXTRASAMPLE_ASSOCALPHA}};
  EXPECT_EQ(tiff_pixels(tiff, TiffBytes{51, 20, 0, 51, 7, 8, 9, 0}),
            (TiffPixels{{255, 100, 0, 51}, {7, 8, 9, 0}}));
}

TEST(Tiff, PrefersADeclaredAlphaAndTakesAnUndeclaredOneUnlessItIsAllZero) {
  Tiff tiff = grey_tiff(8);
  tiff.sample_count = 2;
  tiff.extra_samples = {EXTRASAMPLE_UNSPECIFIED};
  EXPECT_EQ(tiff_pixels(tiff, TiffBytes{1, 0, 2, 9}), (TiffPixels{{1, 1, 1, 0}, {2, 2, 2, 9}}));
  EXPECT_EQ(tiff_pixels(tiff, TiffBytes{1, 0, 2, 0})[0].alpha, 255);
  tiff.sample_count = 3;
  tiff.extra_samples.push_back(EXTRASAMPLE_UNASSALPHA);
  EXPECT_EQ(tiff_pixels(tiff, TiffBytes{1, 2, 3, 4, 5, 6})[1], (Pixel{4, 4, 4, 6}));
}

TEST(Tiff, KeepsTheRangeOfFloatsOfEveryWidth) {
  const auto check = [](int bits, const File& samples) {
    Tiff tiff{
        .size = {1, 1}, .bits = bits, .sample_format = SAMPLEFORMAT_IEEEFP, .samples = samples};
    tiff.mode = "wb";
    EXPECT_EQ(decode_hdr_image(tiff.file()).at(0, 0), (Color{1024, 0.5f, -2})) << bits;
    tiff.mode = "wl";
    tiff.compression = COMPRESSION_ADOBE_DEFLATE;
    tiff.predictor = PREDICTOR_FLOATINGPOINT;
    EXPECT_EQ(decode_image(tiff.file()).at(0, 0), (Pixel{255, 188, 0, 255})) << bits;
  };
  check(16, bytes_of(TiffWords{0x6400, 0x3800, 0xc000}));
  check(24, bytes_of(TiffBytes{0, 0, 0x49, 0, 0, 0x3e, 0, 0, 0xc0}));
  check(32, bytes_of(std::vector<float>{1024, 0.5f, -2}));
  check(64, bytes_of(std::vector<double>{1024, 0.5, -2}));
}

TEST(Tiff, ReadsLogLuvAsLinearLight) {
  const Tiff tiff{.size = {1, 1},
                  .photometric = PHOTOMETRIC_LOGLUV,
                  .bits = 32,
                  .sample_format = SAMPLEFORMAT_IEEEFP,
                  .compression = COMPRESSION_SGILOG,
                  .samples = bytes_of(std::vector<float>{50, 50, 50})};
  const Color white = decode_hdr_image(tiff.file()).at(0, 0);
  EXPECT_TRUE(is_near(DVec3(white.red, white.green, white.blue), DVec3(50), 1.5));
}

TEST(Tiff, TurnsThePictureUprightFromEveryOrientation) {
  constexpr std::array<std::string_view, 8> shown_rows = {"abcdef", "cbafed", "fedcba", "defabc",
                                                          "adbecf", "daebfc", "fcebda", "cfbead"};
  for (const int photometric : {PHOTOMETRIC_RGB, PHOTOMETRIC_YCBCR}) {
    TiffBytes samples;
    for (std::uint8_t level = 'a'; level <= 'f'; ++level) {
      samples.insert(samples.end(), {level, 128, 128});
    }
    Tiff tiff{.size = {3, 2}, .photometric = photometric, .samples = bytes_of(samples)};
    for (const std::string_view expected : shown_rows) {
      const Image image = decode_image(tiff.file());
      std::string letters;
      for (const Pixel pixel : image.pixels) letters += static_cast<char>(pixel.red);
      EXPECT_EQ(letters, expected);
      EXPECT_EQ(image.size.width, tiff.orientation++ <= 4 ? 3 : 2);
    }
  }
}

TEST(Tiff, NamesTheCauseOfARefusal) {
  Tiff tiff = rgba_tiff(Random(3).image({4, 4}));
  const auto decode_with = [&](std::uint16_t tag, std::uint32_t value) {
    return decode_image(with_tiff_tag(tiff.file(), tag, value));
  };
  EXPECT_ERROR(decode_with(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_CFA), "interpretation 32803");
  EXPECT_ERROR(decode_with(TIFFTAG_COMPRESSION, 999),
               "the TIFF picture cannot be read: Compression scheme 999");
  EXPECT_KIND(decode_with(TIFFTAG_IMAGEWIDTH, 100000), limit);
  EXPECT_KIND(decode_with(TIFFTAG_STRIPOFFSETS, 100000), bad_file);
  tiff.tile_side = 16;
  const File wide = with_tiff_tag(tiff.file(), TIFFTAG_TILEWIDTH, 16384);
  EXPECT_KIND(decode_image(with_tiff_tag(wide, TIFFTAG_TILELENGTH, 16384)), limit);
}

}  // namespace
}  // namespace spinney::test
