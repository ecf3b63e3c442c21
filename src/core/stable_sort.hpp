#pragma once

#include <algorithm>
#include <functional>
#include <iterator>
#include <list>

namespace spinney {

/// In place of `std::ranges::stable_sort`, in which clang finds deprecated calls. It allocates
/// nothing for a range that is in order.
template <class Range, class Key>
void stable_sort_by(Range& range, const Key& key) {
  if (std::ranges::is_sorted(range, {}, key)) return;
  std::list<std::ranges::range_value_t<Range>> items(std::make_move_iterator(range.begin()),
                                                     std::make_move_iterator(range.end()));
  items.sort([&](const auto& first, const auto& second) {
    return std::invoke(key, first) < std::invoke(key, second);
  });
  std::ranges::move(items, range.begin());
}

}  // namespace spinney
