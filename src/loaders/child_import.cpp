// The child is a fresh program, since a fork of one that has threads may hold their locks. It is
// handed four descriptors: the source, a file for its answer, a socket that closes at its death,
// and a file for side files. It asks for one of a resolver's by sending its path over the socket.
// The built-in importer is run from a fifth.

#include "loaders/child_import.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "core/child_process.hpp"
#include "core/descriptor.hpp"
#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "loaders/assimp.hpp"
#include "loaders/spny.hpp"

namespace spinney {
namespace {

constexpr std::string_view job_word = "--serve-import";
enum Argument : std::uint8_t {
  job = 1,
  name,
  folder,
  asset_root,
  has_resolver,
  threads,
  file_bytes,
  picture_side,
  nesting,
  texels,
  memory_bytes,
  argument_count
};
enum ChildDescriptor : std::uint8_t {
  source_number = 3,
  answer_number,
  lifeline_number,
  side_number,
  program_number,
  spare
};

void write_or_fail(const Descriptor& file, Bytes bytes) {
  if (!file.write_all(bytes)) fail("the importer cannot be run: {}", system_reason());
}

/// With a number above the child's, so that handing one over cannot close another.
int out_of_the_way(int number) {
  const Descriptor original(number);
  const int moved = original.is_open() ? ::fcntl(number, F_DUPFD_CLOEXEC, int{spare}) : -1;
  if (moved < 0) fail("the importer cannot be run: {}", system_reason());
  return moved;
}

/// A file in memory that may be run.
int make_program_file() {
  constexpr unsigned is_executable =
      0x10;  // MFD_EXEC, which Linux wants from 6.3 on, and refuses before.
  const int file = ::memfd_create("spinney-importer", MFD_CLOEXEC | is_executable);
  return file >= 0 ? file : ::memfd_create("spinney-importer", MFD_CLOEXEC);
}

/// An empty argument is no path, and "." before a slash changes none.
std::string to_argument(const std::optional<std::filesystem::path>& path) {
  return path ? (*path / ".").string() : "";
}

std::optional<std::filesystem::path> to_path(std::string_view argument) {
  return argument.empty() ? std::nullopt : std::optional<std::filesystem::path>(argument);
}

class Child {
 public:
  Child(std::vector<std::string> words, const std::array<int, 5>& descriptors) {
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int number = source_number;
    for (const int given : descriptors) posix_spawn_file_actions_adddup2(&actions, given, number++);
    posix_spawn_file_actions_addclosefrom_np(&actions, spare);
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
      posix_spawn_file_actions_addopen(&actions, stream, "/dev/null", O_RDWR, 0);
    }
    errno = ::posix_spawnp(&id_, arguments[0], &actions, nullptr, arguments.data(), environ);
    const std::string reason = errno != 0 ? system_reason() : "";
    posix_spawn_file_actions_destroy(&actions);
    if (!reason.empty()) fail("the importer \"{}\" cannot be run: {}", words[0], reason);
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { stop(); }

  [[nodiscard]] std::uint64_t resident_bytes() const { return resident_bytes_of(id_); }

  /// Returns its status.
  int stop() { return id_ == 0 ? 0 : stop_child(std::exchange(id_, 0)); }

