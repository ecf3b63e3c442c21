#pragma once

#include <cstdint>

#include "effects/quantity.hpp"

namespace spinney::particles {

/// Its matrices are to the effect's space.
struct Particle {
  static constexpr std::uint32_t orphan = UINT32_MAX;

  std::uint64_t seed = 0;
  std::uint64_t family = 0;  ///< Its parent's seed.
  std::uint32_t parent = orphan;
  std::uint32_t age = 0;
  float life = 1;
  bool has_ended = false;

  Affine matrix{1};
  Affine last_matrix{1};  ///< A frame earlier.
  Affine parent_at_birth{1};
  Affine inherited{1};  ///< What it takes of its parent's matrix.
  Affine origin{1};     ///< Within that.
  Vec3 blown{0};        ///< By turbulence, also within that.
  Vec3 pulled{0};       ///< By attraction.
  Vec3 pull_velocity{0};
  Vec4 inherited_color{1};

  [[nodiscard]] Moment moment(float frames_ago = 0) const {
    return {static_cast<float>(age) - frames_ago, life};
  }
};

}  // namespace spinney::particles
