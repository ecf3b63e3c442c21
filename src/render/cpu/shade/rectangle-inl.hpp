// The terms of render/shading/rectangle_light.hpp, which explains them, for a vector of fragments.

#if defined(SPINNEY_CPU_RECTANGLE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_RECTANGLE_INL
#undef SPINNEY_CPU_RECTANGLE_INL
#else
#define SPINNEY_CPU_RECTANGLE_INL
#endif

#include "render/cpu/shade/brdf-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

struct OutlineEdge {
  Float3 from;
  Float3 to;
};

/// In any order, so that all lanes have as many. One that is cut away has both ends at zero.
using Outline = std::array<OutlineEdge, 5>;

/// Finds the light's radiance, less its shadow. Returns false if that is nothing in every lane.
HWY_INLINE bool find_rectangle_radiance(const DrawLight& light, bool is_shadowed,
                                        const Packet& packet, Float3& radiance) {
  const Float ahead = dot(splat(light.position) - packet.position, splat(light.axis));
  const Float share =
      hn::IfThenElseZero(ahead > splat(0.0f), is_shadowed ? packet.unshadowed : splat(1.0f));
  radiance = splat(light.intensity) * share;
  return any(share > splat(0.0f));
}

Outline outline_above(const DrawLight& light, const Float3& position, const Float3& normal);
Float cosine_share(const Outline& outline, const Float3& normal);
Float lobe_share(const Outline& outline, const Float3& normal, const Float3& tangent,
                 const Float3& to_eye, const Alphas& alphas);

HWY_INLINE Float round_lobe_share(const Outline& outline, const Float3& normal,
                                  const Float3& to_eye, Float roughness) {
  const Float alpha = roughness * roughness;
  return lobe_share(outline, normal, perpendicular_to(normal), to_eye, {alpha, alpha});
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
