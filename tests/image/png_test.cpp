#include <libdeflate.h>
#include <spng.h>

#include "image/byte_writer.hpp"
#include "image/codecs.hpp"
#include "image/damage.hpp"
#include "image/deflate.hpp"
#include "image/inflate.hpp"
#include "image/plain_png.hpp"
#include "image/prefix_code.hpp"

namespace spinney::test {
namespace {

using Buffer = std::vector<std::byte>;

Buffer noise_bytes(Random& random, std::size_t count, int kinds = 256) {
  Buffer bytes(count);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random.below(kinds));
  return bytes;
}

/// `rows` are filtered already. They are split between two chunks.
Buffer png_of_rows(Size size, std::size_t color_type, Bytes rows, Bytes color_key = {}) {
  Buffer file;
  append(file, as_bytes("\x89PNG\r\n\x1a\n"));
  const auto add_chunk = [&](std::string_view type, Bytes content) {
    append_big_endian(file, content.size());
    const std::size_t start = file.size();
    append(file, as_bytes(type));
    append(file, content);
    append_big_endian(file, libdeflate_crc32(0, &file[start], file.size() - start));
  };
  Buffer header;
  append_big_endian(header, static_cast<std::size_t>(size.width));
  append_big_endian(header, static_cast<std::size_t>(size.height));
  append_big_endian(header, 8, 1);
  append_little_endian(header, color_type);
  add_chunk("IHDR", header);
  if (!color_key.empty()) add_chunk("tRNS", color_key);
  const Buffer packed = join_as_zlib(std::array{deflate_piece(rows)});
  add_chunk("IDAT", Bytes(packed).first(5));
  add_chunk("IDAT", Bytes(packed).subspan(5));
  add_chunk("IEND", {});
  return file;
}

Image decoded_by_libspng(Bytes file, Size size) {
  const std::unique_ptr<spng_ctx, decltype(&spng_ctx_free)> decoder(spng_ctx_new(0), spng_ctx_free);
  spng_set_png_buffer(decoder.get(), file.data(), file.size());
  Image image(size);
  EXPECT_EQ(spng_decode_image(decoder.get(), image.pixels.data(), size.area() * sizeof(Pixel),
                              SPNG_FMT_RGBA8, 0),
            0);
  return image;
}

TEST(PlainPng, IsWhatLibspngDecodesForEachFilterAndColorType) {
  Random random(1);
  for (const auto& [color_type, channels] : {std::pair(0U, 1), {4U, 2}, {2U, 3}, {6U, 4}}) {
    for (const Size size : {Size{1, 1}, {1, 70}, {2, 9}, {90, 1}, {37, 60}}) {
      for (const int kinds : {3, 256}) {  // Few values make ties for Paeth's filter.
        Buffer rows;
        for (int y = 0; y < size.height; ++y) {
          append(rows, noise_bytes(random, 1, 5));
          append(rows, noise_bytes(random, Size{size.width, channels}.area(), kinds));
        }
        const Buffer file = png_of_rows(size, color_type, rows);
        EXPECT_EQ(decode_plain_png(file, 100), decoded_by_libspng(file, size));
      }
    }
  }
}

TEST(PlainPng, LeavesColorKeysAndDamageToLibspng) {
  Buffer rows(4);
  EXPECT_EQ(decode_image(png_of_rows({1, 2}, 0, rows, Buffer(2))).at(0, 1).alpha, 0);
  EXPECT_EQ(decode_plain_png(png_of_rows({1, 1}, 0, rows), 9), std::nullopt);
  EXPECT_ERROR(decode_image(png_of_rows({1, 3}, 0, rows)), "the PNG is");
  EXPECT_ERROR(decode_image(png_of_rows({0, 2}, 0, rows)), "the PNG is damaged");
  EXPECT_ERROR(decode_png(png_of_rows({1, 2}, 0, rows), 1), "the size is 1x2");
  Buffer file = png_of_rows({1, 2}, 0, rows);
  EXPECT_TRUE(refuses_every_truncation_that_matters(file));
  EXPECT_TRUE(survives_damage(file));
  file[29] ^= std::byte{1};  // The header's checksum.
  EXPECT_ERROR(decode_image(file), "the PNG is damaged");
  rows[2] = std::byte{5};
  EXPECT_ERROR(decode_image(png_of_rows({1, 2}, 0, rows)), "the PNG is damaged");
}

TEST(PngEncoder, MakesTheSameBandsOnAnyNumberOfThreads) {
  Image image = Random(2).image({300, 500});
  std::fill_n(&image.at(7, 200), 20'000, Pixel{1, 2, 3, 4});
  const Buffer file = encode_png(image);
  EXPECT_TRUE(decoded_by_libspng(file, image.size) == image);
  EXPECT_TRUE(encode_png(image, 3) == file);
}

TEST(Deflate, KeepsRepeatsOfEveryLengthFromNearAndFar) {
  Random random(3);
  Buffer repeats = noise_bytes(random, 40'000);
  for (std::size_t length = 1; length < 300; ++length) {
    for (const std::size_t distance : {length, 100 * length, std::size_t{32'768} + length % 2}) {
      for (std::size_t i = 0; i < length; ++i) {
        repeats.push_back(repeats[repeats.size() - distance]);
      }
      append(repeats, noise_bytes(random, 1));
    }
  }
  Buffer whole;
  std::vector<DeflatedPiece> pieces;
  for (const Buffer& plain : {repeats, Buffer(), Buffer(1), Buffer(12), Buffer(100'000)}) {
    append(whole, plain);
    pieces.push_back(deflate_piece(plain));
  }
  EXPECT_LT(pieces[0].blocks.size(), repeats.size() * 3 / 4);
  EXPECT_LT(pieces.back().blocks.size(), 300U);
  EXPECT_TRUE(std::ranges::equal(
      inflate_exactly(join_as_zlib(pieces), whole.size(), Wrapper::zlib).bytes, whole));
}

TEST(PrefixCode, IsCompleteAndWithinItsLengthForAnyCounts) {
  std::vector<std::uint32_t> fibonacci = {1, 1};  // They make the deepest tree.
  for (std::size_t i = 0; i < 28; ++i) fibonacci.push_back(fibonacci[i] + fibonacci[i + 1]);
  for (const auto& counts : {fibonacci, {0, 0, 0}, {0, 0, 9}, {9, 0}}) {
    std::uint32_t filled = 0;
    for (const Codeword word : make_prefix_code(counts, 7)) {
      ASSERT_LE(word.length, 7U);
      if (word.length > 0) filled += 128U >> word.length;
    }
    EXPECT_EQ(filled, 128U);
  }
}

}  // namespace
}  // namespace spinney::test
