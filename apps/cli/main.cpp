#include <unistd.h>

#include <new>

#include "commands.hpp"
#include "text.hpp"
#include "watchdog.hpp"

namespace spinney::cli {
namespace {

/// The viewer is a program of its own, so that this one needs no library of any window system.
[[noreturn]] void become_viewer(char** arguments) {
  const std::filesystem::path viewer =
      std::filesystem::read_symlink("/proc/self/exe").parent_path() / "spinney-view";
  ::execv(viewer.c_str(), arguments);
  throw Error(viewer.string() + R"(: the viewer is not there; the package spinney-viewer has it, )"
                                R"("scripts/run view" builds it, and "spinney render" needs none)");
}

Subject load_within_limits(const Request& request) {
  const std::jthread watchdog =
      request.command == Command::demo ? std::jthread() : start_watchdog(request);
  return load_subject(request);
}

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
    Subject subject = load_within_limits(request);
    if (request.command != Command::info) {
      settle_options(request, subject.setting, request.loading.threads);
      fit_options(request, subject);
    }
    if (request.command == Command::info) {
      run_info(request, subject);
    } else if (request.command == Command::convert) {
      run_convert(request, subject);
    } else {
      Engine engine = make_engine(request);
      if (request.command == Command::bench) {
        run_bench(request, engine, subject);
      } else {
        run_render(request, engine, subject);
      }
      for (const std::string& warning : engine.warnings()) complain("warning: " + warning);
    }
    report_warnings(request, subject);
    return 0;
  } catch (const std::bad_alloc&) {
    throw Error(request.subject_name() + ": there is not enough memory");
  }
}

}  // namespace
}  // namespace spinney::cli

int main(int count, char** arguments) {
  using namespace spinney::cli;
  return run_program(count, arguments, [&](const Request& request) {
    if (request.command == Command::view) become_viewer(arguments);
    return run(request);
  });
}
