// Microfacets are sampled as they are seen: Dupuy and Benyoub, "Sampling Visible GGX Normals with
// Spherical Caps", 2023. Refraction follows Walter and others, "Microfacet Models for Refraction
// through Rough Surfaces", 2007.

#include "render/shading/material_sampling.hpp"

namespace spinney {
namespace {

using glsl::largest;

/// A thin wall that is no rougher than this blurs less than a pixel or two.
constexpr float roughest_clear_wall = 0.06f;

float mean_of(const Vec3& color) { return (color.x + color.y + color.z) / 3; }

/// A faint reflection can still be of something bright, so it is followed more than its share.
float favored(float albedo) { return std::max(albedo, std::sqrt(albedo) / 2); }

Vec3 visible_normal(const Vec3& to_eye, const Vec2& alphas, const Vec2& point) {
  const Vec3 stretched = glm::normalize(Vec3(Vec2(to_eye) * alphas, std::max(to_eye.z, 1e-4f)));
  const Vec3 sum = direction_in_cap(point, 1 + stretched.z) + stretched;
  return glm::normalize(Vec3(Vec2(sum) * alphas, std::max(sum.z, 1e-8f)));
}

/// The density of `visible_normal`, over the cosine between the eye and that normal.
float visible_density(const Vec3& to_eye, const Vec3& normal, const Vec2& alphas) {
  if (normal.z <= 0) return 0;
  const Vec3 squeezed(Vec2(normal) / alphas, normal.z);
  const float spread = glm::dot(squeezed, squeezed);
  const float height = std::max(to_eye.z, 1e-4f);
  const float masking = height + glm::length(Vec3(Vec2(to_eye) * alphas, height));
  return 2 / (pi_f * alphas.x * alphas.y * spread * spread * masking);
}

Vec3 mirrored(const Vec3& to_eye, const Vec3& normal) {
  return normal * (2 * glm::dot(normal, to_eye)) - to_eye;
}

Vec2 coat_alphas(const glsl::Bsdf& bsdf) {
  return Vec2(bsdf.factors.clearcoat_roughness * bsdf.factors.clearcoat_roughness);
}

/// What a lobe is multiplied by to make up for light that bounces between microfacets.
Vec3 gain_of(const glsl::Scattering& scattering) {
  return 1.0f + scattering.multiple / glm::max(Vec3(scattering.single), 1e-6f);
}

}  // namespace

void Scatterer::weigh_lobes() {
  const glsl::Bsdf& bsdf = bsdf_;
  const glsl::MaterialFactors& factors = bsdf.factors;
  if (bsdf.lobes.is_anisotropic) {
    basis_ = {bsdf.tangent, glm::cross(bsdf.normal, bsdf.tangent), bsdf.normal};
  }
  const float coat_share = factors.clearcoat > 0 ? factors.clearcoat * coat_albedo(bsdf) : 0;
  if (bsdf.lobes.is_blinn_phong) {
    // Older formats think nothing of a surface that reflects more than it gets.
    const Vec3 highlight = bsdf.f0 * (8 / (factors.shininess + 8));
    const float scale = 1 / std::max(largest(factors.base_color + highlight), 1.0f);
    alphas_ = Vec2(std::sqrt(2 / (factors.shininess + 2)));
    diffuse_ = factors.base_color * scale;
    f0_ = bsdf.f0 * scale;
    specular_albedo_ = highlight * scale;
  } else {
    if (bsdf.lobes.has_sheen) {
      sheen_ = factors.sheen_color * (1 - coat_share);
      sheen_albedo_ = sheen_ * bsdf.sheen_albedo;
    }
    weigh_physical(1 - coat_share - largest(sheen_albedo_));
  }
  glossy_albedo_ = specular_albedo_ + coat_share + glass_ * factors.base_color;

  chances_ = {mean_of(diffuse_ + sheen_albedo_),
              mean_of(translucent_),
              favored(mean_of(specular_albedo_)),
              favored(coat_share),
              glass_,
              mean_of(straight_)};
  float total = 0;
  for (const float chance : chances_) total += chance;
  const float scale = total > 0 ? 1 / total : 0;
  for (float& chance : chances_) chance *= scale;
}

void Scatterer::weigh_physical(float kept) {
  const glsl::MaterialFactors& factors = bsdf_.factors;
  const float metal_share = kept * factors.metallic;
  const float dielectric_share = kept - metal_share;
  glsl::Scattering dielectric = {Vec3(0), Vec3(0)};
  alphas_ = ggx_alphas(bsdf_);
  if (dielectric_share > 0 && bsdf_.f90 > 0) dielectric = scattering_of(bsdf_, bsdf_.f0, bsdf_.f90);
  const Vec3 reflected = dielectric.single + dielectric.multiple;
  const float entering = dielectric_share * std::max(1 - largest(reflected), 0.0f);
  diffuse_ = diffuse_color(bsdf_) * entering;
  translucent_ = diffuse_transmission_color(bsdf_) * entering;
  if (factors.transmission > 0) weigh_glass(dielectric_share * factors.transmission, dielectric);

  if (const float share = dielectric_share - glass_; share > 0 && bsdf_.f90 > 0) {
    f90_ = gain_of(dielectric) * share;
    f0_ = bsdf_.f0 * f90_;
    f90_ *= bsdf_.f90;
    specular_albedo_ = reflected * share;
  }
  if (metal_share > 0) {
    const glsl::Scattering metal = scattering_of(bsdf_, bsdf_.metal_f0, 1);
    const Vec3 gain = gain_of(metal) * metal_share;
    f0_ += bsdf_.metal_f0 * gain;
    f90_ += gain;
    specular_albedo_ += (metal.single + metal.multiple) * metal_share;
  }
}

void Scatterer::weigh_glass(float share, const glsl::Scattering& dielectric) {
  const bool bends = std::abs(boundary_.ior - 1) > 1e-3f;
  if (bends && (boundary_.is_solid || bsdf_.factors.roughness > roughest_clear_wall)) {
    glass_ = share;
    return;
  }
  straight_ = bsdf_.factors.base_color * share *
              std::max(1 - largest(dielectric.single + dielectric.multiple), 0.0f);
}

/// From inside, Schlick's curve goes by the angle outside.
Vec3 Scatterer::glass_fresnel(float cosine) const {
  if (boundary_.is_solid && boundary_.ior < 1) {
    const float squared = 1 - (1 - cosine * cosine) / (boundary_.ior * boundary_.ior);
    if (squared <= 0) return Vec3(1);
    cosine = std::sqrt(squared);
  }
  return glm::mix(Vec3(bsdf_.f0), Vec3(bsdf_.f90), glsl::schlick(cosine));
}

// What one microfacet sends on is never stopped by another. That stands in for the bounces between
// them, without which frosted glass would be dark.
void Scatterer::add_glass(const Vec3& to_light, Value& value) const {
  const Vec3 eye = basis_.to_local(bsdf_.to_eye);
  Vec3 light = basis_.to_local(to_light);
  const bool is_behind = light.z < 0;
  const bool refracts = is_behind && boundary_.is_solid;
  if (is_behind && !refracts) light.z = -light.z;
  const Vec3 sum = eye + light * (refracts ? boundary_.ior : 1);
  const float squared = glm::dot(sum, sum);
  if (!(squared > 0)) return;
  const Vec3 normal = sum * std::copysign(1 / std::sqrt(squared), sum.z);
  const float eye_cosine = glm::dot(eye, normal);
  const float light_cosine = glm::dot(light, normal);
  if (eye_cosine <= 0 || (refracts && light_cosine >= 0)) return;
  const float density =
      visible_density(eye, normal, alphas_) *
      (refracts ? -eye_cosine * light_cosine * boundary_.ior * boundary_.ior / squared : 0.25f);
  const Vec3 fresnel = glass_fresnel(eye_cosine);
  const float reflects = favored(largest(fresnel));
  value.glossy += (is_behind ? bsdf_.factors.base_color * (1 - largest(fresnel)) : fresnel) *
                  (glass_ * density);
  value.pdf += chances_[glass] * (is_behind ? 1 - reflects : reflects) * density;
}

/// In the basis. It is zero if the light ends up on the wrong side.
Vec3 Scatterer::through_glass(const Vec2& point, float choice) const {
  const Vec3 eye = basis_.to_local(bsdf_.to_eye);
  const Vec3 normal = visible_normal(eye, alphas_, point);
  const bool reflects = choice < favored(largest(glass_fresnel(glm::dot(eye, normal))));
  if (reflects || !boundary_.is_solid) {
    const Vec3 light = mirrored(eye, normal);
    return light.z > 0 ? Vec3(Vec2(light), reflects ? light.z : -light.z) : Vec3(0);
  }
  const Vec3 light = glm::refract(-eye, normal, 1 / boundary_.ior);
  return light.z < 0 ? light : Vec3(0);
}

void Scatterer::add_specular(const Vec3& to_light, const Vec3& halfway, Value& value) const {
  const float cosine = glm::dot(bsdf_.normal, to_light);
  if (bsdf_.lobes.is_blinn_phong) {
    const float facing = std::clamp(glm::dot(bsdf_.normal, halfway), 1e-6f, 1.0f);
    value.glossy += f0_ * (std::pow(facing, bsdf_.factors.shininess) * cosine / pi_f);
  } else {
    value.glossy += glm::mix(f0_, f90_, glsl::schlick(glm::dot(bsdf_.to_eye, halfway))) *
                    (specular_lobe(bsdf_, to_light, halfway) * cosine);
  }
  value.pdf += chances_[specular] / 4 *
               visible_density(basis_.to_local(bsdf_.to_eye), basis_.to_local(halfway), alphas_);
}

Scatterer::Value Scatterer::evaluate_lobes(const Vec3& to_light) const {
  Value value;
  const float cosine = glm::dot(bsdf_.normal, to_light);
  value.diffuse = (cosine > 0 ? diffuse_ : translucent_) * (std::abs(cosine) * (1 / pi_f));
  value.pdf = chances_[cosine > 0 ? diffuse : translucent] * std::abs(cosine) * (1 / pi_f);
  if (chances_[glass] > 0) add_glass(to_light, value);
  if (cosine <= 0 || (chances_[specular] + chances_[coat] == 0 && !bsdf_.lobes.has_sheen)) {
    return value;
  }
  const Vec3 sum = bsdf_.to_eye + to_light;
  const Vec3 halfway = sum * (1 / std::sqrt(glm::dot(sum, sum) + 1e-30f));
  if (bsdf_.lobes.has_sheen) {
    value.diffuse += sheen_ * (sheen_lobe(bsdf_, halfway, cosine) * cosine);
  }
  if (chances_[specular] > 0) add_specular(to_light, halfway, value);
  if (chances_[coat] > 0) {
    const Basis axes = Basis::around(bsdf_.coat_normal);
    value.glossy += bsdf_.factors.clearcoat * coat_reflect_direct(bsdf_, to_light);
    value.pdf +=
        chances_[coat] / 4 *
        visible_density(axes.to_local(bsdf_.to_eye), axes.to_local(halfway), coat_alphas(bsdf_));
  }
  return value;
}

Scatterer::Sample Scatterer::sample_lobes(Vec2 point, float choice) const {
  std::size_t chosen = 0;
  for (; chosen < lobe_count && point.x >= chances_[chosen]; ++chosen) point.x -= chances_[chosen];
  if (chosen == lobe_count) return {};
  point.x = rescaled(point.x, 0, chances_[chosen]);

  const auto lobe = static_cast<Lobe>(chosen);
  if (lobe == straight) return {{.glossy = straight_ / chances_[lobe]}, -bsdf_.to_eye, lobe};
  Vec3 direction;
  if (lobe == diffuse || lobe == translucent) {
    direction = basis_.to_world(cosine_direction(point)) * (lobe == diffuse ? 1.0f : -1.0f);
  } else if (lobe == glass) {
    direction = basis_.to_world(through_glass(point, choice));
    if (direction == Vec3(0)) return {};
  } else {
    const Basis axes = lobe == coat ? Basis::around(bsdf_.coat_normal) : basis_;
    const Vec3 normal = visible_normal(axes.to_local(bsdf_.to_eye),
                                       lobe == coat ? coat_alphas(bsdf_) : alphas_, point);
    direction = mirrored(bsdf_.to_eye, axes.to_world(normal));
    if (glm::dot(direction, bsdf_.normal) <= 0) return {};
  }
  const Value value = evaluate_lobes(direction);
  if (!(value.pdf > 0)) return {};
  const float scale = 1 / value.pdf;
  return {{value.diffuse * scale, value.glossy * scale, value.pdf}, direction, lobe};
}

}  // namespace spinney
