// What a shaded fragment does to the samples that it covers, for each `Blend`.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/blend_modes.cpp"
#include <hwy/foreach_target.h>

#include <bit>

#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// Finite, since it may be multiplied by 0.
HWY_INLINE Float3 within_range(const Float3& radiance) {
  constexpr float brightest = 1e30f;
  return {clamp(radiance.x, 0, brightest), clamp(radiance.y, 0, brightest),
          clamp(radiance.z, 0, brightest)};
}

/// Calls `visit` with each fragment's number and the address of each sample that it covers.
template <class Visit>
HWY_INLINE void for_each_sample(const Fragments& fragments, const Visit& visit) {
  for (std::size_t i = 0; i < fragments.count; ++i) {
    for (unsigned samples = fragments.places[i] >> coverage_shift; samples != 0;
         samples &= samples - 1) {
      const auto sample = static_cast<std::size_t>(std::countr_zero(samples));
      visit(i, sample * plane_stride + (fragments.places[i] & pixel_mask));
    }
  }
}

/// What a fragment adds or takes away, and in `w` the one number that stands for that.
HWY_INLINE Float4 change_of(const Pass& pass, Blend blend, const Float3& radiance, Float strength) {
  const Float one = splat(1.0f);
  const Float3 change =
      (blend == Blend::multiplying ? Float3{one - saturate(radiance.x), one - saturate(radiance.y),
                                            one - saturate(radiance.z)}
                                   : radiance) *
      strength;
  const Float peak = hn::Max(hn::Max(change.x, change.y), change.z) * splat(pass.look.exposure);
  const Float mean = (change.x + change.y + change.z) * splat(1 / 3.0f);
  return {change, hn::Min(blend == Blend::additive ? peak : mean, one)};
}

}  // namespace

void lay_over_samples(Tile& tile, const Fragments& fragments, Run run) {
  const bool has_fog = tile.setup->pass->fog.has_value();
  const bool has_glow = tile.setup->pass->adds_light;
  std::array<Vec4, shading_run> colors;
  std::array<float, shading_run> fog_shares;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Float fog = has_fog ? run[i].fog * run[i].alpha : splat(0.0f);
    store_rows({within_range(run[i].radiance) * (run[i].alpha - fog), run[i].alpha},
               &colors[i * lanes]);
    store(fog, &fog_shares[i * lanes]);
  }
  for_each_sample(fragments, [&](std::size_t i, std::size_t address) {
    const Vec4 color = colors[i];
    tile.radiances[address] = color + tile.radiances[address] * (1 - color.a);
    if (has_fog) {
      tile.fog_shares[address] = fog_shares[i] + tile.fog_shares[address] * (1 - color.a);
    }
    if (has_glow) tile.glows[address] *= 1 - color.a;
  });
}

void change_samples(Tile& tile, const Fragments& fragments, Run run) {
  const Pass& pass = *tile.setup->pass;
  const Blend blend = tile.queue.program->blend;
  std::array<Vec4, shading_run> changes;
  for (std::size_t i = 0; i < run.size(); ++i) {
    const Float strength = pass.fog ? run[i].alpha * (splat(1.0f) - run[i].fog) : run[i].alpha;
    store_rows(change_of(pass, blend, within_range(run[i].radiance), strength),
               &changes[i * lanes]);
  }
  if (blend == Blend::additive) {
    for_each_sample(fragments, [&](std::size_t i, std::size_t address) {
      tile.radiances[address] += Vec4(Vec3(changes[i]), 0);
      tile.glows[address] += changes[i].w;
    });
    return;
  }
  const bool subtracts = blend == Blend::subtractive;
  // To subtract from a background is to cover as much of it as is taken away.
  const Color* backdrop = subtracts ? std::get_if<Color>(&pass.look.background) : nullptr;
  const float whole = backdrop != nullptr
                          ? std::max((backdrop->red + backdrop->green + backdrop->blue) / 3, 1e-3f)
                          : 1;
  for_each_sample(fragments, [&](std::size_t i, std::size_t address) {
    const Vec4 change = changes[i];
    Vec4& sample = tile.radiances[address];
    sample = {subtracts ? glm::max(Vec3(sample - change), 0.0f) : Vec3(sample * (1.0f - change)),
              glm::mix(sample.a, 1.0f, std::min(change.w / whole, 1.0f))};
    if (float& fog = tile.fog_shares[address]; pass.fog) {
      fog = subtracts ? std::max(fog - change.w, 0.0f) : fog * (1 - change.w);
    }
    if (pass.adds_light && !subtracts) tile.glows[address] *= 1 - change.w;
  });
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
