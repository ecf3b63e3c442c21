#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/fail.hpp"
#include "core/function_ref.hpp"

// For the formats whose lines are a keyword and some words. Lines may end in any way.

namespace spinney {

/// Control characters count, such as the zeros and the ^Z that old programs end a file with.
[[nodiscard]] inline bool is_blank(char letter) {
  return static_cast<unsigned char>(letter) <= ' ';
}

class TextLines {
 public:
  /// Without `joins`, a backslash continues nothing.
  explicit TextLines(std::string_view text, bool joins = true) : rest_(text), joins_(joins) {}

  /// The next line that is not blank, joined to those that it continues on with a backslash.
  /// Empty at the end. It is good until the next call.
  [[nodiscard]] std::string_view next();

  /// Where that line starts in the text, and what follows its end.
  [[nodiscard]] const char* start() const { return start_; }
  [[nodiscard]] std::string_view rest() const { return rest_; }

 private:
  [[nodiscard]] std::string_view take_one();

  std::string joined_;
  std::string_view rest_;
  bool joins_;
  const char* start_ = rest_.data();
};

/// Such as "line 12". It counts from the start, so it is only for errors.
[[nodiscard]] std::string line_of(const char* place, std::string_view text);

/// Visits the lines of `block`, which is a part of `text`, and puts the line in front of an error.
template <class Visit>
void for_each_line(std::string_view block, std::string_view text, const Visit& visit) {
  TextLines lines(block);
  try {
    for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) visit(line);
  } catch (const Error& error) {
    rethrow_at(line_of(lines.start(), text), error);
  }
}

/// Runs of whole lines, for threads to share. Each but the last ends with a line that `may_end`.
[[nodiscard]] std::vector<std::string_view> split_into_blocks(
    std::string_view text,
    FunctionRef<bool(std::string_view line)> may_end = [](std::string_view) { return true; });

/// Whether the word is this keyword, which is in lower case, in any letter case.
[[nodiscard]] inline bool is_keyword(std::string_view word, std::string_view keyword) {
  if (word.size() != keyword.size()) return false;
  for (std::size_t i = 0; i < word.size(); ++i) {
    if (word[i] + (word[i] >= 'A' && word[i] <= 'Z' ? 'a' - 'A' : 0) != keyword[i]) return false;
  }
  return true;
}

[[nodiscard]] std::string_view without_blanks_around(std::string_view text);

/// Takes the first word, and the blanks after it, off a line.
std::string_view take_word(std::string_view& line);

/// With a decimal point or comma, a plus sign or a comma after it. Empty unless it is finite.
[[nodiscard]] std::optional<float> to_number(std::string_view word);
/// The same numbers, with all of their digits.
[[nodiscard]] std::optional<double> to_double(std::string_view word);

/// Takes the first word off a line if it is such a number, or one of the spellings of NaN and
/// infinity. What no float can hold comes out as NaN.
[[nodiscard]] std::optional<double> take_number(std::string_view& line);

/// Up to a `#` that stands apart, since names such as "Material #25" are common.
[[nodiscard]] std::string_view without_remark(std::string_view words);

/// For an error: the start of a word from a file, in quotation marks.
[[nodiscard]] std::string quoted_word(std::string_view word);

}  // namespace spinney
