#include "core/system/zeroed_vector.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <new>

#include "core/system/huge_pages.hpp"

namespace spinney {
namespace {

constexpr std::size_t huge_page_size = std::size_t{2} << 20;

constexpr std::size_t rounded_up(std::size_t size, std::size_t step) {
  return (size + step - 1) / step * step;
}

/// Whole huge pages, if that wastes no more than an eighth. Else whole pages, on any processor.
constexpr std::size_t mapped_size(std::size_t size) {
  const std::size_t whole = rounded_up(size, huge_page_size);
  return whole - size <= size / 8 ? whole : rounded_up(size, std::size_t{64} << 10);
}

}  // namespace

void* allocate_zeroed(std::size_t size) {
  if (size < huge_page_size) {
    void* start = std::calloc(std::max<std::size_t>(size, 1), 1);
    if (start == nullptr) throw std::bad_alloc();
    return start;
  }
  // A mapping may start anywhere, so it is made too long, and cut to start on a huge page.
  const std::size_t kept = mapped_size(size);
  void* mapping = ::mmap(nullptr, kept + huge_page_size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  const auto address = reinterpret_cast<std::uintptr_t>(mapping);
  const std::size_t before = rounded_up(address, huge_page_size) - address;
  std::byte* start = static_cast<std::byte*>(mapping) + before;
  if (before > 0) ::munmap(mapping, before);
  ::munmap(start + kept, huge_page_size - before);
  ask_for_huge_pages(start, kept);
  return start;
}

void free_zeroed(void* start, std::size_t size) {
  if (size < huge_page_size) {
    std::free(start);
  } else {
    ::munmap(start, mapped_size(size));
  }
}

}  // namespace spinney
