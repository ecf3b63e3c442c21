#include "core/fail.hpp"

namespace spinney {

std::string one_line(std::string_view text) {
  std::string line;
  for (const char letter : text) {
    const auto code = static_cast<unsigned char>(letter);
    if (code < 0x20 || code == 0x7f) {
      line += fmt::format("\\x{:02x}", code);
    } else {
      line += letter;
    }
  }
  return line;
}

void throw_error(std::string_view message) { throw InvalidValue(message); }

void rethrow_at(std::string_view place, const Error& error) {
  const std::string message = fmt::format("{}{}{}", place, place.empty() ? "" : ": ", error.what());
  if (dynamic_cast<const InvalidValue*>(&error) != nullptr) throw_error(message);
  fail(error.kind(), "{}", message);
}

}  // namespace spinney
