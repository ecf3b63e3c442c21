#include "render/trace/surface.hpp"

namespace spinney::trace {
namespace {

template <class Value>
Value interpolated(std::span<const Value> values, const glm::uvec3& vertices, const Vec2& weights) {
  const Value& first = values[vertices.x];
  return first + (values[vertices.y] - first) * weights.x +
         (values[vertices.z] - first) * weights.y;
}

/// The first set stands in for a second that the geometry lacks.
std::span<const Vec2> uvs_of(const CookedGeometry& geometry, std::size_t set) {
  return geometry.uvs[geometry.uvs[set].empty() ? 0 : set];
}

[[gnu::always_inline]] inline Vec2 uv_at(const Hit& hit, std::size_t set) {
  const std::span uvs = uvs_of(*hit.instance.part->geometry, set);
  return uvs.empty() ? Vec2(0) : interpolated(uvs, hit.vertices(), hit.weights);
}

/// The changes of the coordinates along a triangle's two edges.
glm::mat2 uv_edges(std::span<const Vec2> uvs, const glm::uvec3& vertices) {
  if (uvs.empty()) return glm::mat2(0);
  return {uvs[vertices.y] - uvs[vertices.x], uvs[vertices.z] - uvs[vertices.x]};
}

Vec3 tilted(const glm::mat3& frame, const Vec3& texel, float strength) {
  const Vec3 normal = normalized(frame * ((2.0f * texel - 1.0f) * Vec3(strength, strength, 1)));
  return normal == Vec3(0) ? frame[2] : normal;
}

}  // namespace

float uv_area(const Hit& hit, std::size_t set) {
  const Part& part = *hit.instance.part;
  return std::abs(glm::determinant(uv_edges(uvs_of(*part.geometry, set), hit.vertices()))) / 2;
}

float alpha_at(const Hit& hit) {
  const Part& part = *hit.instance.part;
  // A hair too much, so that opaque texels give 1 however they were rounded.
  float alpha = part.material->given->opacity * 1.000002f;
  if (const TextureFilter* map = part.material->map(base_color_slot)) {
    alpha *= map->alpha_at(uv_at(hit, map->uv_set()));
  }
  if (part.geometry->colors.empty()) return alpha;
  return alpha * glsl::saturate(interpolated(part.geometry->colors, hit.vertices(), hit.weights).a);
}

Vec3 emission_at(const Hit& hit, float footprint) {
  const TracedMaterial& material = *hit.instance.part->material;
  Vec3 emission = material.emission;
  if (const TextureFilter* map = material.map(emissive_slot)) {
    emission *= Vec3(map->color_at(uv_at(hit, map->uv_set()), footprint));
  }
  if (material.given->alpha_mode == AlphaMode::opaque) return emission;
  const float alpha = alpha_at(hit);
  if (material.given->alpha_mode == AlphaMode::blend) return emission * std::min(alpha, 1.0f);
  return alpha < material.alpha_cutoff ? Vec3(0) : emission;
}

Surface::Surface(const Hit& hit, const Ray& ray, float width)
    : triangle(hit.in_world()), hit_(hit) {
  const Part& part = *hit.instance.part;
  is_front = glm::dot(triangle.normal, ray.direction) <= 0;
  spot.face_normal = triangle.normal * (is_front ? 1.0f : -1.0f);
  // The weights would lose a point on a huge triangle, and the distance alone would leave its
  // plane.
  spot.position = ray.origin + ray.direction * hit.distance;
  spot.position -= triangle.normal * glm::dot(triangle.normal, spot.position - triangle.first);
  spot.lift =
      2e-6f * (triangle.rounding + glsl::largest(magnitudes(spot.position)) + hit.distance / 8);

  bsdf = material().bsdf;
  glsl::MaterialFactors& factors = bsdf.factors;
  factors.base_color *= hit.instance.tint();
  if (const std::span colors = part.geometry->colors; !colors.empty()) {
    factors.base_color *= glsl::saturate(Vec3(interpolated(colors, hit.vertices(), hit.weights)));
  }
  bsdf.to_eye = -ray.direction;
  bsdf.normal = bsdf.coat_normal = smooth_normal();
  const bool shows = part.side == Side::both || is_front == (part.side == Side::front);
  emission =
      material().emission * (shows || material().given->shading == Shading::unlit ? 1.0f : 0.0f);
  if (material().has_maps() || !material().terrain.empty()) find_coordinates(width);
  if (!material().terrain.empty()) {
    apply_terrain(width);
  } else if (material().has_maps()) {
    factors.base_color *= Vec3(texel(base_color_slot));
  }
  if (material().given->shading == Shading::unlit) emission *= factors.base_color;
  factors.base_color = bsdf.metal_f0 = glm::min(Vec3(factors.base_color), 1.0f);
  if (material().is_leaves) factors.diffuse_transmission_color = factors.base_color;
  if (material().varies) apply_maps();

  if (part.keeps_normals) {
    // A crown's normal is no leaf's, and mirrors nothing.
    bsdf.f90 = factors.metallic = factors.clearcoat = 0;
  } else {
    bsdf.normal = facing(bsdf.normal, bsdf.to_eye);
    if (factors.clearcoat > 0) bsdf.coat_normal = facing(bsdf.coat_normal, bsdf.to_eye);
  }
  if (material().varies) finish_layers();
}

void Surface::find_coordinates(float width) {
  for (std::size_t set = 0; set < material().uv_set_count; ++set) {
    uvs_[set] = uv_at(hit_, set);
    footprints_[set] = width * width / triangle.area * uv_area(hit_, set);
  }
}

void Surface::finish_layers() {
  const glsl::MaterialFactors factors = bsdf.factors;
  Vec3 tangent = normalized(bsdf.tangent - bsdf.normal * glm::dot(bsdf.normal, bsdf.tangent));
  if (tangent == Vec3(0)) tangent = Basis::around(bsdf.normal).x;
  bsdf = traced_bsdf_of(factors, bsdf.lobes, bsdf.normal, bsdf.coat_normal, tangent, bsdf.to_eye);
  if (keeps_normals()) bsdf.f90 = 0;
}

Vec4 Surface::texel(std::size_t slot) const {
  const TextureFilter* map = material().map(slot);
  return map == nullptr ? Vec4(1) : map->color_at(uvs_[map->uv_set()], footprints_[map->uv_set()]);
}

Vec3 Surface::smooth_normal() {
  const Part& part = *hit_.instance.part;
  const std::span normals = part.geometry->normals;
  if (normals.empty() || (triangle.is_flat && !part.keeps_normals)) return spot.face_normal;
  const glm::mat3 linear(hit_.instance.matrix());
  const float side = is_front || part.keeps_normals ? triangle.handedness : -triangle.handedness;
  const glm::mat3 cofactors =
      glm::mat3(glm::cross(linear[1], linear[2]), glm::cross(linear[2], linear[0]),
                glm::cross(linear[0], linear[1])) *
      side;
  const Vec3 normal = normalized(cofactors * interpolated(normals, hit_.vertices(), hit_.weights));
  if (normal == Vec3(0)) return spot.face_normal;
  if (part.keeps_normals || glm::dot(normal, spot.face_normal) > 0.99999f) return normal;

  const Vec3 way = triangle.edges[0] * hit_.weights.x + triangle.edges[1] * hit_.weights.y;
  const auto add_bulge = [&](std::uint32_t vertex, const Vec3& to_corner, float weight) {
    const Vec3 own = cofactors * normals[vertex];
    spot.bulge +=
        own * (std::max(glm::dot(to_corner, own), 0.0f) * weight / (glm::dot(own, own) + 1e-37f));
  };
  add_bulge(hit_.vertices().x, -way, 1 - hit_.weights.x - hit_.weights.y);
  add_bulge(hit_.vertices().y, triangle.edges[0] - way, hit_.weights.x);
  add_bulge(hit_.vertices().z, triangle.edges[1] - way, hit_.weights.y);
  return normal;
}

/// The tangent, the bitangent and the normal. A geometry without tangents has them from each face's
/// coordinates.
glm::mat3 Surface::tangent_frame(const Vec3& normal) const {
  const CookedGeometry& geometry = *hit_.instance.part->geometry;
  Vec3 along;
  float sign = triangle.handedness;
  if (!geometry.tangents.empty()) {
    const Vec4 own = interpolated(geometry.tangents, hit_.vertices(), hit_.weights);
    along = glm::mat3(hit_.instance.matrix()) * Vec3(own);
    sign = own.w < 0 ? -sign : sign;
  } else {
    const TextureFilter* map = material().map(normal_slot);
    if (map == nullptr) map = material().map(clearcoat_normal_slot);
    if (map == nullptr) map = material().map(anisotropy_slot);
    glm::mat2 edges =
        uv_edges(uvs_of(geometry, map != nullptr ? map->uv_set() : 0), hit_.vertices());
    if (map != nullptr) edges = map->axes() * edges;
    const float winding = glm::determinant(edges) < 0 ? -1 : 1;
    along = (triangle.edges[0] * edges[1].y - triangle.edges[1] * edges[0].y) * winding;
    sign *= -winding;  // v runs down the picture, and the bitangent up.
  }
  along = normalized(along - normal * glm::dot(normal, along));
  const bool is_turned = !is_front && !hit_.instance.part->keeps_normals;
  return {is_turned ? -along : along, glm::cross(normal, along) * sign, normal};
}

void Surface::apply_directions() {
  glsl::MaterialFactors& factors = bsdf.factors;
  const Material& given = *material().given;
  const bool tilts = material().map(normal_slot) != nullptr;
  const bool tilts_coat = factors.clearcoat > 0 && material().map(clearcoat_normal_slot) != nullptr;
  if (!tilts && !tilts_coat && !bsdf.lobes.is_anisotropic) return;
  const glm::mat3 frame = tangent_frame(bsdf.normal);
  if (tilts) bsdf.normal = tilted(frame, texel(normal_slot), given.normal_scale);
  if (tilts_coat) {
    bsdf.coat_normal = tilted(frame, texel(clearcoat_normal_slot), given.clearcoat_normal_scale);
  }
  if (!bsdf.lobes.is_anisotropic) return;
  Vec2 way(1, 0);
  if (material().map(anisotropy_slot) != nullptr) {
    const Vec4 value = texel(anisotropy_slot);
    way = 2.0f * Vec2(value) - 1.0f;
    factors.anisotropy *= value.b;
  }
  const Vec2 turn(std::cos(given.anisotropy_rotation.in_radians()),
                  std::sin(given.anisotropy_rotation.in_radians()));
  bsdf.tangent =
      frame[0] * (turn.x * way.x - turn.y * way.y) + frame[1] * (turn.y * way.x + turn.x * way.y);
}

void Surface::apply_maps() {
  glsl::MaterialFactors& factors = bsdf.factors;
  const Material& given = *material().given;
  emission *= Vec3(texel(emissive_slot));
  apply_directions();
  const Vec4 finish = texel(metallic_roughness_slot);
  const Vec4 specular = texel(specular_color_slot);
  factors.metallic *= finish.b;
  factors.roughness = given.shading == Shading::specular_glossiness
                          ? 1 - specular.a * (1 - factors.roughness)
                          : factors.roughness * finish.g;
  factors.specular_color *= Vec3(specular);
  factors.specular *= texel(specular_slot).a;
  if (factors.clearcoat > 0) {
    factors.clearcoat *= texel(clearcoat_slot).r;
    factors.clearcoat_roughness *= texel(clearcoat_roughness_slot).g;
  }
  if (bsdf.lobes.has_sheen) {
    factors.sheen_color *= Vec3(texel(sheen_color_slot));
    factors.sheen_roughness *= texel(sheen_roughness_slot).a;
  }
  if (factors.transmission > 0) factors.transmission *= texel(transmission_slot).r;
  if (factors.diffuse_transmission > 0) {
    factors.diffuse_transmission *= texel(diffuse_transmission_slot).a;
    factors.diffuse_transmission_color *= Vec3(texel(diffuse_transmission_color_slot));
  }
  if (bsdf.lobes.is_iridescent) {
    factors.iridescence *= texel(iridescence_slot).r;
    factors.iridescence_thickness =
        glm::mix(given.iridescence_thickness_min, given.iridescence_thickness_max,
                 texel(iridescence_thickness_slot).g);
  }
}

Boundary Surface::boundary(float wavelength) const {
  const Material& given = *material().given;
  if (!is_solid_glass() || given.ior == 0) return {given.ior, false};
  float ior = given.ior;
  if (wavelength > 0) {
    // Cauchy's law with KHR_materials_dispersion's figures. Abbe's number is 20 / dispersion.
    const float spread = (ior - 1) * given.dispersion / 20;
    ior = std::max(ior + spread * (523655 / (wavelength * wavelength) - 1.5168f), 1.0f);
  }
  return {is_front ? ior : 1 / ior, true};
}

Vec3 Surface::clearness(bool ignores_refraction) const {
  if (!ignores_refraction) return Scatterer(bsdf, boundary(0)).straight_share();
  Vec3 passing = Scatterer(bsdf, {1, false}).straight_share();
  if (is_solid_glass() && is_front) {
    const auto thickness = static_cast<float>(material().given->thickness.in_meters());
    passing *= glm::exp(-material().absorption * thickness * texel(thickness_slot).g *
                        glm::length(hit_.instance.matrix()[0]));
  }
  return passing;
}

}  // namespace spinney::trace
