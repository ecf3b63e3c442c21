#include <csignal>
#include <new>

#include "commands.hpp"
#include "text.hpp"

namespace spinney::cli {
namespace {

/// Returns the exit status.
int run(Request request) {
  if (request.command == Command::batch) return run_batch(std::move(request)) ? 0 : 1;
  if (request.command == Command::cache || request.command == Command::devices) {
    (request.command == Command::cache ? run_cache : run_devices)(request);
    return 0;
  }
  try {
    if (request.command == Command::grow) {
      run_grow(request);
      return 0;
    }
    Subject subject = load_subject(request);
    if (request.command != Command::info) {
      settle_options(request, subject.setting, request.loading.threads);
    }
    if (request.command == Command::info) {
      run_info(request, subject);
    } else if (request.command == Command::convert) {
      run_convert(request, subject);
    } else if (request.command == Command::bench) {
      run_bench(request, subject);
    } else {
      Engine engine = make_engine(request);
      run_render(request, engine, subject);
    }
    report_warnings(request, subject);
    return 0;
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
