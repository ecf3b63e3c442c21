#include "core/load_guard.hpp"
#include "support/picture_files.hpp"

namespace spinney::test {
namespace {

/// Smooth, so that every compression gains something and none stores it raw.
HdrImage exr_ramps(Size size) {
  HdrImage image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) {
      image.at(x, y) = {static_cast<float>(200 + x), static_cast<float>(300 + y), 128};
    }
  }
  return image;
}

Exr exr_of(const HdrImage& image) {
  Exr exr{.size = image.size};
  for (const Color& color : image.pixels) {
    exr.channels["R"].push_back(color.red);
    exr.channels["G"].push_back(color.green);
    exr.channels["B"].push_back(color.blue);
  }
  return exr;
}

float largest_relative_error(const HdrImage& actual, const HdrImage& expected) {
  if (actual.size != expected.size) return INFINITY;
  float largest = 0;
  for (std::size_t i = 0; i < actual.pixels.size(); ++i) {
    for (const auto channel : {&Color::red, &Color::green, &Color::blue}) {
      largest =
          std::max(std::abs(actual.pixels[i].*channel / expected.pixels[i].*channel - 1), largest);
    }
  }
  return largest;
}

/// Overwrites the start of an attribute's value. `head` is its name and type.
File with_exr_value(File file, std::string_view head, const std::vector<std::int32_t>& value) {
  std::ranges::copy(bytes_of(value), &file.at(as_text(file).find(head) + head.size() + 5));
  return file;
}

TEST(Exr, ReadsEveryCompressionInScanLinesAndTilesOfHalvesAndFloats) {
  constexpr int first_lossy = 6;  // PXR24 loses only bits that these values do not have.
  const HdrImage image = exr_ramps({45, 270});
  Exr exr = exr_of(image);
  for (; exr.compression < exr_compression_count; ++exr.compression) {
    for (int layout = 0; layout < 4; ++layout) {
      exr.has_halves = layout % 2 == 1;
      exr.tile_side = layout / 2 * 40;
      EXPECT_LE(largest_relative_error(decode_hdr_image(exr.file()), image),
                exr.compression < first_lossy ? 0 : 0.03f)
          << "compression " << exr.compression << ", layout " << layout;
    }
  }
}

TEST(Exr, KeepsEveryBitOfAFloat) {
  const HdrImage image{{2, 1}, {{1e30f, 1.0000001f, -3e-30f}, {INFINITY, 70000.5f, 0}}};
  EXPECT_EQ(decode_hdr_image(exr_of(image).file()), image);
}

TEST(Exr, GivesTheDataWindowOfTheFirstPartInEitherLineOrder) {
  const HdrImage image = exr_ramps({7, 40});
  Exr exr = exr_of(image);
  exr.origin = {-5, 1000};
  for (int layout = 0; layout < 8; ++layout) {
    exr.is_bottom_up = (layout & 1) != 0;
    exr.has_second_part = (layout & 2) != 0;
    exr.tile_side = (layout & 4) * 3;
    EXPECT_EQ(decode_hdr_image(exr.file()), image) << layout;
  }
}

TEST(Exr, MakesColourFromLuminanceAndChroma) {
  const HdrImage image = exr_ramps({20, 50});
  EXPECT_LT(largest_relative_error(decode_hdr_image(chroma_exr(image)), image), 0.03f);
}

TEST(Exr, FindsThePictureAmongItsChannels) {
  const auto color_of = [](const std::vector<std::string>& names) {
    Exr exr{.size = {1, 1}};
    float value = 0;
    for (const std::string& name : names) exr.channels[name] = {++value};
    return decode_hdr_image(exr.file()).at(0, 0);
  };
  EXPECT_EQ(color_of({"A", "Y"}), (Color{2, 2, 2}));
  EXPECT_EQ(color_of({"Z"}), (Color{1, 1, 1}));
  EXPECT_EQ(color_of({"R", "G"}), (Color{1, 2, 0}));
  EXPECT_EQ(color_of({"X", "Y", "Z"}), (Color{1, 2, 3}));
  EXPECT_EQ(color_of({"A.R", "Z", "R", "G", "B"}), (Color{3, 4, 5}));
  EXPECT_EQ(color_of({"View.AO.R", "View.Combined.R", "View.Combined.G", "View.Combined.B"}),
            (Color{2, 3, 4}));
}

TEST(Exr, RefusesSizesPastTheLimitsBeforeItAllocates) {
  using namespace std::string_view_literals;
  Exr exr = exr_of(exr_ramps({64, 64}));
  exr.tile_side = 64;
  const File file = exr.file();
  EXPECT_KIND(decode_image(with_exr_value(file, "dataWindow\0box2i"sv, {0, 0, 99999, 0})), limit);
  EXPECT_KIND(decode_image(with_exr_value(file, "tiles\0tiledesc"sv, {30000, 30000})), limit);
  LoadGuard guard{.allowance = {seconds(600), 50000}};
  EXPECT_KIND(guard.run([&] { static_cast<void>(decode_hdr_image(file)); }), limit);
}

TEST(Exr, RefusesAChunkThatHoldsTooFewPixels) {
  using namespace std::string_view_literals;
  Exr exr = exr_of(exr_ramps({40, 20}));
  for (; exr.compression < 4; ++exr.compression) {
    for (const int tile_side : {0, 64}) {
      exr.tile_side = tile_side;
      EXPECT_ERROR(decode_image(with_exr_value(exr.file(), "dataWindow\0box2i"sv, {0, 0, 60})),
                   "the chunk at (0, 0) does not unpack");
    }
  }
}

TEST(Exr, NamesTheCauseOfARefusal) {
  File file = exr_of(exr_ramps({4, 4})).file();
  EXPECT_ERROR(decode_image(Bytes(file).first(file.size() - 1)),
               "the EXR picture cannot be read: it is truncated");
  file[5] |= std::byte{8};
  EXPECT_ERROR(decode_image(file), "it holds deep data");
}

}  // namespace
}  // namespace spinney::test
