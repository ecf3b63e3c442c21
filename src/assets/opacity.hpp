#pragma once

#include "assets/cooked_texture.hpp"
#include "spinney/assets/material.hpp"

namespace spinney {

/// Whether a close look at this point of a surface shows anything. `texture` is that of the base
/// colour, or null, and `uv` is from the set that its map reads.
[[nodiscard]] bool is_drawn_at(const Material& material, const CookedTexture* texture,
                               const Vec2& uv, float vertex_alpha,
                               float least_blended = 0.5f / 255);

}  // namespace spinney
