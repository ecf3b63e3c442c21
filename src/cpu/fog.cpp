// three.js's two kinds of fog.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/fog.cpp"
#include <hwy/foreach_target.h>

#include "cpu/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// exp(-x), to within 10⁻⁴: three terms of its series at x / 64, squared six times.
HWY_INLINE Float decay(Float x) {
  constexpr std::array<float, 3> series = {1, 1, 0.5f};
  Float result = splat(1.0f) / polynomial(clamp(x, 0, 32) * splat(1.0f / 64), series);
  for (int i = 0; i < 6; ++i) result = result * result;
  return result;
}

}  // namespace

void find_fog(const Fog& fog, Run run) {
  if (const auto* linear = std::get_if<LinearFog>(&fog.thickness)) {
    const Float near = splat(static_cast<float>(linear->near.in_metres()));
    const Float scale = splat(static_cast<float>(1 / (linear->far - linear->near).in_metres()));
    for (Packet& packet : run) {
      const Float way = saturate((hn::Neg(packet.position.z) - near) * scale);
      packet.fog = way * way * (splat(3.0f) - way - way);
    }
    return;
  }
  const Float density = splat(static_cast<float>(std::get<ExponentialFog>(fog.thickness).density));
  for (Packet& packet : run) {
    const Float thickness = packet.position.z * density;
    packet.fog = splat(1.0f) - decay(thickness * thickness);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
