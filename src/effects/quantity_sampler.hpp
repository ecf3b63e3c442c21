#pragma once

#include <bit>
#include <cstdint>

#include "core/float4.hpp"
#include "effects/quantity.hpp"

// These give the numbers of `Range::at` and `Quantity::at`, for the loop over all particles. Most
// ranges hold a single value, and so need no hash.

namespace spinney::particles {

class RangeSampler {
 public:
  explicit RangeSampler(const Range& range)
      : min_(to_float4(range.min)),
        width_(to_float4(range.max - range.min)),
        varies_(range.min != range.max) {}

  [[nodiscard]] Float4 at(std::uint64_t luck) const {
    return varies_ ? min_ + width_ * shares(luck) : min_;
  }

 private:
  [[nodiscard]] static Float4 shares(std::uint64_t luck) {
    static_assert(std::endian::native == std::endian::little);
    using Uint64x2 = std::uint64_t __attribute__((vector_size(16)));
    using Uint16x8 = std::uint16_t __attribute__((vector_size(16)));
    using Int32x4 = std::int32_t __attribute__((vector_size(16)));
    const auto quarters = std::bit_cast<Uint16x8>(Uint64x2{luck, 0});
    const auto widened = std::bit_cast<Int32x4>(
        __builtin_shufflevector(quarters, Uint16x8{}, 0, 8, 1, 9, 2, 10, 3, 11));
    return __builtin_convertvector(widened, Float4) * 0x1p-16f;
  }

  Float4 min_;
  Float4 width_;
  bool varies_;
};

/// Not for colours, which may be in HSV. The quantity must outlive it.
class QuantitySampler {
 public:
  explicit QuantitySampler(const Quantity& quantity)
      : quantity_(&quantity),
        start_(quantity.start),
        velocity_(quantity.velocity),
        acceleration_(quantity.acceleration),
        end_(quantity.end) {}

  [[nodiscard, gnu::always_inline]] Float4 at(std::uint64_t luck, Moment moment) const {
    const Quantity::Kind kind = quantity_->kind;
    if (kind == Quantity::Kind::curved) return to_float4(quantity_->at(luck, moment));
    const Float4 first = start_.at(luck);
    if (kind == Quantity::Kind::steady) return first;
    if (kind == Quantity::Kind::accelerated) {
      const Float4 gained = acceleration_.at(hash_of(luck, 2)) * (moment.age / 2);
      return first + (velocity_.at(hash_of(luck, 1)) + gained) * moment.age;
    }
    const float way = quantity_->easing.at(moment.age / moment.life);
    return first * (1 - way) + end_.at(hash_of(luck, 1)) * way;
  }

 private:
  const Quantity* quantity_;
  RangeSampler start_;
  RangeSampler velocity_;
  RangeSampler acceleration_;
  RangeSampler end_;
};

}  // namespace spinney::particles
