#include "formats/common/text_lines.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "formats/common/encoding.hpp"

namespace spinney {
namespace {

/// Control characters count, such as the zeros and the ^Z that old programs end a file with.
constexpr auto is_blank = [](char letter) { return static_cast<unsigned char>(letter) <= ' '; };

template <class Test>
std::size_t count_until(std::string_view text, const Test& test) {
  return static_cast<std::size_t>(std::ranges::find_if(text, test) - text.begin());
}

}  // namespace

TextLines::TextLines(std::string_view text) : rest_(to_utf8(text, converted_)) {}

std::string_view TextLines::take_one() {
  const std::string_view line = rest_.substr(
      0, count_until(rest_, [](char letter) { return letter == '\n' || letter == '\r'; }));
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  ++number_;
  return without_blanks_around(line);
}

std::string_view TextLines::next() {
  std::string_view line;
  while (line.empty() && !rest_.empty()) line = take_one();
  // A comment may well end in a Windows folder.
  if (!line.ends_with('\\') || line.starts_with('#')) return line;
  joined_ = line;
  while (joined_.ends_with('\\')) {
    joined_.back() = ' ';
    joined_ += take_one();
  }
  return joined_;
}

std::string_view without_blanks_around(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, count_until(line, is_blank));
  line = without_blanks_around(line.substr(word.size()));
  return word;
}

std::string_view without_remark(std::string_view words) {
  return without_blanks_around(words.substr(0, std::min(words.find(" # "), words.find("\t#"))));
}

std::optional<float> to_number(std::string_view word) {
  const std::optional<double> number = to_double(word);
  return number ? std::optional(static_cast<float>(*number)) : std::nullopt;
}

std::optional<double> to_double(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  if (word.ends_with(',')) word.remove_suffix(1);
  std::string with_point;
  if (const std::size_t comma = word.find(','); comma != std::string_view::npos) {
    with_point = word;
    with_point[comma] = '.';
    word = with_point;
  }
  double number = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
  const bool is_whole = error == std::errc() && end == word.data() + word.size();
  return is_whole && std::abs(number) <= std::numeric_limits<float>::max() ? std::optional(number)
                                                                           : std::nullopt;
}

void append_number(std::string& text, float number) {
  std::array<char, 24> digits{' '};
  text.append(digits.data(), std::to_chars(&digits[1], digits.data() + digits.size(), number).ptr);
}

}  // namespace spinney
