#pragma once

#include <vector>

#include "core/function_ref.hpp"
#include "geometry/spatial_sort.hpp"

namespace spinney {

/// The items in a usual cell, and the most in any.
inline constexpr std::size_t cell_size = 8192;
inline constexpr std::size_t max_cell_size = 2 * cell_size;

/// Gives each point the position of the item with its number. Threads call it at once.
using Locate = FunctionRef<void(std::span<NumberedPoint>)>;

/// `sort_spatially`, for the numbers of items.
void sort_numbers_spatially(std::span<std::uint32_t> numbers, std::size_t leaf_size, Locate locate);

/// Fills `numbers` with those from `first` on, and returns the runs of them that are the cells of a
/// k-d tree. None is empty. The result is the same for any number of threads.
[[nodiscard]] std::vector<std::span<std::uint32_t>> sort_into_cells(
    std::span<std::uint32_t> numbers, std::uint32_t first, Locate locate);

}  // namespace spinney
