#pragma once

#include "support/shot.hpp"

namespace spinney::test {

/// An upright square that faces +z, stands on its origin, and is unlit.
[[nodiscard]] Model card(const Color& color = {1, 1, 1}, double side = 1);

/// Ground for `side` × `side` vertices from `first`, with heights from their numbers.
void set_ground(Field& field, glm::ivec2 first, int side, FunctionRef<double(int, int)> height);

/// Two types on small hills round the origin, in regions of 32, with a meadow of a third.
[[nodiscard]] Field make_small_wood();

/// Every plant, as text that is exact and in order.
[[nodiscard]] std::vector<std::string> listing_of(Field& field);

/// Returns the field in its new home.
Field& put_in(Shot& shot, Field field, const Transform& transform = {});

}  // namespace spinney::test
