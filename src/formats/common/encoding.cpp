#include "formats/common/encoding.hpp"

#include <iconv.h>
#include <simdjson.h>
#include <utf8proc.h>

#include <array>

#include "core/fail.hpp"
#include "core/system/descriptor.hpp"

namespace spinney {
namespace {

/// Half of a surrogate pair, as a cut name leaves, becomes U+FFFD.
std::string from_utf16(std::string_view bytes) {
  const char* encoding = bytes[0] == 0 || bytes[0] == '\xfe' ? "UTF-16BE" : "UTF-16LE";
  iconv_t converter = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    fail(ErrorKind::system, "{} cannot be decoded: {}", encoding, system_reason());
  }
  std::string text(bytes.size() / 2 * 3, '\0');
  char* from = const_cast<char*>(bytes.data());
  char* to = text.data();
  std::size_t left = bytes.size();
  for (std::size_t room = text.size();
       ::iconv(converter, &from, &left, &to, &room) != 0 && errno == EILSEQ;
       from += 2, left -= 2, room -= 3) {
    to += std::string_view("\ufffd").copy(to, 3);
  }
  ::iconv_close(converter);
  return {text.data(), to};
}

}  // namespace

bool is_utf8(std::string_view bytes) { return simdjson::validate_utf8(bytes); }

std::string_view without_byte_order_mark(std::string_view bytes, std::string& storage) {
  if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff")) {
    bytes = storage = from_utf16(bytes);
  }
  while (bytes.starts_with("\ufeff")) bytes.remove_prefix(3);
  return bytes;
}

std::string_view to_utf8(std::string_view bytes, std::string& storage) {
  // Without a mark, UTF-16 shows by the zero half of its first ASCII character.
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) bytes = storage = from_utf16(bytes);
  bytes = without_byte_order_mark(bytes, storage);
  return is_utf8(bytes) ? bytes : storage = repair_utf8(bytes);
}

std::string repair_utf8(std::string_view bytes) {
  return repair_utf8(bytes, [](unsigned char latin1) {
    std::array<utf8proc_uint8_t, 4> units{};
    return std::string(units.begin(), units.begin() + utf8proc_encode_char(latin1, units.data()));
  });
}

std::string repair_utf8(std::string_view bytes, FunctionRef<std::string(unsigned char)> replace) {
  std::string text;
  while (!bytes.empty()) {
    utf8proc_int32_t code = 0;
    const auto length = utf8proc_iterate(as_unsigned(as_bytes(bytes)), std::ssize(bytes), &code);
    const std::string_view part =
        bytes.substr(0, length < 0 ? 1 : static_cast<std::size_t>(length));
    text += length < 0 ? replace(static_cast<unsigned char>(part[0])) : part;
    bytes.remove_prefix(part.size());
  }
  return text;
}

}  // namespace spinney
