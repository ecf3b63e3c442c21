#include "formats/common/text_lines.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

namespace spinney {
namespace {

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

template <class Test>
std::size_t count_until(std::string_view text, const Test& test) {
  std::size_t count = 0;
  while (count < text.size() && !test(text[count])) ++count;
  return count;
}

std::string_view without_blanks_before(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

double within_floats(double number) {
  return std::abs(number) <= std::numeric_limits<float>::max() ? number : NAN;
}

std::optional<double> parse_number(std::string_view word) {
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
  if (error == std::errc::invalid_argument) return std::nullopt;
  if (end != word.data() + word.size()) {
    // Microsoft's C library prints "1.#INF", "-1.#IND" and "1.#QNAN".
    return *end == '#' && end[-1] == '.' ? std::optional<double>(NAN) : std::nullopt;
  }
  const bool is_too_large = error != std::errc() && word.find('-', 1) == std::string_view::npos;
  return is_too_large ? NAN : within_floats(number);
}

}  // namespace

std::string_view TextLines::take_one() {
  const std::string_view line = rest_.substr(0, count_until(rest_, is_line_end));
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  return without_blanks_around(line);
}

std::string_view TextLines::next() {
  std::string_view line;
  while (line.empty() && !rest_.empty()) {
    start_ = rest_.data();
    line = take_one();
  }
  // A comment may well end in a Windows folder.
  if (!line.ends_with('\\') || line.starts_with('#') || !joins_) return line;
  joined_ = line;
  while (joined_.ends_with('\\')) {
    joined_.back() = ' ';
    joined_ += take_one();
  }
  const std::string_view whole = without_blanks_around(joined_);
  return whole.empty() ? "#" : whole;
}

std::string line_of(const char* place, std::string_view text) {
  std::size_t number = 1;
  for (const char* at = text.data(); at < place; ++at) {
    number += *at == '\n' || (*at == '\r' && (at + 1 == place || at[1] != '\n'));
  }
  return fmt::format("line {}", number);
}

std::vector<std::string_view> split_into_blocks(std::string_view text,
                                                FunctionRef<bool(std::string_view)> may_end) {
  constexpr std::size_t block_size = 1 << 18;  // About a millisecond of work.
  std::vector<std::string_view> blocks;
  while (!text.empty()) {
    const std::string_view rest = text.substr(std::min(block_size, text.size()));
    TextLines lines(rest.substr(count_until(rest, is_line_end)));
    // The first line that follows may continue one before it, but ends where that does.
    for (std::string_view line = lines.next(); !line.empty() && !may_end(line);) {
      line = lines.next();
    }
    blocks.push_back(text.substr(0, text.size() - lines.rest().size()));
    text = lines.rest();
  }
  return blocks;
}

std::string_view without_blanks_around(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return without_blanks_before(text);
}

std::string_view take_word(std::string_view& line) {
  const std::string_view word = line.substr(0, count_until(line, is_blank));
  line = without_blanks_before(line.substr(word.size()));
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
  const std::optional<double> number = parse_number(word);
  return number && !std::isnan(*number) ? number : std::nullopt;
}

std::optional<double> take_number(std::string_view& line) {
  const char* last = line.end();
  double number = 0;
  if (const auto [end, error] = std::from_chars(line.begin(), last, number);
      error == std::errc() && (end == last || is_blank(*end))) {
    line = without_blanks_before({end, last});
    return within_floats(number);
  }
  std::string_view rest = line;
  const std::optional<double> unusual = parse_number(take_word(rest));
  if (unusual) line = rest;
  return unusual;
}

std::string quoted_word(std::string_view word) { return fmt::format("\"{}\"", word.substr(0, 40)); }

}  // namespace spinney
