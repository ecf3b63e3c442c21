#include "path_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <spinney/core/error.hpp>

#include "core/descriptor.hpp"

namespace spinney::cli {
namespace {

namespace fs = std::filesystem;

std::string read_all(const std::string& list) {
  const auto close = [](std::FILE* opened) { std::fclose(opened); };
  const std::unique_ptr<std::FILE, decltype(close)> opened(
      list == "-" ? nullptr : std::fopen(list.c_str(), "rb"));
  std::FILE* file = list == "-" ? stdin : opened.get();
  std::string text;
  std::array<char, 65536> piece{};
  while (file != nullptr && std::feof(file) == 0 && std::ferror(file) == 0) {
    text.append(piece.data(), std::fread(piece.data(), 1, piece.size(), file));
  }
  if (file == nullptr || std::ferror(file) != 0) {
    throw Error(fmt::format("{}: the list cannot be read: {}", list, system_reason()));
  }
  return text;
}

/// PowerShell writes UTF-16. Other bytes stay, since names on disk can be in any encoding.
std::string without_marks(std::string text, const std::string& list) {
  if (const bool is_big_endian = text.starts_with("\xfe\xff");
      is_big_endian || text.starts_with("\xff\xfe")) {
    std::u16string units;
    for (std::size_t i = 0; i + 1 < text.size(); i += 2) {
      units += static_cast<char16_t>(static_cast<unsigned char>(text[i + !is_big_endian]) << 8 |
                                     static_cast<unsigned char>(text[i + is_big_endian]));
    }
    try {
      text = fs::path(units).string();
    } catch (const fs::filesystem_error&) {
      throw Error(list + ": the list is not valid UTF-16");
    }
  }
  while (text.starts_with("\xef\xbb\xbf")) text.erase(0, 3);
  return text;
}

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
  const std::string text = without_marks(read_all(list), list);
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

}  // namespace spinney::cli
