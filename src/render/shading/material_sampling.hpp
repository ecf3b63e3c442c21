#pragma once

#include <array>

#include "render/shading/material_model.hpp"
#include "render/shading/warps.hpp"

// The material model as a path tracer needs it: a BSDF that can be evaluated and sampled. Each lobe
// has the shape that direct light gives it, and the albedo that the environment gives it. So a
// white material vanishes in a white furnace, as it does in the rasterizers.

namespace spinney {

/// What transmitted light passes into.
struct Boundary {
  /// The index of refraction behind the surface, over that in front. For a thin wall, its own.
  float ior = 1.5f;
  bool is_solid = false;  ///< If not, it is a thin wall, and light leaves it unbent.
};

class Scatterer {
 public:
  enum Lobe : std::uint8_t {
    diffuse,  ///< With the sheen.
    translucent,
    specular,
    coat,
    glass,     ///< Reflection and refraction.
    straight,  ///< Through a smooth thin wall. It has no density, and `evaluate` leaves it out.
    lobe_count,
  };

  /// The BSDF times the light's cosine, and the density with which `sample` gives that direction.
  struct Value {
    Vec3 diffuse{0};
    Vec3 glossy{0};
    float pdf = 0;
  };

  /// Its colours are already over the density.
  struct Sample : Value {
    Vec3 direction{0};
    Lobe lobe = lobe_count;

    explicit operator bool() const { return lobe != lobe_count; }
  };

  /// It takes the roughnesses from `bsdf` as they are, even under `min_roughness`.
  explicit Scatterer(const glsl::Bsdf& bsdf, const Boundary& boundary = {})
      : bsdf_(bsdf),
        boundary_(boundary),
        basis_(Basis::around(bsdf.normal)),
        is_matt_(is_matt(bsdf)) {
    if (is_matt_) {
      diffuse_ = bsdf.factors.base_color;
      chances_[diffuse] = 1;
    } else {
      weigh_lobes();
    }
  }

  [[nodiscard]] Value evaluate(const Vec3& to_light) const {
    if (!is_matt_) return evaluate_lobes(to_light);
    const float pdf = std::max(glm::dot(bsdf_.normal, to_light), 0.0f) * (1 / pi_f);
    return {.diffuse = diffuse_ * pdf, .pdf = pdf};
  }

  /// It is false if the light is absorbed. The point is in the unit square. `choice`, from 0 up to
  /// 1, is only used by glass, to reflect or to refract.
  [[nodiscard]] Sample sample(const Vec2& point, float choice) const {
    if (!is_matt_) return sample_lobes(point, choice);
    const Vec3 local = cosine_direction(point);
    return {{.diffuse = diffuse_, .pdf = local.z * (1 / pi_f)}, basis_.to_world(local), diffuse};
  }

  [[nodiscard]] float chance_of(Lobe lobe) const { return chances_[lobe]; }
  [[nodiscard]] Vec3 diffuse_albedo() const { return diffuse_ + translucent_ + sheen_albedo_; }
  [[nodiscard]] Vec3 glossy_albedo() const { return glossy_albedo_; }
  /// The share of a ray that goes on as if nothing were there.
  [[nodiscard]] Vec3 straight_share() const { return straight_; }
  /// Whether `evaluate` can give anything for a light behind the surface.
  [[nodiscard]] bool transmits() const { return chances_[translucent] + chances_[glass] > 0; }

 private:
  /// With one Lambertian lobe there is nothing to weigh or to choose, and calls are inlined.
  static bool is_matt(const glsl::Bsdf& bsdf) {
    const glsl::MaterialFactors& factors = bsdf.factors;
    return !bsdf.lobes.has_sheen && !bsdf.lobes.is_blinn_phong &&
           bsdf.f90 + factors.metallic + factors.clearcoat + factors.transmission +
                   factors.diffuse_transmission ==
               0;
  }

  void weigh_lobes();
  [[nodiscard]] Value evaluate_lobes(const Vec3& to_light) const;
  [[nodiscard]] Sample sample_lobes(Vec2 point, float choice) const;
  void weigh_physical(float kept);
  void weigh_glass(float share, const glsl::Scattering& dielectric);
  void add_specular(const Vec3& to_light, const Vec3& halfway, Value& value) const;
  void add_glass(const Vec3& to_light, Value& value) const;
  [[nodiscard]] Vec3 glass_fresnel(float cosine) const;
  [[nodiscard]] Vec3 through_glass(const Vec2& point, float choice) const;

  const glsl::Bsdf& bsdf_;
  Boundary boundary_;
  Basis basis_;
  bool is_matt_;
  Vec2 alphas_{1};
  std::array<float, lobe_count> chances_{};

  // Each lobe's colour, with all that lies over it.
  Vec3 diffuse_{0};
  Vec3 translucent_{0};
  Vec3 sheen_{0};
  Vec3 f0_{0};
  Vec3 f90_{0};
  float glass_ = 0;
  Vec3 straight_{0};

  Vec3 sheen_albedo_{0};
  Vec3 specular_albedo_{0};
  Vec3 glossy_albedo_{0};
};

}  // namespace spinney
