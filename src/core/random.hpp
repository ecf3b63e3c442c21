#pragma once

#include <cstdint>

#include "spinney/core/math.hpp"

namespace spinney {

/// SplitMix64's finaliser: Steele, Lea and Flood, 2014.
[[nodiscard]] constexpr std::uint64_t scrambled(std::uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return bits ^ bits >> 31;
}

[[nodiscard]] constexpr std::uint64_t hash_of(std::uint64_t seed, std::int64_t x,
                                              std::int64_t z = 0) {
  return scrambled(seed * 0xd1342543de82ef95 + static_cast<std::uint64_t>(x) * 0x9e3779b97f4a7c15 +
                   static_cast<std::uint64_t>(z) * 0xc2b2ae3d27d4eb4f + 1);
}

/// Random numbers that are the same with every compiler and library. Saved meadows rely on that, so
/// draw no two of them among the arguments of one call, whose order is not fixed.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  /// From 0 up to 1.
  double share() {
    return static_cast<double>(scrambled(state_ += 0x9e3779b97f4a7c15) >> 11) * 0x1p-53;
  }
  double between(double least, double most) { return least + (most - least) * share(); }
  double around_zero() { return between(-1, 1); }

  DVec3 in_ball() {
    for (;;) {
      const DVec3 point{around_zero(), around_zero(), around_zero()};
      if (glm::dot(point, point) <= 1) return point;
    }
  }

 private:
  std::uint64_t state_;
};

}  // namespace spinney
