#include "formats/common/text_lines.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace spinney {
namespace {

bool is_line_end(char letter) { return letter == '\n' || letter == '\r'; }

template <class Test>
std::size_t count_until(std::string_view text, const Test& test) {
  std::size_t count = 0;
  while (count < text.size() && !test(text[count])) ++count;
  return count;
}

/// Eight letters at a time, by the test for a zero byte in Warren's "Hacker's Delight", 6-1.
std::size_t length_of_line(std::string_view text) {
  constexpr std::uint64_t ones = 0x0101010101010101;
  const auto zero_bytes = [](std::uint64_t word) { return (word - ones) & ~word & ones << 7; };
  std::size_t length = 0;
  for (std::uint64_t word = 0; length + sizeof word <= text.size(); length += sizeof word) {
    std::memcpy(&word, text.data() + length, sizeof word);
    const std::uint64_t ends = zero_bytes(word ^ ones * '\n') | zero_bytes(word ^ ones * '\r');
    if (ends != 0) return length + static_cast<std::size_t>(std::countr_zero(ends)) / 8;
  }
  return length + count_until(text.substr(length), is_line_end);
}

std::string_view without_blanks_before(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

double within_floats(double number) {
  return std::abs(number) <= std::numeric_limits<float>::max() ? number : NAN;
}

/// Takes a word such as -12.345 off a line, or else leaves it and returns false. Up to 15 digits
/// and their power of ten are exact as doubles, so one division rounds correctly: Clinger, 1990.
bool take_plain_decimal(std::string_view& line, double& number) {
  static constexpr std::array<double, 16> powers = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool is_negative = line.starts_with('-');
  std::size_t at = is_negative ? 1 : 0;
  std::uint64_t digits = 0;
  const auto take_digits = [&] {
    const std::size_t first = at;
    for (; at < line.size() && line[at] >= '0' && line[at] <= '9'; ++at) {
      digits = 10 * digits + static_cast<std::uint64_t>(line[at] - '0');
    }
    return at - first;
  };
  const std::size_t whole = take_digits();
  if (at < line.size() && line[at] == '.') ++at;
  const std::size_t decimals = take_digits();
  if (whole == 0 || whole + decimals >= powers.size()) return false;
  if (at < line.size() && !is_blank(line[at])) return false;
  number = static_cast<double>(digits) / powers[decimals] * (is_negative ? -1 : 1);
  line = without_blanks_before(line.substr(at));
  return true;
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
  const std::string_view line = rest_.substr(0, length_of_line(rest_));
  rest_.remove_prefix(line.size());
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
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
  double number = 0;
  if (take_plain_decimal(line, number)) return number;
  const char* last = line.end();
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
