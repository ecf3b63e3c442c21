#pragma once

#include <optional>
#include <string>
#include <string_view>

// For the formats whose lines are a keyword and some words.

namespace spinney {

class TextLines {
 public:
  /// Takes any encoding that `to_utf8` does, and any line ends.
  explicit TextLines(std::string_view text);
  TextLines(const TextLines&) = delete;
  TextLines& operator=(const TextLines&) = delete;

  /// The next line that is not blank, joined to those that it continues on with a backslash.
  /// Empty at the end. It is good until the next call.
  [[nodiscard]] std::string_view next();

  /// Of that line, from 1.
  [[nodiscard]] std::size_t number() const { return number_; }

 private:
  [[nodiscard]] std::string_view take_one();

  std::string converted_;
  std::string joined_;
  std::string_view rest_;
  std::size_t number_ = 0;
};

[[nodiscard]] std::string_view without_blanks_around(std::string_view text);

/// Takes the first word, and the blanks after it, off a line.
std::string_view take_word(std::string_view& line);

/// With a decimal point or comma, a plus sign or a comma after it. Empty unless it is finite.
[[nodiscard]] std::optional<float> to_number(std::string_view word);
/// The same numbers, with all of their digits.
[[nodiscard]] std::optional<double> to_double(std::string_view word);

/// Up to a `#` that stands apart, since names such as "Material #25" are common.
[[nodiscard]] std::string_view without_remark(std::string_view words);

/// Appends a space and the number, in the shortest form that reads back the same.
void append_number(std::string& text, float number);

}  // namespace spinney
