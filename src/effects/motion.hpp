#pragma once

#include <span>

#include "effects/emitter.hpp"
#include "effects/particle.hpp"
#include "effects/quantity_sampler.hpp"

namespace spinney::particles {

/// Where a parent's child of this number starts.
[[nodiscard]] Affine origin_of(const Origin& origin, std::uint64_t seed, std::uint64_t number);

/// Sets `inherited`, from the parent's present matrix and `parent_at_birth`.
void inherit(const Motion& motion, const Affine& parent, Particle& particle);

/// Works out where one emitter's particles are. The emitter must outlive it.
class Mover {
 public:
  /// So many particles stay in the nearest cache from one loop over them to the next.
  static constexpr std::size_t max_run = 32;

  explicit Mover(const Emitter& emitter);

  /// Adds what one frame of attraction and turbulence does.
  void apply_forces(const Vec3& target, std::span<Particle> particles) const;
  /// Sets each one's `matrix` for its present age, and keeps the one before as `last_matrix`.
  /// `run` has at most `max_run`. Meanwhile, `next` is fetched into the cache.
  void place(std::span<Particle> run, std::span<const Particle> next = {}) const;

 private:
  /// Within what it inherits.
  [[nodiscard]] Float4 local_place(const Particle& particle) const;
  /// For the angles of the rotation. Both arrays are padded to a multiple of four.
  void find_axes(std::span<const Particle> run, std::span<const Float4> angles,
                 std::span<Float4Axes> axes) const;
  void set_matrix(Particle& particle, Float4 position, Float4Axes axes, Float4 scale) const;

  const Motion* motion_;
  bool inherits_;  ///< The root stands still at the origin, so its children take nothing from it.
  QuantitySampler location_;
  QuantitySampler rotation_;
  QuantitySampler scale_;
};

}  // namespace spinney::particles
