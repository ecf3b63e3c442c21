#pragma once

#include <array>
#include <string_view>

namespace spinney::world {

/// In the order of `Species`.
inline constexpr auto species_names =
    std::to_array<std::string_view>({"conifer", "broadleaf", "bush", "grass", "flower", "rock"});

}  // namespace spinney::world
