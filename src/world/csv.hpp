#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spinney::world {

/// The rows of a table as a spreadsheet saves it: in UTF-8, with any line ends, parted by commas,
/// semicolons, tabs, bars or spaces, and quoted as in RFC 4180.
class CsvRows {
 public:
  /// The text must outlive it. A # before the first row is dropped, since NumPy puts one before its
  /// headings.
  CsvRows(std::string_view text, std::size_t lines_to_skip);

  /// Without blanks around them. It passes over rows that are blank, and is false
  /// at the end. Throws for a quote that is not closed.
  bool next(std::vector<std::string>& cells);

  /// Where that row starts, from 1.
  [[nodiscard]] std::size_t line() const { return line_; }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] bool starts_with_mark() const { return starts_with_mark_; }
  /// Whether that row starts with a # outside quotes, and so may be a comment.
  [[nodiscard]] bool is_marked() const { return is_marked_; }

 private:
  void skip_line();
  [[nodiscard]] std::string take_cell();

  std::string_view rest_;
  bool starts_with_mark_ = false;
  bool is_marked_ = false;
  char separator_ = ' ';
  std::size_t line_ = 0;
  std::size_t next_line_ = 1;
};

}  // namespace spinney::world
