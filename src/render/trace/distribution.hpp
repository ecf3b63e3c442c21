#pragma once

#include <algorithm>
#include <span>

#include "render/shading/warps.hpp"

namespace spinney::trace {

/// Turns weights into their running sums, which end at 1, and returns their total. If that is 0,
/// they stay 0.
inline double make_cumulative(std::span<float> weights) {
  double total = 0;
  for (const float weight : weights) total += weight;
  if (!(total > 0)) return 0;
  double sum = 0;
  for (float& weight : weights) weight = static_cast<float>((sum += weight) / total);
  return total;
}

/// Of being picked from such sums.
[[nodiscard]] inline float chance_in(std::span<const float> sums, std::size_t index) {
  return sums[index] - (index == 0 ? 0 : sums[index - 1]);
}

/// The entries from the first that can be picked to the last. Round a sun, they are few.
struct Support {
  std::size_t first = 0;
  std::size_t count = 0;

  [[nodiscard]] static Support of(std::span<const float> sums) {
    const auto first = std::ranges::upper_bound(sums, 0.0f);
    const auto last = std::ranges::lower_bound(sums, 1.0f);
    return {static_cast<std::size_t>(first - sums.begin()),
            static_cast<std::size_t>(last + 1 - first)};
  }
};

/// Picks by a number from 0 up to 1, and makes that uniform again.
[[nodiscard]] inline std::size_t pick_from(std::span<const float> sums, Support support,
                                           float& number) {
  // A binary search without branches, since no processor could predict them.
  std::size_t index = support.first;
  for (std::size_t count = support.count; count > 1; count -= count / 2) {
    index += static_cast<std::size_t>(sums[index + count / 2 - 1] <= number) * (count / 2);
  }
  number = rescaled(number, index == 0 ? 0 : sums[index - 1], chance_in(sums, index));
  return index;
}

}  // namespace spinney::trace
