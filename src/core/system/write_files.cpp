#include "core/system/write_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <set>

#include "core/fail.hpp"
#include "core/ids.hpp"
#include "core/system/descriptor.hpp"

namespace spinney {
namespace {

namespace fs = std::filesystem;

/// Unlike `canonical`, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int max_links = 40;
  std::error_code is_no_link;
  for (int i = 0; i < max_links; ++i) {
    const fs::path target = fs::read_symlink(path, is_no_link);
    if (is_no_link) break;
    path = path.parent_path() / target;
  }
  return path;
}

[[noreturn]] void fail_to_write(const fs::path& path) {
  const std::string reason = system_reason();
  fail(ErrorKind::system, "{}: cannot be written: {}", path.string(), reason);
}

void stop_if_interrupted(const fs::path& path) {
  if (DeferredSignals::is_any_waiting()) fail("{}: writing it was interrupted", path.string());
}

/// Devices and pipes have no old content to keep, and cannot be renamed over.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

void write_into(const Descriptor& output, const fs::path& path, FunctionRef<void(ByteSink)> write) {
  if (!output.is_open()) fail_to_write(path);
  write([&](Bytes piece) {
    stop_if_interrupted(path);
    if (!output.write_all(piece)) fail_to_write(path);
  });
}

}  // namespace

/// A file without a name vanishes however the process ends, so it has none for as long as it can.
class FileTransaction::File {
 public:
  File(const fs::path& given, std::size_t its_stage, mode_t mode)
      : path(given), target(follow_links(given)), stage(its_stage), mode_(mode) {}
  File(const File&) = delete;
  File& operator=(const File&) = delete;
  ~File() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
  }

  [[nodiscard]] fs::path folder() const { return target.parent_path() / "."; }

  /// False if the file system has no such files, or the system no way to name one later.
  bool open_nameless() {
    output.reset(::open(folder().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode_));
    if (::access(handle().c_str(), F_OK) != 0) output.close();
    return output.is_open();
  }

  /// If it is not open, it is made under that name.
  void take_temporary_name() {
    while (temporary_.empty()) {
      const fs::path name =
          folder() / fmt::format(".spinney-{}-{}.tmp", ::getpid(), unique_number());
      const int result =
          output.is_open()
              ? ::linkat(AT_FDCWD, handle().c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW)
              : ::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode_);
      if (result < 0 && errno == EEXIST) continue;  // Containers share process numbers.
      if (result < 0) fail_to_write(path);
      if (!output.is_open()) output.reset(result);
      temporary_ = name;
    }
  }

  void close() {
    if (!output.close()) fail_to_write(path);
  }

  void take_own_name() {
    if (std::rename(temporary_.c_str(), target.c_str()) != 0) fail_to_write(path);
    temporary_.clear();
  }

  const fs::path path;
  const fs::path target;
  const std::size_t stage;
  Descriptor output{-1};

 private:
  [[nodiscard]] std::string handle() const {
    return fmt::format("/proc/self/fd/{}", output.number());
  }

  mode_t mode_;
  fs::path temporary_;
};

FileTransaction::FileTransaction(Kind kind) : kind_(kind) {}
FileTransaction::~FileTransaction() = default;

void FileTransaction::name_temporarily(File& file) {
  if (!deferred_) deferred_.emplace();
  file.take_temporary_name();
}

void FileTransaction::add_in_pieces(const fs::path& path, FunctionRef<void(ByteSink)> write) {
  if (is_stream(path)) {
    Descriptor stream(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
    write_into(stream, path, write);
    if (!stream.close()) fail_to_write(path);
    return;
  }
  struct stat existing{};
  const bool exists = ::stat(path.c_str(), &existing) == 0;
  if (!exists && errno != ENOENT) fail_to_write(path);
  if (exists && S_ISDIR(existing.st_mode)) fail("{}: this is a folder", path.string());
  if (exists && ::access(path.c_str(), W_OK) != 0) fail_to_write(path);

  const bool keeps_mode = exists && kind_ == Kind::output;
  const mode_t mode = keeps_mode ? existing.st_mode & 0777 : (kind_ == Kind::output ? 0666 : 0600);
  File& file = *files_.emplace_back(std::make_unique<File>(path, stage_, mode));
  constexpr std::size_t most_open = 128;  // A process may have only a thousand descriptors.
  const bool is_nameless = files_.size() <= most_open && file.open_nameless();
  if (!is_nameless) name_temporarily(file);
  const Descriptor& output = file.output;
  if (keeps_mode) ::fchmod(output.number(), mode);
  write_into(output, path, write);
  if (kind_ == Kind::output && !output.flush()) fail_to_write(path);
  if (!is_nameless) file.close();
}

void FileTransaction::add(const fs::path& path, Bytes content) {
  add_in_pieces(path, [&](ByteSink sink) { sink(content); });
}

void FileTransaction::add_barrier() { ++stage_; }

void FileTransaction::commit() {
  for (const std::unique_ptr<File>& file : files_) {
    name_temporarily(*file);
    file->close();
    stop_if_interrupted(file->path);
  }
  std::set<fs::path> unflushed;
  for (std::size_t i = 0; i < files_.size(); ++i) {
    files_[i]->take_own_name();
    if (kind_ == Kind::output) unflushed.insert(files_[i]->folder());
    if (i + 1 < files_.size() && files_[i + 1]->stage == files_[i]->stage) continue;
    for (const fs::path& path : std::exchange(unflushed, {})) {
      // One that may be written to but not listed cannot be opened.
      const Descriptor folder(::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
      if (folder.is_open() && !folder.flush()) fail_to_write(files_[i]->path);
    }
  }
  files_.clear();
}

void write_files(std::span<const FileToWrite> files, const std::function<void()>& before_renaming) {
  FileTransaction transaction;
  // Streams come last, since what they have been given cannot be taken back.
  for (const bool are_streams : {false, true}) {
    for (const FileToWrite& file : files) {
      if (is_stream(file.path) == are_streams) transaction.add(file.path, file.content);
    }
  }
  if (before_renaming) before_renaming();
  transaction.commit();
}

void write_pieces(const fs::path& path, std::span<const Bytes> pieces, FileTransaction::Kind kind) {
  FileTransaction transaction(kind);
  transaction.add_in_pieces(path, [&](ByteSink sink) {
    for (const Bytes piece : pieces) sink(piece);
  });
  transaction.commit();
}

}  // namespace spinney
