#pragma once

#include <thread>

#include "core/load_guard.hpp"
#include "request.hpp"

namespace spinney::cli {

/// While it lives, it ends the program with an error once that passes the request's limit on time
/// or memory. The library checks them only between steps, and goes by what it expects to take.
[[nodiscard]] std::jthread start_watchdog(const Request& request);

[[nodiscard]] Allowance allowance_of(const Request& request);

}  // namespace spinney::cli
