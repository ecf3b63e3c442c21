#pragma once

#include <cstdint>
#include <map>
#include <optional>

namespace spinney::vulkan {

/// The unused parts of a page. It hands out the first that fits, and joins neighbours again.
class FreeRanges {
 public:
  explicit FreeRanges(std::uint64_t size) : ends_{{0, size}} {}

  /// Returns its start. `alignment` is a power of two.
  [[nodiscard]] std::optional<std::uint64_t> take(std::uint64_t size, std::uint64_t alignment) {
    for (auto [start, end] : ends_) {
      const std::uint64_t first = (start + alignment - 1) & ~(alignment - 1);
      if (first + size > end) continue;
      ends_.erase(start);
      if (start < first) ends_[start] = first;
      if (first + size < end) ends_[first + size] = end;
      return first;
    }
    return std::nullopt;
  }

  void give_back(std::uint64_t start, std::uint64_t size) {
    std::uint64_t end = start + size;
    if (const auto next = ends_.extract(end)) end = next.mapped();
    const auto after = ends_.lower_bound(start);
    const bool joins = after != ends_.begin() && std::prev(after)->second == start;
    (joins ? std::prev(after)->second : ends_[start]) = end;
  }

 private:
  std::map<std::uint64_t, std::uint64_t> ends_;  ///< By their starts.
};

}  // namespace spinney::vulkan
