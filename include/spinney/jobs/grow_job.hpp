#pragma once

#include "spinney/jobs/context.hpp"
#include "spinney/world/world.hpp"

namespace spinney {

/// A world from a recipe, as `spinney grow` makes it.
struct GrowJob {
  std::filesystem::path recipe{};  ///< If empty, the demo's valley.
  std::filesystem::path folder{};  ///< If empty, the world is not saved.
  bool replace = false;            ///< Also replace a world that has been edited since it grew.
  double demo_plants = 1e6;        ///< The valley is widened until it has this many.
  LoadOptions loading{};
};

World run_job(const GrowJob& job, const JobContext& context = {});

}  // namespace spinney
