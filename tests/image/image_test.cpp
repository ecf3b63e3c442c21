#include <spng.h>
#include <turbojpeg.h>

#include "core/bytes.hpp"
#include "support/picture_files.hpp"

namespace spinney::test {
namespace {

using namespace std::string_literals;

/// A 2 × 1 picture, from another encoder than ours. Its palette is red, then a clear blue.
Image decode_foreign_png(std::uint8_t color_type, std::uint8_t depth, std::vector<std::uint8_t> row,
                         std::uint8_t interlace = 0) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> encoder(spng_ctx_new(SPNG_CTX_ENCODER),
                                                                    spng_ctx_free);
  spng_set_option(encoder.get(), SPNG_ENCODE_TO_BUFFER, 1);
  spng_ihdr header = {2, 1, depth, color_type, 0, 0, interlace};
  spng_set_ihdr(encoder.get(), &header);
  if (color_type == SPNG_COLOR_TYPE_INDEXED) {
    spng_plte palette = {2, {{255, 0, 0, 0}, {0, 0, 255, 0}}};
    spng_trns alphas = {0, 0, 0, 0, 2, {255, 0}};
    spng_set_plte(encoder.get(), &palette);
    spng_set_trns(encoder.get(), &alphas);
  }
  EXPECT_EQ(
      spng_encode_image(encoder.get(), row.data(), row.size(), SPNG_FMT_RAW, SPNG_ENCODE_FINALIZE),
      0);
  std::size_t size = 0;
  int status = 0;
  const std::unique_ptr<void, decltype(&std::free)> file(
      spng_get_png_buffer(encoder.get(), &size, &status), std::free);
  return decode_image({static_cast<const std::byte*>(file.get()), size});
}

/// A picture of one colour.
std::vector<std::byte> foreign_jpeg(Pixel color, int format, int subsampling, int flags) {
  const std::vector<Pixel> pixels(19 * 13, color);
  const std::unique_ptr<void, decltype(&tjDestroy)> encoder(tjInitCompress(), tjDestroy);
  std::vector<std::byte> file(20000);
  auto* output = reinterpret_cast<unsigned char*>(file.data());
  unsigned long size = file.size();
  EXPECT_EQ(tjCompress2(encoder.get(), &pixels[0].red, 19, 0, 13, format, &output, &size,
                        subsampling, 95, flags | TJFLAG_NOREALLOC),
            0);
  file.resize(size);
  return file;
}

TEST(ImageFiles, PngKeepsEveryByteAndWebpEveryVisibleOne) {
  Image image = Random(1).image({33, 17});
  EXPECT_EQ(decode_image(encode_image(image, ImageFormat::png)), image);
  for (Pixel& pixel : image.pixels) pixel.alpha |= 1;
  EXPECT_EQ(decode_image(encode_image(image, ImageFormat::webp)), image);
}

TEST(ImageFiles, JpegLaysThePictureOverWhiteInLinearLight) {
  const Image image{{8, 8}, std::vector<Pixel>(64, {0, 0, 0, 128})};
  EXPECT_TRUE(
      is_near(decode_image(encode_image(image, ImageFormat::jpeg)).at(4, 4), shown(Vec3(0.498f))));
}

TEST(ImageFiles, ReadEveryKindOfPng) {
  using Row = std::vector<Pixel>;
  EXPECT_EQ(decode_foreign_png(SPNG_COLOR_TYPE_GRAYSCALE, 1, {0x40}).pixels,
            (Row{{0, 0, 0, 255}, {255, 255, 255, 255}}));
  EXPECT_EQ(decode_foreign_png(SPNG_COLOR_TYPE_GRAYSCALE, 16, {10, 128, 200, 128}).pixels,
            (Row{{10, 10, 10, 255}, {200, 200, 200, 255}}));
  EXPECT_EQ(decode_foreign_png(SPNG_COLOR_TYPE_GRAYSCALE_ALPHA, 8, {9, 8, 7, 6}).pixels,
            (Row{{9, 9, 9, 8}, {7, 7, 7, 6}}));
  EXPECT_EQ(decode_foreign_png(SPNG_COLOR_TYPE_INDEXED, 4, {0x01}).pixels,
            (Row{{255, 0, 0, 255}, {0, 0, 255, 0}}));
  EXPECT_EQ(decode_foreign_png(SPNG_COLOR_TYPE_TRUECOLOR, 8, {1, 2, 3, 4, 5, 6}, 1).pixels,
            (Row{{1, 2, 3, 255}, {4, 5, 6, 255}}));
}

TEST(ImageFiles, ReadAPngWithThousandsOfTextChunks) {
  const Image image = Random(1).image({3, 3});
  std::string file(as_text(encode_image(image, ImageFormat::png)));
  for (int i = 0; i < 1500; ++i) file.insert(33, "\0\0\0\3tEXta\0b\xdc\x49\xa2\x3b"s);
  EXPECT_EQ(decode_image(as_bytes(file)), image);
}

TEST(ImageFiles, ReadEveryKindOfJpeg) {
  const Pixel orange = {200, 120, 40, 255};
  const auto first_pixel = [](const std::vector<std::byte>& file) {
    return decode_image(file).at(18, 12);
  };
  EXPECT_TRUE(is_near(first_pixel(foreign_jpeg(orange, TJPF_RGBX, TJSAMP_420, 0)), orange, 2));
  EXPECT_TRUE(is_near(first_pixel(foreign_jpeg(orange, TJPF_RGBX, TJSAMP_422, TJFLAG_PROGRESSIVE)),
                      orange, 2));
  EXPECT_TRUE(is_near(first_pixel(foreign_jpeg({90, 90, 90, 0}, TJPF_RGBX, TJSAMP_GRAY, 0)),
                      {90, 90, 90, 255}));
  EXPECT_TRUE(
      is_near(first_pixel(foreign_jpeg({250, 150, 50, 204}, TJPF_CMYK, TJSAMP_444, 0)), orange, 2));
}

TEST(ImageFiles, RefuseEveryTruncationThatLosesPixels) {
  const Image image = Random(2).image({16, 16});
  for (const ImageFormat format : {ImageFormat::png, ImageFormat::jpeg, ImageFormat::webp}) {
    const std::vector<std::byte> file = encode_image(image, format);
    const Image whole = decode_image(file);
    for (auto end = file.begin(); end != file.end(); ++end) {
      const std::vector<std::byte> part(file.begin(), end);
      const bool is_refused = fails_with([&] { static_cast<void>(decode_image(part)); }, "");
      ASSERT_TRUE(is_refused || decode_image(part) == whole)
          << part.size() << " of " << file.size();
    }
  }
}

TEST(ImageFiles, ReadAJpegThatLacksOnlyItsEndMarker) {
  const std::vector<std::byte> file = encode_image(Random(2).image({16, 16}), ImageFormat::jpeg);
  EXPECT_EQ(decode_image(Bytes(file).first(file.size() - 2)), decode_image(file));
}

TEST(ImageFiles, GoByContentWhenReadingAndByNameWhenWriting) {
  const ScratchFolder folder;
  const Image image = Random(3).image({5, 4});
  save_image(folder / "a.PNG", image);
  EXPECT_EQ(load_image(folder.write("lying.jpg", folder.read("a.PNG"))), image);
  EXPECT_ERROR(save_image(folder / "a.tiff", image), "a.tiff: the name must end in");
  EXPECT_ERROR(load_image(folder.write("text.png", "hello")), "text.png: this is not a PNG");
}

TEST(HdrFiles, ReadPackedAndPlainRadianceRowsEitherWayUp) {
  const ScratchFolder folder;
  const std::string packed_row = "\2\2\0\10\x88\x80\x88\x40\x84\0\4\1\2\3\x80\x88\x82"s;
  std::string plain_row;
  for (int i = 0; i < 8; ++i) plain_row += "\x80\0\0\x80"s;
  const std::string file =
      "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n+Y 2 +X 8\n" + packed_row + plain_row;
  const HdrImage image = load_hdr_image(folder.write("sky.hdr", file));
  EXPECT_EQ(image.at(7, 1), (Color{2, 1, 2}));
  EXPECT_EQ(image.at(0, 1), (Color{2, 1, 0}));
  EXPECT_EQ(image.at(3, 0), (Color{0.5f, 0, 0}));
  for (std::size_t size = 2; size < file.size(); ++size) {
    EXPECT_ERROR(load_hdr_image(folder.write("cut.hdr", file.substr(0, size))),
                 "cut.hdr: the HDR picture is truncated");
  }
}

TEST(HdrFiles, ReadOpenExr) {
  const ScratchFolder folder;
  const Exr sky{.size = {2, 1}, .channels = {{"R", {1, 0.25f}}, {"G", {2, 500}}, {"B", {3, 0}}}};
  folder.write("sky.exr", as_text(sky.file()));
  EXPECT_EQ(load_hdr_image(folder / "sky.exr").pixels,
            (std::vector<Color>{{1, 2, 3}, {0.25f, 500, 0}}));
  EXPECT_ERROR(load_hdr_image(folder.write("cut.exr", folder.read("sky.exr").substr(0, 100))),
               "cut.exr: the EXR picture cannot be read");
}

TEST(HdrFiles, AreClampedAndEncodedAsSrgbForAnOrdinaryPicture) {
  const std::string file = "#?RADIANCE\n\n-Y 1 +X 1\n\x80\x20\0\x82"s;
  EXPECT_EQ(decode_hdr_image(as_bytes(file)).pixels, (std::vector<Color>{{2, 0.5f, 0}}));
  EXPECT_EQ(decode_image(as_bytes(file)).pixels, (std::vector<Pixel>{{255, 188, 0, 255}}));
}

TEST(HdrFiles, GiveAnOrdinaryPictureTheAlphaOfOpenExrStraight) {
  const ScratchFolder folder;
  const auto load = [&](const std::vector<float>& values) {
    const std::string names = values.size() == 1 ? "A" : "RGBA";
    Exr exr{.size = {1, 1}};
    for (std::size_t i = 0; i < values.size(); ++i) exr.channels[{names[i]}] = {values[i]};
    return load_image(folder.write("a.exr", as_text(exr.file()))).at(0, 0);
  };
  EXPECT_EQ(load({0.25f, 0.125f, 0, 0.25f}), (Pixel{255, 188, 0, 64}));
  EXPECT_EQ(load({9, -1, std::nanf("")}), (Pixel{255, 0, 0, 255}));
  EXPECT_EQ(load({0.5f}), (Pixel{188, 188, 188, 255}));
}

}  // namespace
}  // namespace spinney::test
