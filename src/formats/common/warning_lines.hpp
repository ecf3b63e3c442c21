#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace spinney {

/// Each warning once, as a line that names the file.
[[nodiscard]] std::vector<std::string> warning_lines(const std::vector<std::string>& warnings,
                                                     std::string_view file);

}  // namespace spinney
