#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

#include "spinney/core/error.hpp"

namespace spinney {

/// Replaces control characters, so that a name from a file can neither break a message's line nor
/// steer a terminal.
[[nodiscard]] std::string one_line(std::string_view text);

[[noreturn]] void throw_error(std::string_view message);

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<const Arguments&...> format,
                       const Arguments&... arguments) {
  throw_error(fmt::format(format, arguments...));
}

/// Runs `work`, and puts `place` in front of any error that it throws.
template <class Work>
auto with_place(std::string_view place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    fail("{}: {}", place, error.what());
  }
}

}  // namespace spinney
