#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace spinney {

/// Asks for the whole huge pages within this memory, which nothing has touched yet. It is a hint.
void ask_for_huge_pages(void* start, std::size_t size);

/// As `resize`, but the elements are lost if it grows. With ordinary pages, first touching a large
/// picture takes longer than filling it.
template <class Element>
void resize_large(std::vector<Element>& elements, std::size_t count) {
  if (count > elements.capacity()) {
    elements = std::vector<Element>();
    elements.reserve(count);
    ask_for_huge_pages(elements.data(), count * sizeof(Element));
  }
  elements.resize(count);
}

/// Likewise, and returns a view of them.
template <class Element>
[[nodiscard]] std::span<Element> resized(std::vector<Element>& elements, std::size_t count) {
  resize_large(elements, count);
  return elements;
}

}  // namespace spinney
