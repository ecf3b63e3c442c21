#include "core/choose.hpp"

#include <algorithm>

#include "core/fail.hpp"

namespace spinney {

std::size_t choose(const NameOrIndex& choice, std::span<const std::string> names,
                   std::string_view noun) {
  const std::string& text = choice.text();
  if (const auto named = std::ranges::find(names, text);
      !choice.is_index() && named != names.end()) {
    return static_cast<std::size_t>(named - names.begin());
  }
  std::string listed;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (text == std::to_string(i)) return i;
    listed += fmt::format("{}{} {}", i == 0 ? "" : ", ", i,
                          names[i].empty() ? "(unnamed)" : '"' + names[i] + '"');
  }
  fail(ErrorKind::misuse, "there is no {} {}; there {}", noun,
       choice.is_index() ? text : '"' + text + '"',
       names.empty() ? "are none" : (names.size() == 1 ? "is only " : "are ") + listed);
}

}  // namespace spinney
