#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace spinney {

/// Memory that reads as zeros, aligned as `malloc` does. Throws `std::bad_alloc`.
[[nodiscard]] void* allocate_zeroed(std::size_t size);
void free_zeroed(void* start, std::size_t size);

template <class Element>
struct ZeroedAllocator {
  static_assert(std::is_arithmetic_v<Element>);
  using value_type = Element;  // NOLINT(readability-identifier-naming)

  ZeroedAllocator() = default;
  template <class Other>
  explicit ZeroedAllocator(const ZeroedAllocator<Other>&) {}

  [[nodiscard]] Element* allocate(std::size_t count) {
    return static_cast<Element*>(allocate_zeroed(count * sizeof(Element)));
  }
  void deallocate(Element* start, std::size_t count) {
    free_zeroed(start, count * sizeof(Element));
  }
  void construct(Element*) {}

  bool operator==(const ZeroedAllocator&) const = default;
};

/// For large arrays that threads fill. `resize` touches no memory, so each page is cleared only
/// once, by the kernel, for the thread that first writes to it. New elements are zero, unless the
/// vector has held others in their place.
template <class Element>
using ZeroedVector = std::vector<Element, ZeroedAllocator<Element>>;

}  // namespace spinney
