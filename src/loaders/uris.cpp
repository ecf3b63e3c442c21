#include "loaders/uris.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>

#include "core/fail.hpp"
#include "core/text.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// A per cent sign without two hexadecimal digits after it stands for itself.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size());
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::uint8_t code = 0;
    const char* digits = text.data() + i + 1;
    if (text[i] == '%' && i + 2 < text.size() &&
        std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2) {
      decoded += static_cast<char>(code);
      i += 2;
    } else {
      decoded += text[i];
    }
  }
  return decoded;
}

constexpr std::uint8_t ignored = 64;
constexpr std::uint8_t invalid = 65;

constexpr std::array<std::uint8_t, 256> base64_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(invalid);
  std::uint8_t value = 0;
  for (const char digit :
       std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
    values[static_cast<std::uint8_t>(digit)] = value++;
  }
  values['-'] = values['+'];  // The alphabet for URLs.
  values['_'] = values['/'];
  for (const char blank : std::string_view("= \t\r\n"))
    values[static_cast<std::uint8_t>(blank)] = ignored;
  return values;
}();

std::string base64_decoded(std::string_view text) {
  std::string decoded;
  decoded.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const char digit : text) {
    const std::uint8_t value = base64_values[static_cast<std::uint8_t>(digit)];
    if (value == invalid) fail("the data: URI holds a character that is not base64");
    if (digit == '=') bit_count = 0;  // Some writers pad each piece of a long stream.
    if (value == ignored) continue;
    bits = bits << 6 | value;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      decoded += static_cast<char>(bits >> bit_count);
    }
  }
  return decoded;
}

SharedBytes read_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail("the data: URI has no comma before its data");
  const auto content = std::make_shared<std::string>(percent_decoded(uri.substr(comma + 1)));
  if (to_lower(uri.substr(0, comma)).ends_with("base64")) *content = base64_decoded(*content);
  return {as_bytes(*content), content};
}

/// Whether it starts at a root, a drive or a scheme.
bool is_absolute(std::string_view path) {
  const std::size_t mark = path.find_first_of(":/");
  return mark == 0 || path.substr(std::min(mark, path.size())).starts_with(":/");
}

/// The entry with this name, or else the first with this name in another letter case.
std::optional<fs::path> find_entry(const fs::path& folder, const fs::path& name) {
  std::error_code error;
  if (fs::exists(folder / name, error)) return folder / name;
  const std::string wanted = to_lower(name.native());
  std::optional<fs::path> found;
  for (fs::directory_iterator entry(folder.empty() ? "." : folder, error), end;
       !error && entry != end; entry.increment(error)) {
    const bool matches = to_lower(entry->path().filename().native()) == wanted;
    if (matches && (!found || entry->path() < *found)) found = entry->path();
  }
  return found;
}

std::optional<fs::path> find_file(const fs::path& folder, const fs::path& relative) {
  if (relative.native().find('\0') != std::string::npos) return std::nullopt;
  std::optional<fs::path> path = folder;
  for (const fs::path& name : relative.lexically_normal()) {
    path = find_entry(*path, name);
    if (!path) return std::nullopt;
  }
  std::error_code error;
  return fs::is_regular_file(*path, error) ? path : std::nullopt;
}

}  // namespace

bool is_data_uri(std::string_view uri) { return to_lower(uri.substr(0, 5)) == "data:"; }

SharedBytes UriReader::read(std::string_view uri, std::string& remark) const {
  if (is_data_uri(uri)) return read_data_uri(uri);
  if (!folder_) fail("\"{}\" cannot be read: the model came from memory, without a folder", uri);
  const auto open = [&](const fs::path& path) {
    return with_place(fmt::format("\"{}\"", uri), [&] { return map_file(path); });
  };

  std::array<std::string, 2> spellings = {percent_decoded(uri), std::string(uri)};
  for (std::string& path : spellings) {
    std::ranges::replace(path, '\\', '/');
    if (is_absolute(path)) continue;
    if (const auto found = find_file(*folder_, path)) return open(*found);
  }
  for (const std::string& path : spellings) {
    if (const auto found = find_file(*folder_, fs::path(path).filename())) {
      remark =
          fmt::format("using \"{}\" beside the model for \"{}\"", found->filename().string(), uri);
      return open(*found);
    }
  }
  if (is_absolute(spellings[0])) {
    fail(
        "\"{}\" is an absolute path or a URL, which is not followed: put the file beside the model",
        uri);
  }
  fail("the file \"{}\" is missing", spellings[0]);
}

}  // namespace spinney
