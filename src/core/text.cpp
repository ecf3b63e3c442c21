#include "core/text.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

namespace spinney {
namespace {

std::uint32_t byte_at(std::string_view text, std::size_t index) {
  return static_cast<unsigned char>(text[index]);
}

void append_utf8(std::string& text, std::uint32_t code) {
  if (code < 0x80) {
    text += static_cast<char>(code);
    return;
  }
  const int followers = 1 + int{code >= 0x800} + int{code >= 0x10000};
  text += static_cast<char>((0xff80u >> followers) | (code >> (6 * followers)));
  for (int i = followers - 1; i >= 0; --i) {
    text += static_cast<char>(0x80 | ((code >> (6 * i)) & 0x3f));
  }
}

/// The length of the well-formed UTF-8 sequence that starts the text, or 0.
std::size_t sequence_length(std::string_view text) {
  const std::uint32_t lead = byte_at(text, 0);
  if (lead < 0x80) return 1;
  const auto length = static_cast<std::size_t>(std::countl_one(static_cast<std::uint8_t>(lead)));
  if (lead < 0xc2 || lead > 0xf4 || length > text.size()) return 0;
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte_at(text, i) & 0xc0) != 0x80) return 0;
  }
  return length;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = sequence_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

/// Keeps what is UTF-8 already: an edited file can be a mixture.
std::string from_latin1(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = sequence_length(text);
    if (length == 0) append_utf8(result, byte_at(text, 0));
    result += text.substr(0, length);
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return result;
}

std::string from_utf16(std::string_view text, bool is_big_endian) {
  const auto unit_at = [&](std::size_t i) {
    return byte_at(text, i + (is_big_endian ? 1 : 0)) | byte_at(text, i + (is_big_endian ? 0 : 1))
                                                            << 8;
  };
  std::string result;
  for (std::size_t i = 0; i + 1 < text.size(); i += 2) {
    std::uint32_t code = unit_at(i);
    if ((code & 0xfc00) == 0xd800 && i + 3 < text.size() && (unit_at(i + 2) & 0xfc00) == 0xdc00) {
      i += 2;
      code = 0x10000 + ((code & 0x3ff) << 10) + (unit_at(i) & 0x3ff);
    } else if ((code & 0xf800) == 0xd800) {
      code = 0xfffd;  // Half of a pair.
    }
    append_utf8(result, code);
  }
  return result;
}

}  // namespace

std::string to_lower(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

std::string_view to_utf8(std::string_view text, std::string& storage) {
  constexpr std::string_view utf8_mark = "\xef\xbb\xbf";
  if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff")) {
    storage = from_utf16(text.substr(2), text[0] == '\xfe');
    text = storage;
  } else if (text.size() >= 2 && (text[0] == 0) != (text[1] == 0)) {
    // Without a mark, UTF-16 shows by the zero half of its first ASCII character.
    storage = from_utf16(text, text[0] == 0);
    text = storage;
  } else if (!is_utf8(text)) {
    storage = from_latin1(text);
    text = storage;
  }
  while (text.starts_with(utf8_mark)) text.remove_prefix(utf8_mark.size());
  return text;
}

}  // namespace spinney
