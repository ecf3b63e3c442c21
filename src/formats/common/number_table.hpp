#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace spinney {

/// Lines of numbers, as the text forms of PLY and OFF have them, parsed in parallel. Blank lines
/// and comments are left out. It ends before the first word that is no number.
class NumberTable {
 public:
  /// `body` is the end of `text`, which must outlive it.
  NumberTable(std::string_view body, std::string_view text);

  [[nodiscard]] std::span<const double> numbers() const { return numbers_; }
  /// Where each line starts in `numbers`, and then where the last one ends.
  [[nodiscard]] std::span<const std::size_t> row_starts() const { return row_starts_; }
  [[nodiscard]] std::size_t row_count() const { return row_starts_.size() - 1; }

  /// For errors: the line that one of the numbers is on.
  [[nodiscard]] std::string line_of_number(std::size_t index) const;

  /// For a reader that wants more than there is. It throws if a bad word is the cause.
  void blame_bad_word() const;

 private:
  std::string_view body_;
  std::string_view text_;
  std::vector<double> numbers_;
  std::vector<std::size_t> row_starts_{0};
  std::string bad_word_;
  const char* bad_line_ = nullptr;
};

}  // namespace spinney
