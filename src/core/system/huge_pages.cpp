#include "core/system/huge_pages.hpp"

#include <sys/mman.h>

#include <memory>

namespace spinney {

void ask_for_huge_pages(void* start, std::size_t size) {
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, start, size) != nullptr) {
    ::madvise(start, size / page * page, MADV_HUGEPAGE);
  }
}

}  // namespace spinney
