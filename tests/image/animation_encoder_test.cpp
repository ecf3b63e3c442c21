#include <libdeflate.h>
#include <webp/demux.h>

#include "image/byte_writer.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

using Encoded = std::vector<std::byte>;

struct Playback {
  std::vector<Image> frames;
  std::vector<double> end_times;  ///< In seconds.
  std::size_t loop_count = 1;
};

Playback play_webp(Bytes file) {
  const WebPData data = {as_unsigned(file), file.size()};
  const std::unique_ptr<WebPAnimDecoder, decltype(&WebPAnimDecoderDelete)> decoder(
      WebPAnimDecoderNew(&data, nullptr), WebPAnimDecoderDelete);
  WebPAnimInfo info{};
  EXPECT_NE(WebPAnimDecoderGetInfo(decoder.get(), &info), 0);
  const Size size = {static_cast<int>(info.canvas_width), static_cast<int>(info.canvas_height)};
  Playback playback;
  playback.loop_count = info.loop_count;
  std::uint8_t* canvas = nullptr;
  int milliseconds = 0;
  while (WebPAnimDecoderGetNext(decoder.get(), &canvas, &milliseconds) != 0) {
    const auto* pixels = reinterpret_cast<const Pixel*>(canvas);
    playback.frames.push_back({size, {pixels, pixels + size.area()}});
    playback.end_times.push_back(milliseconds / 1000.0);
  }
  return playback;
}

std::size_t big_endian(Bytes bytes, std::size_t offset, std::size_t width = 4) {
  std::size_t value = 0;
  for (const std::byte byte : bytes.subspan(offset, width)) {
    value = value << 8 | std::to_integer<std::size_t>(byte);
  }
  return value;
}

/// A still PNG of the animation's header and one frame's rows.
Image decode_apng_frame(Bytes file, Bytes rows) {
  constexpr std::size_t header_length = 33;
  Encoded still(file.begin(), file.begin() + header_length);
  append_big_endian(still, rows.size());
  append(still, as_bytes("IDAT"));
  append(still, rows);
  append_big_endian(still, libdeflate_crc32(0, &still[header_length + 4], rows.size() + 4));
  append(still, file.last(12));
  return decode_image(still);
}

Playback play_apng(Bytes file) {
  Playback playback;
  std::size_t stated_frames = 0;
  std::size_t sequence_number = 0;
  double time = 0;
  for (Bytes rest = file.subspan(8); !rest.empty(); rest = rest.subspan(big_endian(rest, 0) + 12)) {
    const std::string_view type = as_text(rest.subspan(4, 4));
    const Bytes content = rest.subspan(8, big_endian(rest, 0));
    if (type == "fcTL" || type == "fdAT") {
      EXPECT_EQ(big_endian(content, 0), sequence_number++);
    }
    if (type == "acTL") {
      stated_frames = big_endian(content, 0);
      playback.loop_count = big_endian(content, 4);
    } else if (type == "fcTL") {
      time += static_cast<double>(big_endian(content, 20, 2)) /
              static_cast<double>(big_endian(content, 22, 2));
      playback.end_times.push_back(time);
      EXPECT_EQ(big_endian(content, 25, 1), 0u) << "a frame is blended over the last";
    } else if (type == "IDAT" || type == "fdAT") {
      playback.frames.push_back(decode_apng_frame(file, content.subspan(type == "fdAT" ? 4 : 0)));
    }
  }
  EXPECT_EQ(playback.frames.size(), stated_frames);
  return playback;
}

Playback encode_and_play(ImageFormat format, double rate, const std::vector<Image>& frames) {
  AnimationEncoder encoder(format, rate);
  for (const Image& frame : frames) encoder.add(frame);
  return format == ImageFormat::png ? play_apng(encoder.finish()) : play_webp(encoder.finish());
}

TEST(AnimationEncoder, KeepsEachFrameWithItsAlphaAndLoopsForEver) {
  Random random(1);
  std::vector<Image> frames(5);
  for (Image& frame : frames) {
    frame = random.image({13, 6});
    for (Pixel& pixel : frame.pixels) pixel.alpha |= 1;
  }
  for (const ImageFormat format : {ImageFormat::png, ImageFormat::webp}) {
    const Playback playback = encode_and_play(format, 24, frames);
    EXPECT_EQ(playback.frames, frames);
    EXPECT_EQ(playback.loop_count, 0u);
  }
}

TEST(AnimationEncoder, EndsEachFrameWithinHalfAMillisecondOfItsTime) {
  const std::vector<Image> frames(20, Random(1).image({1, 1}));
  for (const ImageFormat format : {ImageFormat::png, ImageFormat::webp}) {
    for (const double rate : {0.02, 29.97, 60.0, 1000.0}) {
      const std::vector<double> times = encode_and_play(format, rate, frames).end_times;
      ASSERT_EQ(times.size(), frames.size());
      for (std::size_t i = 0; i < times.size(); ++i) {
        EXPECT_NEAR(times[i], static_cast<double>(i + 1) / rate, 0.000501) << rate;
      }
    }
  }
}

TEST(AnimationEncoder, MakesAnApngWhoseStillPictureIsTheFirstFrame) {
  const Image first = Random(1).image({3, 2});
  AnimationEncoder encoder(ImageFormat::png, 30);
  encoder.add(first);
  encoder.add(Random(2).image({3, 2}));
  EXPECT_EQ(decode_image(encoder.finish()), first);
}

TEST(AnimationEncoder, RefusesJpegAndARateThatCannotBeStored) {
  EXPECT_ERROR(AnimationEncoder(ImageFormat::jpeg, 30), "JPEG cannot hold an animation");
  for (const double rate : {0.0, -1.0, 1001.0, std::nan("")}) {
    EXPECT_ERROR(AnimationEncoder(ImageFormat::png, rate), "must be from 0.02 to 1000");
  }
}

TEST(AnimationEncoder, RefusesNoFramesAndCarriesOnAfterAFrameOfAnotherSize) {
  AnimationEncoder encoder(ImageFormat::webp, 30);
  EXPECT_ERROR(encoder.finish(), "AnimationEncoder::finish: there are no frames");
  EXPECT_ERROR(encoder.add({{2, 2}, {}}), "a picture of 2x2 holds 0 pixels");
  encoder.add(Random(1).image({3, 2}));
  EXPECT_ERROR(encoder.add(Random(1).image({2, 3})), "frame 1 is 2x3, but the first is 3x2");
  EXPECT_EQ(play_webp(encoder.finish()).frames.size(), 1u);
  EXPECT_ERROR(encoder.finish(), "there are no frames");
}

}  // namespace
}  // namespace spinney::test
