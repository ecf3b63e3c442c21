#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>

namespace spinney {

enum class ErrorKind : std::uint8_t {
  misuse,        ///< An argument or an option is wrong.
  missing_file,  ///< A file that is needed does not exist.
  bad_file,      ///< A file is malformed, is of another kind, or names what it may not read.
  limit,         ///< A limit on size, count, time or memory was reached.
  cancelled,     ///< Through a `Progress`.
  device,        ///< A GPU or a window is missing, lost or out of memory.
  system,        ///< The system refused to read, to write or to start a process.
};

/// What the library throws. For bad input, `what()` names the file, the place and the cause; for
/// misuse, the function and the value. It is always one line. An option that bears on the error is
/// named between backticks, as in `limits.vertices`.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, ErrorKind kind = ErrorKind::misuse)
      : std::runtime_error(message), kind_(kind) {}

  [[nodiscard]] ErrorKind kind() const { return kind_; }

 private:
  ErrorKind kind_;
};

/// Escapes control characters, so that a name from a file can neither break a message's line nor
/// steer a terminal.
[[nodiscard]] std::string one_line(std::string_view text);

}  // namespace spinney
