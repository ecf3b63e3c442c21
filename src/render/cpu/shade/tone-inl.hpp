// From radiance to the levels of a picture.

#if defined(SPINNEY_CPU_TONE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_TONE_INL
#undef SPINNEY_CPU_TONE_INL
#else
#define SPINNEY_CPU_TONE_INL
#endif

#include "render/cpu/simd-inl.hpp"
#include "render/shading/constants.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

HWY_INLINE Float3 neutral_tone(Float3 color) {
  const Float one = splat(1.0f);
  const Float least = hn::Min(hn::Min(color.x, color.y), hn::Min(color.z, splat(neutral_toe)));
  color = color - all_three(least - splat(neutral_toe_curve) * least * least);
  const Float peak = largest(color);
  const FloatMask is_bright = peak > splat(neutral_knee);
  if (!any(is_bright)) return color;
  const Float new_peak =
      one - splat(neutral_headroom * neutral_headroom) / (peak - splat(neutral_pole));
  const Float whiteness = one - one / hn::MulAdd(peak - new_peak, splat(neutral_desaturation), one);
  return select(is_bright, mix(color * (new_peak / peak), all_three(new_peak), whiteness), color);
}

HWY_INLINE Float3 aces_tone(const Float3& color) {
  const Float3 x = aces_from_srgb * (color * splat(aces_gain));
  const Float3 above =
      mul_add(x, x + splat(Vec3(aces_numerator[1])), splat(Vec3(aces_numerator[2])));
  const Float3 below = mul_add(x, x * splat(aces_denominator[0]) + splat(Vec3(aces_denominator[1])),
                               splat(Vec3(aces_denominator[2])));
  return srgb_from_aces * (above / below);
}

/// Gives linear values from 0 to 1, whatever it is given.
HWY_INLINE Float3 tone_mapped(const Look& look, const Float3& radiance) {
  Float3 color = radiance * splat(look.exposure);
  if (look.tone_map != ToneMap::none) {
    color = {clamp(color.x, 0, max_radiance), clamp(color.y, 0, max_radiance),
             clamp(color.z, 0, max_radiance)};
    color = look.tone_map == ToneMap::neutral ? neutral_tone(color) : aces_tone(color);
  }
  return {saturate(color.x), saturate(color.y), saturate(color.z)};
}

HWY_INLINE Float3 fourth_roots(const Float3& linear) {
  const Float3 roots = {rough_root(linear.x), rough_root(linear.y), rough_root(linear.z)};
  return {rough_root(roots.x), rough_root(roots.y), rough_root(roots.z)};
}

/// The sRGB level, from 0 to 255, of a linear value from 0 to 1.
HWY_INLINE Int srgb_levels(Float linear, Float fourth_root) {
  // In the fourth root, the curve is a quartic to within 0.011 of a level.
  constexpr std::array<float, 5> fit = {-16.534976f, 50.499207f, 284.92604f, -83.992023f,
                                        20.108861f};
  const Float curved = polynomial(fourth_root, fit);
  return to_int(
      hn::IfThenElse(linear > splat(srgb_knee), curved, linear * splat(srgb_slope * 255)));
}

/// A byte for each, red lowest.
HWY_INLINE Int srgb_channels(const Float3& linear, const Float3& roots) {
  return srgb_levels(linear.x, roots.x) | hn::ShiftLeft<8>(srgb_levels(linear.y, roots.y)) |
         hn::ShiftLeft<16>(srgb_levels(linear.z, roots.z));
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
