#include "world/csv.hpp"

#include <algorithm>

#include "core/fail.hpp"
#include "core/text.hpp"
#include "formats/common/text_lines.hpp"

namespace spinney::world {
namespace {

/// A comma comes last, since beside any of the others it is a decimal one.
char separator_of(std::string_view line) {
  std::string unquoted;
  bool is_quoted = false;
  for (const char letter : without_blanks_around(line)) {
    is_quoted ^= letter == '"';
    if (!is_quoted) unquoted += letter;
  }
  for (const char separator : {';', '\t', '|', ','}) {
    if (unquoted.find(separator) != std::string::npos) return separator;
  }
  return to_lower(unquoted).starts_with("point") ? ',' : ' ';
}

}  // namespace

CsvRows::CsvRows(std::string_view text, std::size_t lines_to_skip) : rest_(text) {
  while (next_line_ <= lines_to_skip) skip_line();
  const auto first_line = [&] { return rest_.substr(0, rest_.find_first_of("\r\n")); };
  while (!rest_.empty() && without_blanks_around(first_line()).empty()) skip_line();
  starts_with_mark_ = rest_.starts_with('#');
  if (starts_with_mark_) rest_.remove_prefix(1);
  separator_ = separator_of(first_line());
  if (rest_.starts_with("sep=") && first_line().size() > 4) {  // Excel's.
    separator_ = rest_[4];
    skip_line();
  }
}

void CsvRows::skip_line() {
  rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(rest_.size(), 1));
  ++next_line_;
}

std::string CsvRows::take_cell() {
  while (rest_.starts_with(' ')) rest_.remove_prefix(1);
  std::string cell;
  for (bool is_first = true; rest_.starts_with('"'); is_first = false) {
    const std::size_t end = rest_.find('"', 1);
    // It may be a comment, whose quotes must not take in the rows below.
    if (is_marked_ && (end == std::string_view::npos ||
                       rest_.substr(0, end).find_first_of("\r\n") != std::string_view::npos)) {
      break;
    }
    if (end == std::string_view::npos) fail("a quote is not closed");
    cell += is_first ? rest_.substr(1, end - 1) : rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
  }
  next_line_ += static_cast<std::size_t>(std::ranges::count(cell, '\n'));
  const std::string_view plain =
      rest_.substr(0, rest_.find_first_of(std::string{separator_, '\r', '\n'}));
  rest_.remove_prefix(plain.size());
  return std::string(without_blanks_around(cell += plain));
}

bool CsvRows::next(std::vector<std::string>& cells) {
  while (!rest_.empty()) {
    line_ = next_line_;
    cells.clear();
    is_marked_ = rest_.starts_with('#');
    cells.push_back(take_cell());
    while (rest_.starts_with(separator_)) {
      rest_.remove_prefix(1);
      cells.push_back(take_cell());
    }
    skip_line();
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
    if (!cells.empty()) return true;
  }
  return false;
}

}  // namespace spinney::world
