#pragma once

#include "spinney/world/world.hpp"

namespace spinney::world {

[[nodiscard]] Environment paint_gradient(const Sky& sky, const std::optional<Sunlight>& sun,
                                         int threads);

}  // namespace spinney::world
