// The child is handed four descriptors: the source, a file for its answer, a socket that closes at
// its death, and a file for side files. It asks for one of a resolver's by sending its path over
// the socket.

#include "formats/assimp/child_import.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <cstring>

#include "core/digest.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/system/child_process.hpp"
#include "core/system/descriptor.hpp"
#include "formats/common/serialize.hpp"
#include "formats/format_table.hpp"
#include "formats/spny/spny.hpp"

namespace spinney {
namespace {

constexpr std::string_view job_word = "--serve-import";

/// The child's second argument, as JSON.
struct ImportRequest {
  std::string name;
  std::optional<std::filesystem::path> folder;
  std::optional<std::filesystem::path> asset_root;
  bool has_resolver = false;
  int threads = 0;
  LoadLimits limits;
};

SPINNEY_FIELDS(ImportRequest, name, folder, asset_root, has_resolver, threads, limits)

enum ChildDescriptor : std::uint8_t {
  source_number = 3,
  answer_number,
  lifeline_number,
  side_number
};

/// False if the child has ended instead of asking.
bool serve_side_file(const Descriptor& lifeline, const Descriptor& side, const Resolver& resolver) {
  std::array<char, 8192> request{};  // A mark, since an empty message is the end, and the path.
  const ssize_t length = ::recv(lifeline.number(), request.data(), request.size(), 0);
  if (length <= 0 || !resolver) return false;
  const auto content = resolver({request.data() + 1, static_cast<std::size_t>(length - 1)});
  check_call(::ftruncate(side.number(), 0) == 0 && ::lseek(side.number(), 0, SEEK_SET) == 0);
  if (content) check_call(side.write_all(*content));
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
void watch(const ChildProcess& child, const Descriptor& lifeline, const Allowance& allowance,
           FunctionRef<bool()> serve) {
  constexpr int milliseconds_between_looks = 10;

  for (pollfd end{lifeline.number(), POLLIN, 0};
       ::poll(&end, 1, milliseconds_between_looks) <= 0 || serve();) {
    cancellation_point();
    const std::string cause = allowance.overrun_by(0, child.resident_bytes());
    if (!cause.empty()) refuse_load(cause);
  }
}

void answer_with(const Error& error, const Descriptor& output) {
  check_call(
      output.write_all(as_bytes(static_cast<char>(error.kind()) + std::string(error.what()))));
}

/// A .spny file, or else an error's kind in one byte and then its text.
void answer(const ImportRequest& request, const Descriptor& output) {
  try {
    const SharedBytes source = map_file(Descriptor(source_number));
    ModelBytes file = {source.bytes, request.name, request.folder};
    if (request.has_resolver) file.resolver = ask_for_side_file;
    const LoadOptions options = {
        .threads = request.threads, .asset_root = request.asset_root, .limits = request.limits};
    const UriReader uris(file, options);
    // The parent keeps the time.
    LoadGuard guard = {{seconds(INFINITY), request.limits.memory_bytes.value_or(UINT64_MAX)}};
    const auto work = [&] {
      ModelData model = with_file(
          "", [&] { return format_of_content(file.bytes, file.name).read({file, uris, options}); });
      spny::write_model(std::move(model), {digest_of(source.bytes), uris.outcomes()},
                        [&](std::span<const Bytes> pieces) {
                          for (const Bytes piece : pieces) check_call(output.write_all(piece));
                        });
    };
    guard.run([&] { Workers(options.threads).run(work); });
  } catch (const Error& error) {
    answer_with(error, output);
  } catch (const std::bad_alloc&) {
    answer_with(Error("there is not enough memory", ErrorKind::limit), output);
  } catch (const std::exception& error) {
    answer_with(Error(error.what(), ErrorKind::bad_file), output);
  }
}

}  // namespace

SharedBytes import_in_child(const ModelBytes& file, const LoadOptions& options,
                            const std::filesystem::path& program, const Allowance& allowance) {
  const Descriptor source(make_memory_file(file.bytes));
  const Descriptor output(make_memory_file({}));
  const Descriptor side(make_memory_file({}));
  std::array<int, 2> ends = {-1, -1};
  check_call(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()) == 0);
  const Descriptor lifeline(ends[0]);
  Descriptor childs_end(ends[1]);

  ImportRequest request = {file.name,          file.folder,
                           options.asset_root, file.resolver != nullptr,
                           options.threads,    options.limits};
  request.limits.memory_bytes = allowance.bytes;
  ChildProcess child(
      "importer", program, built_in_importer(), {std::string(job_word), serialize(request).text()},
      {source.number(), output.number(), childs_end.number(), side.number()}, source_number);
  childs_end.close();
  watch(child, lifeline, allowance, [&] { return serve_side_file(lifeline, side, file.resolver); });
  if (const int status = child.stop(); WIFSIGNALED(status)) {
    fail("the importer crashed on it ({})", ::strsignal(WTERMSIG(status)));
  }
  SharedBytes result = map_file(output);
  if (result.bytes.empty()) fail("the importer ended without an answer");
  if (!spny::is_spny(result.bytes)) {
    fail(static_cast<ErrorKind>(result.bytes[0]), "{}", as_text(result.bytes).substr(1));
  }
  return result;
}

bool serve_import(int count, const char* const* arguments) {
  if (count != 3 || arguments[1] != job_word) return false;
  leave_nothing_behind();
  answer(deserialized<ImportRequest>(arguments[2]), Descriptor(answer_number));
  return true;
}

}  // namespace spinney
