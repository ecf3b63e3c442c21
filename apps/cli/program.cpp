#include <csignal>

#include "commands.hpp"
#include "text.hpp"

namespace spinney::cli {

int run_program(int count, char** arguments, const std::function<int(const Request&)>& run) {
  // Past a limit on file size, or into a closed pipe, a write should fail, so that temporary files
  // are cleared away.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  try {
    if (serve_import(count, arguments)) return 0;
    const std::optional<Request> request = parse_command_line(count, arguments);
    return request ? run(*request) : 0;
  } catch (const UsageError& error) {
    complain(std::string(error.what()) + " (see spinney --help)");
    return 2;
  } catch (const std::exception& error) {
    complain(error.what());
    return 1;
  }
}

}  // namespace spinney::cli
