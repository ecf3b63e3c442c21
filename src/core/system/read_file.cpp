#include "core/system/read_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <optional>
#include <vector>

#include "core/fail.hpp"
#include "core/load_guard.hpp"
#include "core/system/descriptor.hpp"
#include "core/system/huge_pages.hpp"

namespace spinney {
namespace {

struct stat status_of(const Descriptor& file) {
  struct stat status{};
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) {
    fail(errno == ENOENT || errno == ENOTDIR ? ErrorKind::missing_file : ErrorKind::system,
         "cannot be opened: {}", system_reason());
  }
  return status;
}

/// Empty if the file was written to meanwhile, which may have mixed two contents.
std::optional<SharedBytes> try_to_copy(const Descriptor& file, std::uint64_t max_bytes) {
  constexpr std::align_val_t alignment{64};
  constexpr std::size_t piece = std::size_t{16} << 20;
  const struct stat before = status_of(file);
  const auto size = static_cast<std::size_t>(before.st_size);
  check_file_size(size, max_bytes);
  check_memory(static_cast<double>(size));
  const std::shared_ptr<std::byte> copy(
      static_cast<std::byte*>(::operator new(size, alignment)),
      [](std::byte* bytes) { ::operator delete(bytes, alignment); });
  ask_for_huge_pages(copy.get(), size);
  std::size_t done = 0;
  while (done < size) {
    cancellation_point();
    const ssize_t count = ::pread(file.number(), copy.get() + done, std::min(piece, size - done),
                                  static_cast<off_t>(done));
    if (count == 0) break;
    if (count < 0 && errno != EINTR) fail(ErrorKind::system, "cannot be read: {}", system_reason());
    done += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
  }
  const struct stat after = status_of(file);
  if (after.st_size != before.st_size || after.st_mtim.tv_sec != before.st_mtim.tv_sec ||
      after.st_mtim.tv_nsec != before.st_mtim.tv_nsec) {
    return std::nullopt;
  }
  return SharedBytes{{copy.get(), done}, copy};
}

}  // namespace

SharedBytes read_to_end(const Descriptor& file, std::uint64_t max_bytes) {
  const auto content = std::make_shared<std::vector<std::byte>>();
  std::array<std::byte, 65536> piece{};
  for (;;) {
    const ssize_t count = ::read(file.number(), piece.data(), piece.size());
    if (count == 0) return {*content, content};
    if (count > 0) {
      check_file_size(content->size() + static_cast<std::size_t>(count), max_bytes);
      check_memory(static_cast<double>(content->size()));
      content->insert(content->end(), piece.begin(), piece.begin() + count);
    } else if (errno != EINTR) {
      fail(ErrorKind::system, "cannot be read: {}", system_reason());
    }
  }
}

std::string read_start(const std::filesystem::path& path, std::size_t count) {
  std::string head(count, '\0');
  head.resize(
      static_cast<std::size_t>(std::ifstream(path).read(head.data(), std::ssize(head)).gcount()));
  return head;
}

void check_file_size(std::uint64_t size, std::uint64_t max_bytes) {
  if (size > max_bytes) {
    fail(ErrorKind::limit, "the file is larger than the limit of {:g} MiB (`limits.file_bytes`)",
         static_cast<double>(max_bytes) / 0x1p20);
  }
}

SharedBytes read_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const struct stat status = status_of(file);
  if (S_ISDIR(status.st_mode)) fail("this is a folder, not a file");
  if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) fail("this is a device, not a file");
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return read_to_end(file, max_bytes);
  constexpr int tries = 3;
  for (int i = 0; i < tries; ++i) {
    if (std::optional<SharedBytes> copy = try_to_copy(file, max_bytes)) return std::move(*copy);
  }
  fail(ErrorKind::system, "it is being written to, and changed each time that it was read");
}

SharedBytes map_file(const Descriptor& file) {
  const auto size = static_cast<std::size_t>(status_of(file).st_size);
  if (size == 0) return {};
  void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  // Some network file systems cannot map.
  if (address == MAP_FAILED) return read_to_end(file, UINT64_MAX);
  return {{static_cast<const std::byte*>(address), size},
          std::shared_ptr<void>(address, [size](void* mapped) { ::munmap(mapped, size); })};
}

}  // namespace spinney
