#include <fcntl.h>
#include <sys/stat.h>

#include <cstdio>
#include <deque>

#include "core/bytes.hpp"
#include "core/descriptor.hpp"
#include "core/fail.hpp"
#include "core/ids.hpp"
#include "core/write_files.hpp"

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

/// A file whose content is on disk under a temporary name until `commit`.
class PendingFile {
 public:
  PendingFile(const fs::path& path, std::span<const Bytes> pieces) : path_(path), pieces_(pieces) {}
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile() {
    if (!temporary_.empty()) ::unlink(temporary_.c_str());
  }

  void prepare() {
    struct stat existing{};
    const bool exists = ::stat(path_.c_str(), &existing) == 0;
    if (!exists && errno != ENOENT) fail_with_reason();
    if (exists && S_ISDIR(existing.st_mode)) fail("{}: this is a folder", path_.string());
    if (exists && !S_ISREG(existing.st_mode)) return;
    if (exists && ::access(path_.c_str(), W_OK) != 0) fail_with_reason();

    target_ = follow_links(path_);
    // A file without a name vanishes if the process is killed, so no part of one is ever left.
    const fs::path folder = target_.parent_path() / ".";
    Descriptor nameless(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666));
    if (!nameless.is_open() || !write_and_name(nameless)) write_under_name();
    if (exists) ::chmod(temporary_.c_str(), existing.st_mode & 0777);
  }

  /// Devices and pipes have no old content to keep, and cannot be renamed over.
  void write_if_stream() {
    if (!target_.empty()) return;
    Descriptor output(::open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (!output.is_open()) fail_with_reason();
    write_and_close(output);
  }

  void commit() {
    if (temporary_.empty()) return;
    if (std::rename(temporary_.c_str(), target_.c_str()) != 0) fail_with_reason();
    temporary_.clear();
  }

 private:
  [[noreturn]] void fail_with_reason() const {
    const std::string reason = system_reason();
    fail("{}: cannot be written: {}", path_.string(), reason);
  }

  [[nodiscard]] fs::path unused_name() const {
    return target_.parent_path() / fmt::format(".spinney-{}-{}.tmp", ::getpid(), unique_number());
  }

  /// False if the system has no way to name it.
  bool write_and_name(Descriptor& output) {
    write(output);
    const std::string handle = fmt::format("/proc/self/fd/{}", output.number());
    const fs::path name = unused_name();
    if (::linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      return false;
    }
    temporary_ = name;
    if (!output.close()) fail_with_reason();
    return true;
  }

  void write_under_name() {
    for (;;) {
      const fs::path name = unused_name();
      Descriptor output(::open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
      if (!output.is_open() && errno == EEXIST) continue;  // Containers share process numbers.
      if (!output.is_open()) fail_with_reason();
      temporary_ = name;
      write_and_close(output);
      return;
    }
  }

  void write(const Descriptor& output) const {
    for (const Bytes piece : pieces_) {
      if (!output.write_all(piece)) fail_with_reason();
    }
  }

  void write_and_close(Descriptor& output) const {
    write(output);
    if (!output.close()) fail_with_reason();
  }

  const fs::path& path_;
  std::span<const Bytes> pieces_;
  fs::path target_;
  fs::path temporary_;
};

}  // namespace

void write_files(std::span<const FileToWrite> files, const std::function<void()>& before_renaming) {
  std::deque<PendingFile> pending;
  for (const FileToWrite& file : files) {
    pending.emplace_back(file.path, std::span(&file.content, 1)).prepare();
  }
  for (PendingFile& file : pending) file.write_if_stream();
  if (before_renaming) before_renaming();
  for (PendingFile& file : pending) file.commit();
}

void write_pieces(const fs::path& path, std::span<const Bytes> pieces) {
  PendingFile file(path, pieces);
  file.prepare();
  file.write_if_stream();
  file.commit();
}

}  // namespace spinney
