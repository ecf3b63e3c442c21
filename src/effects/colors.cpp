#include "effects/colors.hpp"

#include "core/srgb.hpp"

namespace spinney::particles {

Vec4 handed_down(const Appearance& appearance, const Particle& particle) {
  return particle.inherited_color *
         appearance.color.at(luck_of(particle.seed, Purpose::color), particle.moment());
}

Vec4 tint_of(const Appearance& appearance, const Particle& particle, Moment moment) {
  Vec4 tint = particle.inherited_color;
  if (const auto& [frames, easing] = appearance.fade_in; moment.age < frames) {
    tint.a *= easing.at(moment.age / frames);
  }
  if (const auto& [frames, easing] = appearance.fade_out; frames > 0) {
    tint.a *= 1 - easing.at(1 + (moment.age - moment.life) / frames);
  }
  return tint;
}

Vec4 to_linear(const Vec4& color) {
  const Vec4 within = glm::clamp(color, 0.0f, 1.0f);
  return {linear_from_srgb(within.r), linear_from_srgb(within.g), linear_from_srgb(within.b),
          within.a};
}

}  // namespace spinney::particles
