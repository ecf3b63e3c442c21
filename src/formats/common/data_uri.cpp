#include "formats/common/data_uri.hpp"

#include <array>
#include <cstdint>

#include "core/fail.hpp"
#include "core/percent_encoding.hpp"
#include "core/text.hpp"

namespace spinney {
namespace {

constexpr std::uint8_t base64_filler = 64;
constexpr std::uint8_t not_base64 = 65;

constexpr std::array<std::uint8_t, 256> base64_values = [] {
  std::array<std::uint8_t, 256> values{};
  values.fill(not_base64);
  std::uint8_t value = 0;
  for (const char digit :
       std::string_view("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")) {
    values[static_cast<std::uint8_t>(digit)] = value++;
  }
  values['-'] = values['+'];  // The alphabet for URLs.
  values['_'] = values['/'];
  for (const char blank : std::string_view("= \t\r\n")) {
    values[static_cast<std::uint8_t>(blank)] = base64_filler;
  }
  return values;
}();

}  // namespace

std::string base64_decoded(std::string_view text, std::string_view name) {
  std::string decoded;
  decoded.reserve(text.size() / 4 * 3 + 2);
  std::uint32_t bits = 0;
  int bit_count = 0;
  for (const char digit : text) {
    const std::uint8_t value = base64_values[static_cast<std::uint8_t>(digit)];
    if (value == not_base64) fail("{} holds a character that is not base64", name);
    if (digit == '=') bit_count = 0;  // Some writers pad each piece of a long stream.
    if (value == base64_filler) continue;
    bits = bits << 6 | value;
    bit_count += 6;
    if (bit_count >= 8) {
      bit_count -= 8;
      decoded += static_cast<char>(bits >> bit_count);
    }
  }
  return decoded;
}

bool is_data_uri(std::string_view uri) { return to_lower(uri.substr(0, 5)) == "data:"; }

SharedBytes read_data_uri(std::string_view uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string_view::npos) fail("the data: URI has no comma before its data");
  const auto content = std::make_shared<std::string>(percent_decoded(uri.substr(comma + 1)));
  if (to_lower(uri.substr(0, comma)).ends_with("base64")) {
    *content = base64_decoded(*content, "the data: URI");
  }
  return {as_bytes(*content), content};
}

}  // namespace spinney
