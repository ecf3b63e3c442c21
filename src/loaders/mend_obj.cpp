#include <algorithm>
#include <array>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "loaders/mend.hpp"
#include "loaders/text_lines.hpp"

namespace spinney {
namespace {

std::string_view without_comment(std::string_view words) {
  return without_blanks_around(words.substr(0, words.find('#')));
}

/// Assimp wants a colour on every vertex or on none.
struct Colors {
  bool are_added = false;
  bool some_have = false;
  bool some_lack = false;
};

/// Assimp passes over a vertex that it does not understand, which shifts every later index.
void append_position(std::string_view words, Colors& colors, std::string& text) {
  std::array<float, 6> numbers{};
  std::size_t count = 0;
  for (; count < numbers.size() && !words.empty(); ++count) {
    const std::string_view word = take_word(words);
    const std::optional<float> number = to_number(word);
    if (!number) fail("\"{}\" is not a finite number", word.substr(0, 40));
    numbers[count] = *number;
  }
  if (count < 3) fail("a vertex has {} of its 3 coordinates", count);
  // Six are a position and a colour; a fourth alone is a weight, for curves.
  for (const float number : std::span(numbers).first(count == 6 ? 6 : 3)) {
    append_number(text, number);
  }
  (count == 6 ? colors.some_have : colors.some_lack) = true;
  if (count != 6 && colors.are_added) text += " 1 1 1";
}

/// Exporters write "nan" and "-1.#IND" for what they could not compute.
void append_or_zeros(std::string_view words, int count, std::string& text) {
  for (int i = 0; i < count; ++i) append_number(text, to_number(take_word(words)).value_or(0));
}

void append_corners(std::string_view words, std::string& text) {
  if (words.empty()) fail("it has no corners");
  while (!words.empty()) {
    std::string_view word = take_word(words);
    while (word.ends_with('/')) word.remove_suffix(1);
    const auto is_part_of_index = [](char letter) {
      return (letter >= '/' && letter <= '9') || letter == '-';
    };
    if (!std::ranges::all_of(word, is_part_of_index)) {
      fail("\"{}\" is not a corner", word.substr(0, 40));
    }
    (text += ' ') += word;
  }
}

void append_line(const std::string& keyword, std::string_view words, Colors& colors,
                 MendedObj& mended) {
  std::string& text = mended.text;
  const std::size_t start = text.size();
  text += keyword;
  if (keyword == "v") {
    append_position(without_comment(words), colors, text);
  } else if (keyword == "vt" || keyword == "vn") {
    append_or_zeros(words, keyword == "vt" ? 2 : 3, text);
  } else if (keyword == "f" || keyword == "l" || keyword == "p") {
    append_corners(without_comment(words), text);
  } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
    (text += ' ') += words.empty() ? "default" : words;
  } else {
    if (keyword == "mtllib") mended.libraries.emplace_back(words);
    text.resize(start);
    return;
  }
  text += '\n';
}

MendedObj mend_lines(Bytes file, Colors& colors) {
  MendedObj mended{"# Assimp refuses a file that is very short.\n", {}};
  mended.text.reserve(file.size() + mended.text.size());
  TextLines lines(as_text(file));
  try {
    for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
      const std::string keyword = to_lower(take_word(line));
      append_line(keyword, line, colors, mended);
    }
  } catch (const Error& error) {
    fail("line {}: {}", lines.number(), error.what());
  }
  return mended;
}

}  // namespace

MendedObj mend_obj(Bytes file) {
  Colors colors;
  MendedObj mended = mend_lines(file, colors);
  colors.are_added = colors.some_have && colors.some_lack;
  if (colors.are_added) mended = mend_lines(file, colors);
  if (mended.text.find("\nv ") == std::string::npos) {
    fail("this is not an OBJ model: it has no vertices");
  }
  return mended;
}

}  // namespace spinney
