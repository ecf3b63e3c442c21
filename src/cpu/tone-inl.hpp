// From radiance to the levels of a picture.

#if defined(SPINNEY_CPU_TONE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_TONE_INL
#undef SPINNEY_CPU_TONE_INL
#else
#define SPINNEY_CPU_TONE_INL
#endif

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

/// The Khronos PBR Neutral specification, with its constants: F90 is 0.04, Ks 0.76 and Kd 0.15.
HWY_INLINE Float3 neutral_tone(Float3 color) {
  const Float one = splat(1.0f);
  const Float least = hn::Min(hn::Min(color.x, color.y), hn::Min(color.z, splat(0.08f)));
  color = color - all_three(least - splat(6.25f) * least * least);
  const Float peak = largest(color);
  const FloatMask is_bright = peak > splat(0.76f);
  if (!any(is_bright)) return color;
  const Float new_peak = one - splat(0.24f * 0.24f) / (peak - splat(0.52f));
  const Float whiteness = one - one / hn::MulAdd(peak - new_peak, splat(0.15f), one);
  return select(is_bright, mix(color * (new_peak / peak), all_three(new_peak), whiteness), color);
}

/// Stephen Hill's fit of the ACES reference and output transforms, brightened as three.js does.
HWY_INLINE Float3 aces_tone(const Float3& color) {
  const glm::mat3 working_from_srgb(0.59719f, 0.07600f, 0.02840f, 0.35458f, 0.90834f, 0.13383f,
                                    0.04823f, 0.01566f, 0.83777f);
  const glm::mat3 srgb_from_working(1.60475f, -0.10208f, -0.00327f, -0.53108f, 1.10813f, -0.07276f,
                                    -0.07367f, -0.00605f, 1.07602f);
  const Float3 x = working_from_srgb * (color * splat(1 / 0.6f));
  const Float3 above = mul_add(x, x + splat(Vec3(0.0245786f)), splat(Vec3(-0.000090537f)));
  const Float3 below =
      mul_add(x, x * splat(0.983729f) + splat(Vec3(0.4329510f)), splat(Vec3(0.238081f)));
  return srgb_from_working * (above / below);
}

/// Gives linear values from 0 to 1, whatever it is given.
HWY_INLINE Float3 tone_mapped(const Look& look, const Float3& radiance) {
  constexpr float brightest = 1e12f;  // Its square is still finite.
  Float3 color = radiance * splat(look.exposure);
  if (look.tone_map != ToneMap::none) {
    color = {clamp(color.x, 0, brightest), clamp(color.y, 0, brightest),
             clamp(color.z, 0, brightest)};
    color = look.tone_map == ToneMap::neutral ? neutral_tone(color) : aces_tone(color);
  }
  return {saturate(color.x), saturate(color.y), saturate(color.z)};
}

/// The sRGB level, from 0 to 255, of a linear value from 0 to 1.
HWY_INLINE Int srgb_levels(Float linear) {
  // In the fourth root, the curve is a quartic to within 0.011 of a level.
  constexpr std::array<float, 5> fit = {-16.534976f, 50.499207f, 284.92604f, -83.992023f,
                                        20.108861f};
  const Float curved = polynomial(hn::Sqrt(hn::Sqrt(linear)), fit);
  return to_int(hn::IfThenElse(linear > splat(0.0031308f), curved, linear * splat(12.92f * 255)));
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
