#include "image/byte_writer.hpp"
#include "image/damage.hpp"
#include "image/huffman.hpp"
#include "support/ktx2_writer.hpp"

namespace spinney::test {
namespace {

using Row = std::vector<Pixel>;

/// FNV-1a. The expected values are of the pictures that Basis Universal's own transcoder makes of
/// the same files.
std::uint32_t checksum(const Image& image) {
  std::uint32_t hash = 2166136261;
  for (const std::byte byte : std::as_bytes(std::span(image.pixels))) {
    hash = (hash ^ std::to_integer<std::uint32_t>(byte)) * 16777619;
  }
  return hash;
}

File file_of(std::string_view text) { return {as_bytes(text).begin(), as_bytes(text).end()}; }

File uastc_block(const BitWriter& bits) {
  File block = bits.bytes();
  block.resize(16);
  return block;
}

File solid_block(std::uint32_t alpha_blue_green_red) {
  return uastc_block(BitWriter().put(0x17, 5).put(alpha_blue_green_red, 32));
}

File with_field(File file, std::size_t offset, std::uint64_t value, int bits = 32) {
  std::ranges::copy(BitWriter().put(value, bits).bytes(), &file[offset]);
  return file;
}

BitWriter one_block_slice(int endpoint, int selector_symbol) {
  return BitWriter().put_code(3, 9).put_code(endpoint, 6).put_code(selector_symbol, 6);
}

/// Each row goes from dark to bright.
Etc1s one_etc1s_block() {
  return {.endpoints = {{1, 0, 16, 31}, {0, 8, 8, 8}},
          .selectors = {0xe4e4e4e4},
          .slices = {one_block_slice(0, 0)}};
}

std::vector<File> small_files() {
  Random random(1);
  Ktx2 uastc = random_uastc(random, {18, 15});
  std::vector<File> files = {uastc.file(), random_etc1s(random, {18, 15}).file()};
  for (const std::uint32_t scheme : {2u, 3u}) {
    uastc.scheme = scheme;
    files.push_back(uastc.file());
  }
  return files;
}

TEST(Uastc, MatchesTheReferenceInEveryModeAndPattern) {
  Random random(1);
  EXPECT_EQ(checksum(decode_image(random_uastc(random, {150, 121}).file())), 0xbf172d98u);
}

TEST(Uastc, InterpolatesBetweenEndpoints) {
  BitWriter bits;
  bits.put(0x35, 6).put(0, 15);
  for (const unsigned endpoint : {0u, 255u, 200u, 100u, 7u, 7u}) bits.put(endpoint, 8);
  bits.put(0, 1).put(1, 2).put(2, 2).put(3, 2);
  EXPECT_EQ(decode_image(Ktx2{.size = {4, 1}, .level = uastc_block(bits)}.file()).pixels,
            (Row{{0, 200, 7, 255}, {84, 167, 7, 255}, {171, 133, 7, 255}, {255, 100, 7, 255}}));
}

TEST(Uastc, PutsChannelsWhereTheirIdSays) {
  const auto texel_with = [](std::uint8_t id) {
    return decode_image(Ktx2{.channel_ids = {id}, .level = solid_block(0x04030201)}.file())
        .at(3, 3);
  };
  EXPECT_EQ((Row{texel_with(0), texel_with(3), texel_with(4), texel_with(5), texel_with(6)}),
            (Row{{1, 2, 3, 255}, {1, 2, 3, 4}, {1, 1, 1, 255}, {1, 4, 0, 255}, {1, 2, 0, 255}}));
  EXPECT_ERROR(texel_with(9), "UASTC cannot have the channel ids [9]");
}

TEST(Uastc, NamesAnInvalidBlock) {
  const auto decode_after_a_good_one = [](const BitWriter& bits) {
    Ktx2 ktx2{.size = {8, 4}, .level = solid_block(0)};
    append(ktx2.level, uastc_block(bits));
    return decode_image(ktx2.file());
  };
  EXPECT_ERROR(decode_after_a_good_one(BitWriter().put(0x45, 7)), "block 1 has the reserved mode");
  EXPECT_ERROR(decode_after_a_good_one(BitWriter().put(3, 20).put(11, 4)),
               "block 1: pattern 11 is past the last of 11");
}

TEST(Etc1s, MatchesTheReferenceInEveryKindOfPredictionAndRun) {
  Random random(1);
  Etc1s etc1s = random_etc1s(random, {250, 75});
  EXPECT_EQ(checksum(decode_image(etc1s.file())), 0x0cb26b8eu);
  etc1s.is_grey = true;
  etc1s.has_plain_selectors = true;
  EXPECT_EQ(checksum(decode_image(etc1s.file())), 0x9ad4d2e2u);
}

TEST(Etc1s, ShiftsTheBaseColourByTheIntensityAndClampsIt) {
  Etc1s etc1s = one_etc1s_block();
  etc1s.size = {4, 1};
  EXPECT_EQ(decode_image(etc1s.file()).pixels,
            (Row{{0, 115, 238, 255}, {0, 127, 250, 255}, {5, 137, 255, 255}, {17, 149, 255, 255}}));
}

TEST(Etc1s, PutsSlicesWhereTheirIdsSay) {
  const auto texel_with = [](const std::vector<std::uint8_t>& ids) {
    Etc1s etc1s = one_etc1s_block();
    etc1s.channel_ids = ids;
    if (ids.size() == 2) etc1s.slices.push_back(one_block_slice(1, 0));
    return decode_image(etc1s.file()).at(3, 0);
  };
  EXPECT_EQ((Row{texel_with({0, 15}), texel_with({3}), texel_with({3, 4})}),
            (Row{{17, 149, 255, 74}, {17, 17, 17, 255}, {17, 74, 0, 255}}));
  EXPECT_ERROR(texel_with({15, 0}), "ETC1S cannot have the channel ids [15, 0]");
}

TEST(Etc1s, NamesWhatASliceGetsWrong) {
  const auto decode = [](const BitWriter& slice) {
    Etc1s etc1s = one_etc1s_block();
    etc1s.slices = {slice};
    return decode_image(etc1s.file());
  };
  for (const int neighbor : {0, 1, 2}) {
    EXPECT_ERROR(decode(BitWriter().put_code(neighbor, 9)),
                 "the colour slice: block (0, 0) is predicted from outside the picture");
  }
  EXPECT_ERROR(decode(one_block_slice(4, 0)), "endpoint 2 is past the last of 2");
  EXPECT_ERROR(decode(one_block_slice(0, 10)), "place 9 is past the end of a history of 8");
  EXPECT_ERROR(decode(BitWriter().put_code(257, 9)), "prediction 257 is past the last");
  EXPECT_ERROR(decode(BitWriter().put_code(256, 9).put(~0ull, 64)), "more than 32 bits");
  EXPECT_ERROR(decode(BitWriter().put_code(3, 9)), "the data ends early");
}

TEST(Huffman, ReadsEveryKindOfRunAndAssignsCodesInOrder) {
  BitWriter writer;
  writer.begin_table(21).put_code(17, 5).put(1, 3).put_code(3, 5).put_code(19, 5).put(0, 2);
  writer.put_code(18, 5).put(1, 7).put_code(1, 5);
  writer.put_code(0b111, 3).put_code(0, 1).put_code(0b100, 3);
  BitReader bits(writer.bytes());
  const HuffmanCode code = HuffmanCode::read(bits);
  for (const std::uint32_t symbol : {7u, 20u, 4u}) EXPECT_EQ(code.decode(bits), symbol);
}

TEST(Huffman, RefusesATableThatIsNoCode) {
  const auto decode = [](BitWriter writer) {
    BitReader bits(writer.put(0xffff, 16).bytes());
    return HuffmanCode::read(bits).decode(bits);
  };
  EXPECT_ERROR(decode(BitWriter().put(0, 14)), "stands for no symbol");
  EXPECT_ERROR(decode(BitWriter().put(1, 14).put(22, 5)), "22 length codes");
  EXPECT_ERROR(decode(BitWriter().begin_table(4).put_code(19, 5)), "repeats a length");
  EXPECT_ERROR(decode(BitWriter().begin_table(2).put_code(17, 5)), "10 lengths for 2 symbols");
  EXPECT_ERROR(decode(BitWriter().begin_table(7).put_code(1, 5).put_code(19, 5)), "more codes");
}

TEST(Ktx2, GivesTheSamePictureUnderEachSupercompression) {
  const std::vector<File> files = small_files();
  EXPECT_EQ(decode_image(files[2]), decode_image(files[0]));
  EXPECT_EQ(decode_image(files[3]), decode_image(files[0]));
}

TEST(Ktx2, ReadsPlainFormatsOfEightBitsAChannel) {
  const auto last_texel = [](std::uint32_t format, std::string_view texels) {
    return decode_image(
               Ktx2{.size = {1, 2}, .vulkan_format = format, .level = file_of(texels)}.file())
        .at(0, 1);
  };
  EXPECT_EQ(last_texel(9, "\7\1"), (Pixel{1, 1, 1, 255}));
  EXPECT_EQ(last_texel(16, "\7\7\1\2"), (Pixel{1, 2, 0, 255}));
  EXPECT_EQ(last_texel(29, "\7\7\7\1\2\3"), (Pixel{1, 2, 3, 255}));
  EXPECT_EQ(last_texel(30, "\7\7\7\1\2\3"), (Pixel{3, 2, 1, 255}));
  EXPECT_EQ(last_texel(43, "\7\7\7\7\1\2\3\4"), (Pixel{1, 2, 3, 4}));
  EXPECT_EQ(last_texel(44, "\7\7\7\7\1\2\3\4"), (Pixel{3, 2, 1, 4}));
}

TEST(Ktx2, GivesTheFirstFaceOfTheFirstLayer) {
  Ktx2 ktx2{.size = {1, 1}, .layers = 2, .faces = 6, .scheme = 2};
  for (std::uint32_t image = 1; image <= 12; ++image) append(ktx2.level, solid_block(image));
  EXPECT_EQ(decode_image(ktx2.file()).pixels, (Row{{1, 0, 0, 0}}));
}

TEST(Ktx2, NamesAFormatThatItDoesNotRead) {
  EXPECT_ERROR(decode_image(Ktx2{.vulkan_format = 145}.file()),
               "the KTX2 picture cannot be read: it holds VkFormat 145 (BC7), and only ETC1S");
  EXPECT_ERROR(decode_image(Ktx2{.color_model = 167}.file()), "it holds UASTC HDR");
  EXPECT_ERROR(decode_image(Ktx2{.color_model = 99}.file()), "it holds colour model 99");
  EXPECT_ERROR(decode_image(Ktx2{.scheme = 4}.file()), "supercompression scheme 4 is not read");
  EXPECT_ERROR(decode_image(Ktx2{.scheme = 1}.file()), "BasisLZ can hold only ETC1S");
  EXPECT_ERROR(decode_image(as_bytes("\xabKTX 11\xbb\r\n\x1a\n")), "this is KTX 1");
}

TEST(Ktx2, RefusesSizesAndOffsetsThatItsDataCannotBack) {
  constexpr std::size_t level_offset = 80;
  constexpr std::size_t inflated_length = 96;
  const File huge = Ktx2{.size = {16384, 16384}, .scheme = 2, .level = solid_block(0)}.file();
  EXPECT_ERROR(decode_image(huge), "states 16 bytes, but its size and format take 268435456");
  EXPECT_ERROR(decode_image(with_field(huge, inflated_length, 1 << 28)), "cannot inflate to");
  EXPECT_ERROR(decode_image(with_field(huge, level_offset, ~0ull, 64)), "level 0 is truncated");
  const File half = Ktx2{.size = {8, 4}, .scheme = 2, .level = solid_block(0)}.file();
  EXPECT_ERROR(decode_image(with_field(half, inflated_length, 32)), "holds 16 bytes, not the 32");
  EXPECT_ERROR(decode_image(Ktx2{.size = {16385, 1}}.file()), "the size is 16385x1");
  EXPECT_ERROR(decode_image(Ktx2{.layers = ~0u}.file()), "4294967295 layers");
  EXPECT_ERROR(decode_image(Ktx2{.faces = 0}.file()), "0 faces");
}

TEST(Ktx2, RefusesEveryTruncation) {
  for (const File& file : small_files()) EXPECT_TRUE(refuses_every_truncation(file));
}

TEST(Ktx2, SurvivesRandomDamage) {
  for (const File& file : small_files()) EXPECT_TRUE(survives_damage(file));
}

}  // namespace
}  // namespace spinney::test
