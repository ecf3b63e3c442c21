#pragma once

#include "render/shading/material_sampling.hpp"
#include "render/trace/queries.hpp"

namespace spinney::trace {

/// A smooth or mapped normal can face away from the eye, where the BSDF has no meaning.
[[nodiscard]] inline Vec3 facing(const Vec3& normal, const Vec3& to_eye) {
  constexpr float least_cosine = 0.01f;
  const float cosine = glm::dot(normal, to_eye);
  return cosine >= least_cosine ? normal : normalized(normal + to_eye * (least_cosine - cosine));
}

/// Where rays leave from. Its normal is on the side that is being looked at.
struct Spot {
  Vec3 position{0};
  Vec3 face_normal{0};
  Vec3 bulge{0};   ///< As in `ShadingPoint`.
  float lift = 0;  ///< More than rounding can have moved it off its triangle.

  [[nodiscard]] Ray ray_toward(const Vec3& direction) const {
    return {position + face_normal * std::copysign(lift, glm::dot(direction, face_normal)),
            direction};
  }

  /// A grazing one starts from the curved surface, so that facets cast no shadows of their own:
  /// Hanika, "Hacking the Shadow Terminator", 2021.
  [[nodiscard]] Ray shadow_ray(const Vec3& direction, float distance, bool is_in_front) const {
    const float grazing = glsl::saturate(2 - 6 * glm::dot(direction, face_normal));
    Ray ray = is_in_front ? Ray{position + face_normal * lift + bulge * grazing, direction}
                          : ray_toward(direction);
    // It stops short of a light that is itself a triangle.
    ray.far = distance * 0.9998f - 4 * (lift + glm::dot(ray.origin - position, direction));
    return ray;
  }
};

/// Of a hit's triangle, in one set of texture coordinates.
[[nodiscard]] float uv_area(const Hit& hit, std::size_t set);

/// A material's opacity times its map's and the vertices'.
[[nodiscard]] float alpha_at(const Hit& hit);

/// What a lit material emits from a side that shows, and none where it is cut away.
[[nodiscard]] Vec3 emission_at(const Hit& hit, float footprint);

/// A hit, with its material's maps applied.
class Surface {
 public:
  /// `width` is that of the ray's cone there, which chooses mip levels.
  Surface(const Hit& hit, const Ray& ray, float width);

  [[nodiscard]] const TracedMaterial& material() const { return *hit_.instance.part->material; }
  [[nodiscard]] bool is_solid_glass() const {
    return material().is_glass() && material().given->thickness > Length();
  }
  [[nodiscard]] bool keeps_normals() const { return hit_.instance.part->keeps_normals; }
  [[nodiscard]] float alpha() const { return std::min(alpha_at(hit_), 1.0f); }
  /// For light of a wavelength in nanometres, or 0 for white light.
  [[nodiscard]] Boundary boundary(float wavelength) const;
  /// As `transmittance` counts it.
  [[nodiscard]] Vec3 clearness(bool ignores_refraction) const;

  Triangle triangle;
  Spot spot;
  bool is_front;
  Vec3 emission{0};
  glsl::Bsdf bsdf;

 private:
  [[nodiscard]] Vec4 texel(std::size_t slot) const;
  [[nodiscard]] Vec3 smooth_normal();
  [[nodiscard]] glm::mat3 tangent_frame(const Vec3& normal) const;
  void find_coordinates(float width);
  void apply_terrain(float width);  // (terrain_surface.cpp)
  void apply_maps();
  void apply_directions();
  void finish_layers();

  const Hit& hit_;
  std::array<Vec2, 2> uvs_{};
  std::array<float, 2> footprints_{};
};

}  // namespace spinney::trace
