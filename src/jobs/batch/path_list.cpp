#include "jobs/batch/path_list.hpp"

#include <algorithm>
#include <filesystem>
#include "core/fail.hpp"
#include "core/system/descriptor.hpp"
#include "core/system/read_file.hpp"
#include "formats/common/encoding.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

std::string_view bare(std::string_view line) {
  constexpr std::string_view blanks = " \t\x1a";
  line.remove_prefix(std::min(line.find_first_not_of(blanks), line.size()));
  line = line.substr(0, line.find_last_not_of(blanks) + 1);
  const bool is_quoted = line.size() > 1 && line.starts_with('"') && line.ends_with('"');
  return is_quoted ? line.substr(1, line.size() - 2) : line;
}

/// The first spelling that exists. Failing that, the line is a comment or a missing file.
std::string locate(std::string_view line, const fs::path& list_folder) {
  std::string with_slashes(bare(line));
  std::ranges::replace(with_slashes, '\\', '/');
  for (const fs::path& folder : {fs::path(), list_folder}) {
    for (const std::string_view spelling : {line, bare(line), std::string_view(with_slashes)}) {
      if (std::error_code error; fs::exists(folder / spelling, error)) return folder / spelling;
    }
  }
  return with_slashes.starts_with('#') ? "" : std::string(bare(line));
}

}  // namespace

std::vector<std::string> read_path_list(const std::string& list) {
  const SharedBytes file = with_file(list + ": the list cannot be read", [&] {
    return list == "-" ? read_to_end(Descriptor(::dup(STDIN_FILENO))) : read_file(list);
  });
  std::string storage;
  const std::string_view text = without_byte_order_mark(as_text(file.bytes), storage);
  const fs::path folder = fs::path(list).parent_path();
  std::vector<std::string> paths;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find_first_of(std::string_view("\r\n\0", 3)));
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
    if (bare(line).empty()) continue;
    if (std::string path = locate(line, folder); !path.empty()) paths.push_back(std::move(path));
  }
  return paths;
}

}  // namespace spinney
