#pragma once

#include <cstdint>
#include <string_view>

namespace spinney {

/// What one stage of drawing has cost. Stages differ between renderers, and between releases.
struct StageCost {
  std::string_view name{};
  double milliseconds = 0;   ///< Summed over the threads.
  bool is_parallel = false;  ///< Otherwise the time is the caller's, while others mostly wait.
  std::uint64_t count = 0;
  std::string_view counted{};  ///< What `count` counts, if anything.
};

}  // namespace spinney
