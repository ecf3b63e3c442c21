#include "text.hpp"

#include <fmt/core.h>

#include <cstdio>

#include "core/descriptor.hpp"
#include "core/fail.hpp"

namespace spinney::cli {
namespace {

bool is_control(char letter) { return static_cast<unsigned char>(letter) < 0x20 || letter == 0x7f; }

/// The length of the UTF-8 character that starts the text, by Unicode's table 3-7, or 0.
std::size_t character_length(std::string_view text) {
  const auto is_between = [&](std::size_t i, int low, int high) {
    return i < text.size() && static_cast<unsigned char>(text[i]) >= low &&
           static_cast<unsigned char>(text[i]) <= high;
  };
  const auto follows = [&](std::size_t i) { return is_between(i, 0x80, 0xbf); };
  if (is_between(0, 0, 0x7f)) return 1;
  if (is_between(0, 0xc2, 0xdf) && follows(1)) return 2;
  const int low = text[0] == '\xe0' ? 0xa0 : (text[0] == '\xf0' ? 0x90 : 0x80);
  const int high = text[0] == '\xed' ? 0x9f : (text[0] == '\xf4' ? 0x8f : 0xbf);
  if (!is_between(1, low, high) || !follows(2)) return 0;
  if (is_between(0, 0xe0, 0xef)) return 3;
  return is_between(0, 0xf0, 0xf4) && follows(3) ? 4 : 0;
}

std::string json_string(std::string_view text, bool keeps_bytes) {
  std::string result = "\"";
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0) {
      result +=
          keeps_bytes ? fmt::format("\\udc{:02x}", static_cast<unsigned char>(text[0])) : "\\ufffd";
    } else if (is_control(text[0])) {
      result += fmt::format("\\u{:04x}", int{text[0]});
    } else {
      if (text[0] == '"' || text[0] == '\\') result += '\\';
      result += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return result + '"';
}

}  // namespace

std::string to_json(std::string_view text) { return json_string(text, false); }
std::string path_to_json(std::string_view path) { return json_string(path, true); }

std::string to_json(const DVec3& vector) {
  // Adding zero turns minus zero into zero.
  return fmt::format("[{}, {}, {}]", vector.x + 0.0, vector.y + 0.0, vector.z + 0.0);
}

std::string to_json(std::span<const std::string> texts) {
  std::vector<std::string> quoted;
  for (const std::string& text : texts) quoted.push_back(to_json(text));
  return '[' + joined(quoted) + ']';
}

std::string to_html(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = character_length(text);
    if (length == 0 || is_control(text[0])) {
      result += "&#65533;";
    } else if (std::string_view("<>&\"'").find(text[0]) != std::string_view::npos) {
      result += fmt::format("&#{};", int{text[0]});
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return result;
}

std::string joined(std::span<const std::string> parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw Error("standard output cannot be written: " + system_reason());
  }
}

void complain(std::string_view message) {
  std::fprintf(stderr, "spinney: %s\n", one_line(message).c_str());
}

}  // namespace spinney::cli
