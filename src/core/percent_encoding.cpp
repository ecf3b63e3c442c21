#include "core/percent_encoding.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdint>

namespace spinney {

std::string percent_encoded(std::string_view path) {
  std::string url;
  for (const char letter : path) {
    const char lower = static_cast<char>(letter | 0x20);
    const bool is_plain = (lower >= 'a' && lower <= 'z') || (letter >= '0' && letter <= '9') ||
                          std::string_view("/._-").find(letter) != std::string_view::npos;
    url +=
        is_plain ? std::string{letter} : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
  }
  return url;
}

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

}  // namespace spinney
