#pragma once

#include <string>
#include <vector>

namespace spinney {

/// The paths in a text file, one on each line, however it was saved; "-" is standard input. A path
/// that is not there from the working folder is tried from the list's.
[[nodiscard]] std::vector<std::string> read_path_list(const std::string& list);

}  // namespace spinney
