#include <charconv>

#include "formats/common/encoding.hpp"
#include "formats/common/json.hpp"
#include "formats/common/text_lines.hpp"
#include "support/testing.hpp"

namespace spinney::test {
namespace {

TEST(Text, BecomesUtf8FromWhatEditorsSave) {
  using namespace std::string_view_literals;
  std::string storage;
  for (const std::string_view saved :
       {"{\xc3\xa9}"sv, "\xef\xbb\xbf{\xc3\xa9}"sv, "{\xe9}"sv, "\xff\xfe{\0\xe9\0}\0"sv,
        "\xfe\xff\0{\0\xe9\0}"sv, "{\0\xe9\0}\0"sv, "\0{\0\xe9\0}"sv, "\xff\xfe{\0\xe9\0}\0!"sv}) {
    EXPECT_EQ(to_utf8(saved, storage), "{é}");
  }
  EXPECT_EQ(to_utf8("\xff\xfe\x3c\xd8\x32\xdf"sv, storage), "🌲");
  EXPECT_EQ(to_utf8("\xff\xfe\x3c\xd8z\0"sv, storage), "\ufffdz") << "half of a pair";
  EXPECT_EQ(to_utf8("\xef\xbb\xbf\xc3\xa9 \xe9"sv, storage), "é é") << "an edited mixture";
}

TEST(Text, OfAnyBytesIsValidJsonThatKeepsItsValue) {
  Random random(1);
  for (int round = 0; round < 500; ++round) {
    constexpr std::string_view letters = "a\"\\<,:{}[]\n\x7f\xc3\xa9\xed\xa0\x80\xe0\xf4\x90\xff";
    std::string bytes;
    for (int i = random.below(8); i > 0; --i) {
      bytes += letters[static_cast<std::size_t>(random.below(letters.size()))];
    }
    ASSERT_EQ(is_utf8(bytes), repair_utf8(bytes) == bytes);
    const std::string text = JsonObject{{"a", JsonObject{{bytes, bytes}}}}.formatted(1);
    ASSERT_TRUE(is_json(text)) << text;
    EXPECT_EQ(JsonDocument(text).root()["a"][repair_utf8(bytes)].text(), repair_utf8(bytes));
  }
}

TEST(Text, HasLinesOfAnyLengthWithAnyEnds) {
  for (const char* end : {"\n", "\r", "\r\n", "\n\r"}) {
    std::string text;
    for (std::size_t length = 1; length < 20; ++length) text += std::string(length, '\x8a') + end;
    TextLines lines(text);
    for (std::size_t length = 1; length < 20; ++length) ASSERT_EQ(lines.next().size(), length);
    EXPECT_TRUE(lines.next().empty());
  }
}

TEST(Text, HasNumbersThatAreRoundedCorrectlyHoweverLong) {
  Random random(2);
  for (int round = 0; round < 5000; ++round) {
    std::string word;
    for (int i = random.below(22); i >= 0; --i) word += static_cast<char>('0' + random.below(10));
    word.insert(static_cast<std::size_t>(random.below(static_cast<int>(word.size()) + 1)), 1, '.');
    if (round % 2 == 0) word.insert(0, 1, '-');
    if (round % 7 == 0) word += "e-3";
    double expected = 0;
    std::from_chars(word.data(), word.data() + word.size(), expected);
    const std::string text = word + " \tnext";
    std::string_view line = text;
    ASSERT_EQ(take_number(line), expected) << word;
    ASSERT_EQ(line, "next");
  }
}

TEST(Text, AsJsonIsLaidOutForPeople) {
  const JsonObject json = {
      {"a", DVec3(1, 2, 3)}, {"b", JsonArray().even_if_empty()}, {"c, d", "e:"}};
  EXPECT_EQ(json.formatted(), "{\"a\": [1, 2, 3], \"b\": [], \"c, d\": \"e:\"}\n");
  EXPECT_EQ(json.formatted(1), "{\n  \"a\": [1, 2, 3],\n  \"b\": [],\n  \"c, d\": \"e:\"\n}\n");
}

}  // namespace
}  // namespace spinney::test
