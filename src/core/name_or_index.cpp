#include "spinney/core/name_or_index.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace spinney {

std::size_t NameOrIndex::find_in(std::span<const std::string> names, std::string_view noun) const {
  if (const auto named = std::ranges::find(names, text_); !is_index_ && named != names.end()) {
    return static_cast<std::size_t>(named - names.begin());
  }
  std::string listed;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (text_ == std::to_string(i)) return i;
    listed += fmt::format("{}{} {}", i == 0 ? "" : ", ", i,
                          names[i].empty() ? "(unnamed)" : '"' + names[i] + '"');
  }
  fail("there is no {} {}; there {}", noun, is_index_ ? text_ : '"' + text_ + '"',
       names.empty() ? "are none" : (names.size() == 1 ? "is only " : "are ") + listed);
}

}  // namespace spinney
