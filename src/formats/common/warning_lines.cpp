#include "formats/common/warning_lines.hpp"

#include <set>

#include "core/fail.hpp"

namespace spinney {

std::vector<std::string> warning_lines(const std::vector<std::string>& warnings,
                                       std::string_view file) {
  constexpr std::size_t max_lines = 50;
  std::set<std::string_view> seen;
  std::vector<std::string> lines;
  for (const std::string& warning : warnings) {
    if (seen.insert(warning).second && lines.size() < max_lines) {
      lines.push_back(one_line(fmt::format("{}: {}", file, warning)));
    }
  }
  if (seen.size() > max_lines) {
    lines.push_back(
        one_line(fmt::format("{}: and {} more warnings", file, seen.size() - max_lines)));
  }
  return lines;
}

}  // namespace spinney
