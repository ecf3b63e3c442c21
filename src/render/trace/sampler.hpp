#pragma once

#include <cstdint>

#include "core/random.hpp"

namespace spinney::trace {

/// The random numbers of one path. Each pair of dimensions is Sobol's first two, shuffled and
/// scrambled on its own: Burley, "Practical Hash-based Owen Scrambling", 2020. Paths whose numbers
/// fill an aligned block of a power of two are stratified together. So pixels that are numbered
/// along Morton's curve leave blue noise, as in Ahmed and Wonka, 2020.
class Sampler {
 public:
  Sampler(std::uint32_t path, std::uint64_t seed) : reversed_path_(reversed(path)), seed_(seed) {}

  /// From 0 up to 1.
  [[nodiscard]] float number(std::uint64_t dimension) const {
    const std::uint64_t key = key_of(dimension);
    return fraction_of(shuffled(key), key >> 32);
  }

  [[nodiscard]] Vec2 point(std::uint64_t dimension) const {
    const std::uint64_t key = key_of(dimension);
    const std::uint32_t index = shuffled(key);
    // The second dimension's matrix is Pascal's triangle, modulo 2.
    std::uint32_t second = index ^ (index >> 1 & 0x55555555);
    second ^= second >> 2 & 0x33333333;
    second ^= second >> 4 & 0x0f0f0f0f;
    second ^= second >> 8 & 0x00ff00ff;
    second ^= second >> 16;
    return {fraction_of(index, key >> 32), fraction_of(second, key * 0x9e3779b97f4a7c15 >> 32)};
  }

  /// A point that is not stratified, which takes a fraction of the time.
  [[nodiscard]] Vec2 white_noise(std::uint64_t dimension) const {
    const std::uint64_t bits = key_of(dimension + (std::uint64_t{reversed_path_} << 20));
    return Vec2(static_cast<int>(bits & 0xffffff), static_cast<int>(bits >> 40)) * 0x1p-24f;
  }

  /// The low eight bits of each, interleaved.
  [[nodiscard]] static std::uint32_t morton(int x, int y) {
    auto bits = static_cast<std::uint32_t>((x & 255) | (y & 255) << 16);
    bits = (bits | bits << 4) & 0x0f0f0f0f;
    bits = (bits | bits << 2) & 0x33333333;
    bits = (bits | bits << 1) & 0x55555555;
    return (bits | bits >> 15) & 0xffff;
  }

 private:
  static std::uint32_t reversed(std::uint32_t bits) {
    bits = __builtin_bswap32(bits);
    bits = (bits & 0x0f0f0f0f) << 4 | (bits >> 4 & 0x0f0f0f0f);
    bits = (bits & 0x33333333) << 2 | (bits >> 2 & 0x33333333);
    return (bits & 0x55555555) << 1 | (bits >> 1 & 0x55555555);
  }

  /// Flips each bit by a hash of those below it. The multipliers are Vegdahl's, 2021.
  static std::uint32_t permuted(std::uint32_t bits, std::uint64_t key) {
    const auto seed = static_cast<std::uint32_t>(key);
    bits = ((bits ^ bits * 0x3d20adea) + seed) * (seed >> 16 | 1);
    bits ^= bits * 0x05526c56;
    return bits ^ bits * 0x53a22864;
  }

  static float fraction_of(std::uint32_t digits, std::uint64_t key) {
    return static_cast<float>(static_cast<int>(reversed(permuted(digits, key)) >> 8)) * 0x1p-24f;
  }

  [[nodiscard]] std::uint64_t key_of(std::uint64_t dimension) const {
    return scrambled(seed_ + (dimension + 1) * 0x9e3779b97f4a7c15);
  }
  [[nodiscard]] std::uint32_t shuffled(std::uint64_t key) const {
    return reversed(permuted(reversed_path_, key));
  }

  std::uint32_t reversed_path_;
  std::uint64_t seed_;
};

}  // namespace spinney::trace
