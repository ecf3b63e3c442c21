// three.js's two kinds of fog.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/fog.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

void find_fog(const Fog& fog, const View& view, Run run) {
  for (Packet& packet : run) {
    packet.fog = view.oversampling ? length(packet.position) : hn::Neg(packet.position.z);
  }
  if (const auto* linear = std::get_if<LinearFog>(&fog.thickness)) {
    const Float near = splat(static_cast<float>(linear->near.in_meters()));
    const Float scale = splat(static_cast<float>(1 / (linear->far - linear->near).in_meters()));
    for (Packet& packet : run) {
      const Float way = saturate((packet.fog - near) * scale);
      packet.fog = way * way * (splat(3.0f) - way - way);
    }
    return;
  }
  const Float density = splat(static_cast<float>(std::get<ExponentialFog>(fog.thickness).density));
  for (Packet& packet : run) {
    const Float thickness = packet.fog * density;
    packet.fog = splat(1.0f) - exp2(thickness * thickness * splat(-std::numbers::log2e_v<float>));
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
