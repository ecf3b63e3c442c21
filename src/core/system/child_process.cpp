#include "core/system/child_process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <oneapi/tbb/version.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <deque>
#include <fstream>

#include "core/fail.hpp"

namespace spinney {

namespace {

int wait_for(pid_t child) {
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

/// This process's environment, for a program that runs from memory. Such a program lies in no
/// folder, so it is told where this one found its libraries, which a wheel keeps to itself.
std::vector<std::string> environment_with_libraries() {
  constexpr std::string_view key = "LD_LIBRARY_PATH=";
  std::vector<std::string> variables;
  std::string search_path(key);
  for (char** variable = environ; *variable != nullptr; ++variable) {
    const std::string_view text = *variable;
    if (!text.starts_with(key)) {
      variables.emplace_back(text);
    } else if (text != key) {
      search_path = fmt::format("{}:", text);
    }
  }
  Dl_info library{};
  check_call(::dladdr(TBB_runtime_version(), &library) != 0);
  variables.push_back(search_path +
                      std::filesystem::absolute(library.dli_fname).parent_path().string());
  return variables;
}

/// As `exec` takes them.
std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

}  // namespace

void leave_nothing_behind() {
  // Not SIGKILL, so that a file which is being renamed is finished first.
  std::signal(SIGTERM, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  const rlimit no_core_files{};
  ::setrlimit(RLIMIT_CORE, &no_core_files);
}

double resident_bytes_of(pid_t process) {
  double pages = 0;
  std::ifstream(fmt::format("/proc/{}/statm", process)) >> pages >> pages;
  return pages * static_cast<double>(::sysconf(_SC_PAGESIZE));
}

int stop_child(pid_t child) {
  ::kill(child, SIGKILL);
  return wait_for(child);
}

bool read_more(int pipe, std::string& text) {
  std::array<char, 4096> piece{};
  const ssize_t count = ::read(pipe, piece.data(), piece.size());
  if (count > 0) text.append(piece.data(), static_cast<std::size_t>(count));
  return count != 0;
}

void check_call(bool has_succeeded) {
  if (!has_succeeded) fail(ErrorKind::system, "a child process cannot be run: {}", system_reason());
}

int make_memory_file(Bytes content) {
  constexpr unsigned may_be_run =
      0x10;  // MFD_EXEC: Linux wants it from 6.3 on, and refuses it before.
  Descriptor file(::memfd_create("spinney", MFD_CLOEXEC | may_be_run));
  if (!file.is_open()) file.reset(::memfd_create("spinney", MFD_CLOEXEC));
  check_call(file.is_open() && file.write_all(content));
  return file.release();
}

ChildProcess::ChildProcess(std::string_view role, const std::filesystem::path& program,
                           Bytes built_in, std::vector<std::string> arguments,
                           std::vector<int> descriptors, int first_descriptor) {
  const Descriptor executable(make_memory_file(program.empty() ? built_in : Bytes()));
  descriptors.push_back(executable.number());
  const int end = first_descriptor + static_cast<int>(descriptors.size());
  const std::string name =
      program.empty() ? fmt::format("/proc/self/fd/{}", end - 1) : program.string();
  arguments.insert(arguments.begin(), name);
  std::vector<std::string> variables = environment_with_libraries();

  // With numbers above the child's, so that handing one over cannot close another.
  std::deque<Descriptor> copies;
  for (const int given : descriptors) {
    check_call(copies.emplace_back(::fcntl(given, F_DUPFD_CLOEXEC, end)).is_open());
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  int number = first_descriptor;
  for (const Descriptor& copy : copies) {
    posix_spawn_file_actions_adddup2(&actions, copy.number(), number++);
  }
  posix_spawn_file_actions_addclosefrom_np(&actions, end);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO}) {
    if (stream >= first_descriptor) continue;
    posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_WRONLY, 0);
  }
  const int failure =
      ::posix_spawnp(&id_, name.c_str(), &actions, nullptr, pointers_to(arguments).data(),
                     program.empty() ? pointers_to(variables).data() : environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    fail(ErrorKind::system, "the {} \"{}\" cannot be run: {}", role, name,
         std::generic_category().message(failure));
  }
}

int ChildProcess::wait() { return id_ == 0 ? 0 : wait_for(std::exchange(id_, 0)); }

}  // namespace spinney
