#pragma once

#include "effects/emitter.hpp"
#include "effects/particle.hpp"

namespace spinney::particles {

/// Where a parent's child of this number starts.
[[nodiscard]] Affine origin_of(const Origin& origin, std::uint64_t seed, std::uint64_t number);

/// Sets `inherited`, from the parent's present matrix and `parent_at_birth`.
void inherit(const Motion& motion, const Affine& parent, Particle& particle);

/// Adds what one frame of attraction and turbulence does.
void apply_forces(const Motion& motion, const Vec3& target, Particle& particle);

/// At its present age.
[[nodiscard]] Affine place(const Motion& motion, const Particle& particle);

}  // namespace spinney::particles
