// KHR_materials_transmission and volume: follows the refracted ray through the thickness, and looks
// up the opaque picture where it comes out, blurred by the roughness.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/transmission.cpp"
#include <hwy/foreach_target.h>

#include "core/srgb.hpp"
#include "render/cpu/shade/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// A place in the picture, in pixels.
struct Place {
  Float x;
  Float y;
};

HWY_INLINE Place exit_place(const Projection& projection, float ior, const Packet& surface,
                            const LayerPacket& layer) {
  const Float ratio = splat(ior > 0 ? 1 / ior : 0);
  const Float cosine = saturate(dot(surface.normal, layer.to_eye));
  const Float inner_cosine =
      hn::Sqrt(splat(1.0f) - ratio * ratio * (splat(1.0f) - cosine * cosine));
  const Float3 bent = surface.normal * (ratio * cosine - inner_cosine) - layer.to_eye * ratio;
  const Float3 exit = surface.position + bent * layer.thickness;
  const Float scale =
      splat(1.0f / subpixels) /
      (projection.is_orthographic ? splat(1.0f) : hn::Max(hn::Neg(exit.z), splat(1e-30f)));
  return {exit.x * scale * splat(projection.focal_x) + splat(projection.principal_x / subpixels),
          exit.y * scale * splat(projection.focal_y) + splat(projection.principal_y / subpixels)};
}

/// Bilinear, from one level.
void add_level(const RadianceMips& mips, std::size_t number, const Place& place, Float weight,
               Float4& total) {
  const RadianceMips::Level& level = mips.levels[number];
  const Float scale = splat(1 / static_cast<float>(1 << number));
  const Float x = clamp(place.x * scale - splat(0.5f), 0, static_cast<float>(level.size.width - 1));
  const Float y =
      clamp(place.y * scale - splat(0.5f), 0, static_cast<float>(level.size.height - 1));
  const Vec4* texels = &mips.texels[level.first];
  for (int corner = 0; corner < 4; ++corner) {
    const Int column =
        hn::Min(to_int(hn::Floor(x)) + splat(corner & 1), splat(level.size.width - 1));
    const Int row =
        hn::Min(to_int(hn::Floor(y)) + splat(corner >> 1), splat(level.size.height - 1));
    PerLane<std::uint32_t> indices;
    store(row * splat(level.size.width) + column, indices.data());
    const Float4 texel = load_rows([&](std::size_t lane) { return texels + indices[lane]; });
    const Float share = weight *
                        hn::Abs(splat(static_cast<float>(1 - (corner & 1))) - (x - hn::Floor(x))) *
                        hn::Abs(splat(static_cast<float>(1 - (corner >> 1))) - (y - hn::Floor(y)));
    total = {mul_add(texel.xyz, all_three(share), total.xyz), hn::MulAdd(texel.w, share, total.w)};
  }
}

/// As in three.js, full roughness blurs over the whole picture, and glass that bends less blurs
/// less.
Float4 seen_through(const RadianceMips& mips, float ior, const Place& place, Float roughness) {
  const float bending = ior > 0 ? std::clamp(2 * ior - 2, 0.0f, 1.0f) : 1;
  const auto last = static_cast<float>(mips.levels.size() - 1);
  const Float blurred = (roughness - splat(min_roughness)) * splat(1 / (1 - min_roughness));
  const Float detail = clamp(
      blurred * splat(bending * std::log2(static_cast<float>(mips.levels[0].size.width))), 0, last);
  Float4 total = splat(Vec4(0));
  for (std::size_t level = 0; level < mips.levels.size(); ++level) {
    const Float weight = saturate(splat(1.0f) - hn::Abs(detail - splat(static_cast<float>(level))));
    if (any(weight > splat(0.0f))) add_level(mips, level, place, weight, total);
  }
  return total;
}

/// Beer's law.
HWY_INLINE Float3 transmittance(const Material& material, Float thickness) {
  if (!material.attenuation_distance) return splat(Vec3(1));
  const Vec3 per_distance =
      glm::log2(glm::clamp(to_vector(material.attenuation_color), 1e-30f, 1.0f));
  const Float3 exponent =
      splat(per_distance) *
      (thickness * splat(static_cast<float>(1 / material.attenuation_distance->in_meters())));
  return {exp2(exponent.x), exp2(exponent.y), exp2(exponent.z)};
}

}  // namespace

void add_transmitted_light(const Setup& setup, const Program& program, Run run, LayerRun layers) {
  const Material& material = *program.material;
  const RadianceMips& mips =
      *(program.side == Side::front ? setup.behind_front_faces : setup.behind_back_faces);
  const Float one = splat(1.0f);
  const Float white = splat(setup.pass->look.white());
  for (std::size_t i = 0; i < run.size(); ++i) {
    Packet& surface = run[i];
    LayerPacket& layer = layers[i];
    const Reflectance reflectance =
        look_up_reflectance(dot(surface.normal, layer.to_eye), surface.roughness);
    const Scattering reflected = scattering_of(largest(layer.f0), layer.f90, reflectance);
    const Float entering = one - reflected.single - reflected.multiple;
    const Float3 passing = surface.base_color * transmittance(material, layer.thickness) *
                           (entering * layer.transmission * (one - surface.metallic));
    const Float4 behind =
        seen_through(mips, material.ior, exit_place(setup.projection, material.ior, surface, layer),
                     surface.roughness);

    // Alpha has no colour. So it takes what all three channels pass, and the tint is drawn as it
    // would be over white.
    const Float empty = saturate(one - behind.w);
    const Float least = hn::Min(hn::Min(passing.x, passing.y), hn::Min(passing.z, one));
    layer.openness = least * empty;
    surface.radiance =
        surface.radiance + passing * behind.xyz + (passing - all_three(least)) * (empty * white);
  }
}

void let_background_through(const Setup& setup, Run run, LayerRun layers) {
  for (std::size_t i = 0; i < run.size(); ++i) {
    // A pixel can be no brighter than its alpha, so a highlight closes the glass.
    const Float brightness = saturate(largest(run[i].radiance) * splat(setup.pass->look.exposure));
    const Float alpha =
        hn::Max(hn::Max(splat(1.0f) - layers[i].openness, brightness), splat(1e-6f));
    run[i].radiance = run[i].radiance * (splat(1.0f) / alpha);
    run[i].alpha = run[i].alpha * alpha;
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
