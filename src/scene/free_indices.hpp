#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace spinney {

/// Indices to use again, the lowest first.
class FreeIndices {
 public:
  [[nodiscard]] std::size_t count() const { return heap_.size(); }

  void add(std::uint32_t index) {
    heap_.push_back(index);
    std::ranges::push_heap(heap_, std::greater());
  }

  /// There must be one.
  std::uint32_t take() {
    std::ranges::pop_heap(heap_, std::greater());
    const std::uint32_t index = heap_.back();
    heap_.pop_back();
    return index;
  }

  void drop_from(std::size_t end) {
    std::erase_if(heap_, [end](std::uint32_t index) { return index >= end; });
    std::ranges::make_heap(heap_, std::greater());
  }

 private:
  std::vector<std::uint32_t> heap_;
};

}  // namespace spinney
