#include <avif/avif.h>

#include "image/damage.hpp"

namespace spinney::test {
namespace {

/// Lossless, since it keeps RGB and does not quantise.
std::vector<std::byte> encode_avif(Image image, std::uint32_t depth) {
  const std::unique_ptr<avifImage, decltype(&avifImageDestroy)> planes(
      avifImageCreate(static_cast<std::uint32_t>(image.size.width),
                      static_cast<std::uint32_t>(image.size.height), depth,
                      AVIF_PIXEL_FORMAT_YUV444),
      avifImageDestroy);
  planes->matrixCoefficients = AVIF_MATRIX_COEFFICIENTS_IDENTITY;
  avifRGBImage input;
  avifRGBImageSetDefaults(&input, planes.get());
  input.depth = 8;
  input.pixels = &image.pixels[0].red;
  input.rowBytes = 4 * input.width;
  EXPECT_EQ(avifImageRGBToYUV(planes.get(), &input), AVIF_RESULT_OK);

  const std::unique_ptr<avifEncoder, decltype(&avifEncoderDestroy)> encoder(avifEncoderCreate(),
                                                                            avifEncoderDestroy);
  encoder->speed = AVIF_SPEED_FASTEST;
  encoder->maxQuantizer = encoder->maxQuantizerAlpha = AVIF_QUANTIZER_LOSSLESS;
  avifRWData output{};
  EXPECT_EQ(avifEncoderWrite(encoder.get(), planes.get(), &output), AVIF_RESULT_OK);
  const Bytes bytes = std::as_bytes(std::span(output.data, output.size));
  std::vector<std::byte> file(bytes.begin(), bytes.end());
  avifRWDataFree(&output);
  return file;
}

TEST(Avif, GivesEightBitsWithStraightAlphaFromAnyDepth) {
  const Image image = Random(1).image({9, 5});
  EXPECT_EQ(decode_image(encode_avif(image, 8)), image);
  EXPECT_EQ(decode_image(encode_avif(image, 10)), image);
}

TEST(Avif, RefusesEveryTruncation) {
  const std::vector<std::byte> file = encode_avif(Random(1).image({3, 2}), 8);
  EXPECT_ERROR(decode_image(Bytes(file).first(100)), "the AVIF picture cannot be read");
  EXPECT_TRUE(refuses_every_truncation(file));
}

TEST(Avif, PrintsNothingAboutDamage) {
  const std::vector<std::byte> file = encode_avif(Random(1).image({3, 2}), 8);
  testing::internal::CaptureStderr();
  const testing::AssertionResult result = survives_damage(file);
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
  EXPECT_TRUE(result);
}

TEST(Avif, IsNotSeenInHeic) {
  using namespace std::string_view_literals;
  EXPECT_ERROR(decode_image(as_bytes("\0\0\0\x14"
                                     "ftypheic\0\0\0\0mif1avif"sv)),
               "this is not a PNG");
}

}  // namespace
}  // namespace spinney::test
