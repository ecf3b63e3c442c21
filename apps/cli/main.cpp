#include <csignal>
#include <new>

#include "commands.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

void run(const Request& request) {
  if (request.command == Command::cache) {
    run_cache(request);
    return;
  }
  try {
    Subject subject = load_subject(request);
    if (request.command == Command::info && subject.model) {
      run_info(request, subject, *subject.model);
    } else if (request.command == Command::convert && subject.model) {
      save_model(request.converted, *subject.model);
    } else if (request.command == Command::bench) {
      run_bench(request, subject);
    } else {
      run_render(request, subject);
    }
    report_warnings(request, subject);
  } catch (const std::bad_alloc&) {
    throw Error((request.model.empty() ? "demo" : request.model.string()) +
                ": there is not enough memory");
  }
}

}  // namespace
}  // namespace spinney::cli

int main(int count, char** arguments) {
  using namespace spinney::cli;
  // Past a limit on file size, or into a closed pipe, a write should fail, so that temporary files
  // are cleared away.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
  try {
    if (spinney::serve_import(count, arguments)) return 0;
    if (const std::optional<Request> request = parse_command_line(count, arguments)) run(*request);
    return 0;
  } catch (const UsageError& error) {
    complain(std::string(error.what()) + " (see spinney --help)");
    return 2;
  } catch (const std::exception& error) {
    complain(error.what());
    return 1;
  }
}
