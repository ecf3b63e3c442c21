#pragma once

#include <array>
#include <cstdint>

namespace spinney::cpu {

/// The work that each stage did. What straddles tiles is counted in each of them.
enum Counter : std::uint8_t {
  binned_items,
  tested_instances,
  transformed_meshlets,
  rasterized_triangles,
  alpha_tests,
  shaded_fragments,
  counter_count,
};

using Counters = std::array<std::uint64_t, counter_count>;

}  // namespace spinney::cpu