 private:
  pid_t id_ = 0;
};

/// False if the child has ended instead of asking.
bool serve_side_file(const Descriptor& lifeline, const Descriptor& side, const Resolver& resolver) {
  std::array<char, 8192> request{};  // A mark, since an empty message is the end, and the path.
  const ssize_t length = ::recv(lifeline.number(), request.data(), request.size(), 0);
  if (length <= 0 || !resolver) return false;
  const auto content = resolver({request.data() + 1, static_cast<std::size_t>(length - 1)});
  if (::ftruncate(side.number(), 0) != 0 || ::lseek(side.number(), 0, SEEK_SET) != 0) {
    fail("the importer cannot be run: {}", system_reason());
  }
  if (content) write_or_fail(side, *content);
  return ::send(lifeline.number(), content ? "y" : "n", 1, MSG_NOSIGNAL) == 1;
}

std::optional<std::vector<std::byte>> ask_for_side_file(std::string_view path) {
  const std::string request = fmt::format("?{}", path);
  char reply = 0;
  ::send(lifeline_number, request.data(), request.size(), MSG_NOSIGNAL);
  if (::recv(lifeline_number, &reply, 1, 0) != 1 || reply != 'y') return std::nullopt;
  const SharedBytes content = map_file(Descriptor(::dup(side_number)));
  return std::vector(content.bytes.begin(), content.bytes.end());
}

/// Memory is watched rather than capped, since a cap counts address space that is never touched.
void watch(const Child& child, const Descriptor& lifeline, const Allowance& allowance,
           FunctionRef<bool()> serve) {
  constexpr int milliseconds_between_looks = 10;

  for (pollfd end{lifeline.number(), POLLIN, 0};
       ::poll(&end, 1, milliseconds_between_looks) <= 0 || serve();) {
    cancellation_point();
    if (child.resident_bytes() > allowance.bytes) refuse_load(allowance.out_of_memory());
  }
}

/// A .spny file, or else the text of an error.
void answer(const char* const* arguments, const Descriptor& output) {
  try {
    const SharedBytes source = map_file(Descriptor(source_number));
    ModelBytes file = {source.bytes, arguments[name], to_path(arguments[folder])};
    if (std::stoi(arguments[has_resolver]) != 0) file.resolver = ask_for_side_file;
    const LoadOptions options = {.threads = std::stoi(arguments[threads]),
                                 .asset_root = to_path(arguments[asset_root]),
                                 .limits = {.file_bytes = std::stoull(arguments[file_bytes]),
                                            .picture_side = std::stoi(arguments[picture_side]),
                                            .nesting = std::stoi(arguments[nesting]),
                                            .texels = std::stoull(arguments[texels])}};
    const UriReader uris(file, options);
    // The parent keeps the time.
    LoadGuard guard = {{seconds(INFINITY), std::stoull(arguments[memory_bytes])}};
    const ScopedValue guarded(LoadGuard::current(), &guard);
    Workers(options.threads).run([&] {
      ModelData model =
          assimp::read_model(file, identify_model(file.bytes, file.name), uris, options.limits);
      spny::write_model(std::move(model), {digest_of(source.bytes), uris.outcomes()},
                        [&](std::span<const Bytes> pieces) {
                          for (const Bytes piece : pieces) write_or_fail(output, piece);
                        });
    });
  } catch (const std::bad_alloc&) {
    write_or_fail(output, as_bytes("there is not enough memory"));
  } catch (const std::exception& error) {
    write_or_fail(output, as_bytes(error.what()));
  }
}

}  // namespace

SharedBytes import_in_child(const ModelBytes& file, const LoadOptions& options,
                            const std::filesystem::path& program, const Allowance& allowance) {
  const Descriptor source(out_of_the_way(::memfd_create("source", MFD_CLOEXEC)));
  const Descriptor output(out_of_the_way(::memfd_create("answer", MFD_CLOEXEC)));
  const Descriptor side(out_of_the_way(::memfd_create("side", MFD_CLOEXEC)));
  write_or_fail(source, file.bytes);
  const Descriptor built_in(out_of_the_way(make_program_file()));
  if (program.empty()) write_or_fail(built_in, built_in_importer());
  std::array<int, 2> ends = {-1, -1};
  if (::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    fail("the importer cannot be run: {}", system_reason());
  }
  const Descriptor lifeline(ends[0]);
  Descriptor childs_end(out_of_the_way(ends[1]));

  Child child(
      {program.empty() ? fmt::format("/proc/self/fd/{}", int{program_number}) : program.string(),
       std::string(job_word), file.name, to_argument(file.folder), to_argument(options.asset_root),
       file.resolver ? "1" : "0", std::to_string(options.threads),
       std::to_string(options.limits.file_bytes), std::to_string(options.limits.picture_side),
       std::to_string(options.limits.nesting), std::to_string(options.limits.texels),
       std::to_string(allowance.bytes)},
      {source.number(), output.number(), childs_end.number(), side.number(), built_in.number()});
  childs_end.close();
  watch(child, lifeline, allowance, [&] { return serve_side_file(lifeline, side, file.resolver); });
  if (const int status = child.stop(); WIFSIGNALED(status)) {
    fail("the importer crashed on it ({})", ::strsignal(WTERMSIG(status)));
  }
  SharedBytes result = map_file(output);
  if (result.bytes.empty()) fail("the importer ended without an answer");
  if (!spny::is_spny(result.bytes)) fail("{}", as_text(result.bytes));
  return result;
}

bool serve_import(int count, const char* const* arguments) {
  if (count != argument_count || arguments[job] != job_word) return false;
  leave_nothing_behind();
  answer(arguments, Descriptor(answer_number));
  return true;
}

}  // namespace spinney
