#pragma once

#include <spinney/spinney.hpp>
#include <stdexcept>

// What the command line and the viewer share.

namespace spinney::app {

/// The command line itself is wrong: exit status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `work`, and turns what it throws into a line and an exit status.
int run_program(int count, char** arguments, const std::function<int()>& work);

/// With Vulkan, if this build has it, and with this program as its own helper.
[[nodiscard]] JobContext make_context();

/// Throws if standard output does not take all of it.
void print(std::string_view text);

/// One line on standard error, with flags in place of the library's names for options.
void complain(std::string_view message);
void warn(std::span<const std::string> warnings);
[[nodiscard]] std::string with_flags(std::string_view message);

}  // namespace spinney::app
