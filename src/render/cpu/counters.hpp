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

enum Stage : std::uint8_t {
  set_up_stage,
  bin_stage,
  opaque_stage,
  masked_stage,
  shade_stage,
  blend_stage,
  resolve_stage,
  stage_count,
};

/// Of one worker, or of all of them.
struct Costs {
  Counters counters{};
  std::array<double, stage_count> milliseconds{};

  Costs& operator+=(const Costs& more) {
    for (std::size_t i = 0; i < counter_count; ++i) counters[i] += more.counters[i];
    for (std::size_t i = 0; i < stage_count; ++i) milliseconds[i] += more.milliseconds[i];
    return *this;
  }
};

}  // namespace spinney::cpu
