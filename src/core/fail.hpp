#pragma once

#include <fmt/core.h>

#include "spinney/core/error.hpp"

namespace spinney {

/// The same checks serve arguments and files, so this is misuse until `with_file` blames a file.
class InvalidValue : public Error {
 public:
  explicit InvalidValue(std::string_view message) : Error(one_line(message)) {}
};

[[noreturn]] void throw_error(std::string_view message);

template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<const Arguments&...> format,
                       const Arguments&... arguments) {
  throw_error(fmt::format(format, arguments...));
}

template <class... Arguments>
[[noreturn]] void fail(ErrorKind kind, fmt::format_string<const Arguments&...> format,
                       const Arguments&... arguments) {
  throw Error(one_line(fmt::format(format, arguments...)), kind);
}

/// Throws the same kind of error, with `place`, if there is one, in front of its message.
[[noreturn]] void rethrow_at(std::string_view place, const Error& error);

/// Runs `work`, and puts `place` in front of any error that it throws.
template <class Work>
auto with_place(std::string_view place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    rethrow_at(place, error);
  }
}

/// Likewise for work on a file's content, where an invalid value means a bad file.
template <class Work>
auto with_file(std::string_view name, const Work& work) {
  try {
    return with_place(name, work);
  } catch (const InvalidValue& error) {
    throw Error(error.what(), ErrorKind::bad_file);
  }
}

}  // namespace spinney
