#include "core/mapped_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <array>
#include <vector>

#include "core/descriptor.hpp"
#include "core/fail.hpp"

namespace spinney {
namespace {

SharedBytes read_to_end(const Descriptor& file, std::uint64_t max_bytes) {
  const auto content = std::make_shared<std::vector<std::byte>>();
  std::array<std::byte, 65536> piece{};
  for (;;) {
    const ssize_t count = ::read(file.number(), piece.data(), piece.size());
    if (count == 0) return {*content, content};
    if (count > 0) {
      check_file_size(content->size() + static_cast<std::size_t>(count), max_bytes);
      content->insert(content->end(), piece.begin(), piece.begin() + count);
    } else if (errno != EINTR) {
      fail("cannot be read: {}", system_reason());
    }
  }
}

}  // namespace

void check_file_size(std::uint64_t size, std::uint64_t max_bytes) {
  if (size > max_bytes) {
    fail("the file is larger than the limit of {:g} MiB (--max-file)",
         static_cast<double>(max_bytes) / 0x1p20);
  }
}

SharedBytes map_file(const std::filesystem::path& path, std::uint64_t max_bytes) {
  return map_file(Descriptor(::open(path.c_str(), O_RDONLY | O_CLOEXEC)), max_bytes);
}

SharedBytes map_file(const Descriptor& file, std::uint64_t max_bytes) {
  struct stat status{};
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) {
    fail("cannot be opened: {}", system_reason());
  }
  if (S_ISDIR(status.st_mode)) fail("this is a folder, not a file");
  if (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)) fail("this is a device, not a file");
  if (!S_ISREG(status.st_mode) || status.st_size == 0) return read_to_end(file, max_bytes);

  const auto size = static_cast<std::size_t>(status.st_size);
  check_file_size(size, max_bytes);
  void* address = ::mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  // Some network file systems cannot map.
  if (address == MAP_FAILED) return read_to_end(file, max_bytes);
  return {{static_cast<const std::byte*>(address), size},
          std::shared_ptr<void>(address, [size](void* mapped) { ::munmap(mapped, size); })};
}

}  // namespace spinney
