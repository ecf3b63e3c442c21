#pragma once

#include "request.hpp"

namespace spinney::cli {

/// The text of examples/valley.toml, which the build puts in.
extern const std::string_view demo_recipe;

/// Also saves it, if that is asked for.
[[nodiscard]] World grow_demo_world(const Request& request);

}  // namespace spinney::cli
