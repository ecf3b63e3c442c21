#pragma once

#include "support/testing.hpp"

namespace spinney::test {

[[nodiscard]] Model model_of(const Geometry& geometry, const Material& material);

inline constexpr double card_tree_height = 7;

/// A trunk and cards that each show a spray of small leaves, cut at 0.2 from a black picture.
[[nodiscard]] Model card_tree(std::uint32_t seed = 1);

/// Blades 1 m high, coloured by one green stripe of an atlas that is otherwise orange and white.
[[nodiscard]] Model atlas_grass();

}  // namespace spinney::test
