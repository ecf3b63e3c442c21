#pragma once

#include <thread>

#include "jobs/steps.hpp"

namespace spinney {

/// While it lives, it serves `JobContext::on_overrun`.
[[nodiscard]] std::jthread start_watchdog(const RenderJob& job, const JobContext& context);

}  // namespace spinney
