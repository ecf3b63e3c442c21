#pragma once

#include "effects/emitter.hpp"
#include "effects/particle.hpp"

// Colours are sRGB, as artists give them, until they reach a vertex.

namespace spinney::particles {

/// What its children inherit. Its fades are not part of that.
[[nodiscard]] Vec4 handed_down(const Appearance& appearance, const Particle& particle);

/// What multiplies all of a particle's own colours: the one that it inherits, and its fades.
[[nodiscard]] Vec4 tint_of(const Appearance& appearance, const Particle& particle, Moment moment);

/// Clamped from 0 to 1.
[[nodiscard]] Vec4 to_linear(const Vec4& color);

}  // namespace spinney::particles
