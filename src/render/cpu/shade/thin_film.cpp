// KHR_materials_iridescence, as `f0_under_film` in render/shading/material_model.hpp has it.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/thin_film.cpp"
#include <hwy/foreach_target.h>

#include <numbers>

#include "render/cpu/shade/layers-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// To within 3e-5, by the series of the sine of the way to the nearest zero.
HWY_INLINE Float cosine_of_turns(Float turns) {
  constexpr std::array<float, 5> series = {1, -1.0f / 6, 1.0f / 120, -1.0f / 5040, 1.0f / 362880};
  const Float angle = (splat(0.25f) - hn::Abs(turns - to_float(to_int(turns)))) * splat(2 * pi_f);
  return angle * polynomial(angle * angle, series);
}

Float3 film_fringe(Float path) {
  path = hn::Min(path, splat(max_film_path));
  const auto wave = [&](std::size_t peak) HWY_ATTR {
    return splat(film_weights[peak]) * cosine_of_turns(path * splat(film_frequencies[peak])) *
           exp2(path * path * splat(-film_dampings[peak] * std::numbers::log2e_v<float>));
  };
  return srgb_from_xyz * Float3{wave(0) + wave(3), wave(1), wave(2)};
}

/// What is the same over the dielectric and over the metal.
struct Film {
  Float strength;
  Float amplitude;  ///< Of its own reflection, head on.
  Float grazing;
  Float inner_grazing;
  Float3 first_fringe;
  Float3 second_fringe;

  [[nodiscard]] HWY_INLINE Float over(Float f0, Float f90, Float first, Float second) const {
    const Float one = splat(1.0f);
    const Float base = hn::Sqrt(clamp(f0, 0, 0.9999f));
    const Float between = (base - amplitude) / (one - base * amplitude);
    const Float top = mix(amplitude * amplitude, one, grazing);
    const Float bottom = mix(between * between, one, inner_grazing);
    const Float escaping =
        (one - top) * (one - top) * bottom / hn::Max(one - top * bottom, splat(1e-6f));
    const Float kept = hn::Sqrt(top * bottom);
    const Float round_trip = hn::IfThenElse(between < splat(0.0f), kept, hn::Neg(kept));
    const Float fringes = round_trip * hn::MulAdd(round_trip, second, first);
    const Float reflected =
        saturate(top + escaping + splat(2.0f) * (escaping - (one - top)) * fringes);
    return mix(f0, saturate((reflected - f90 * grazing) / (one - grazing)), strength);
  }

  [[nodiscard]] Float3 over(const Float3& f0, Float f90) const {
    return {over(f0.x, f90, first_fringe.x, second_fringe.x),
            over(f0.y, f90, first_fringe.y, second_fringe.y),
            over(f0.z, f90, first_fringe.z, second_fringe.z)};
  }
};

}  // namespace

void apply_thin_film(const Program& program, Run run, LayerRun layers) {
  const Material& material = *program.material;
  const float ior = material.iridescence_ior;
  const Float one = splat(1.0f);
  std::array<Float4, max_packets> strengths;
  std::array<Float4, max_packets> thicknesses;
  sample_map(program, iridescence_slot, run, strengths);
  sample_map(program, iridescence_thickness_slot, run, thicknesses);
  for (std::size_t i = 0; i < run.size(); ++i) {
    LayerPacket& layer = layers[i];
    const Float share = thicknesses[i].xyz.y;
    const Float thickness = splat(material.iridescence_thickness_min) * (one - share) +
                            splat(material.iridescence_thickness_max) * share;
    const Float cosine = clamp(dot(run[i].normal, layer.to_eye), min_film_cosine, 1);
    const Float inner_cosine = hn::Sqrt(one - (one - cosine * cosine) * splat(1 / (ior * ior)));
    const Float path = splat(2 * ior) * thickness * inner_cosine;
    const Film film = {
        .strength = strengths[i].xyz.x * splat(material.iridescence) * saturate(thickness),
        .amplitude = splat((ior - 1) / (ior + 1)),
        .grazing = schlick(cosine),
        .inner_grazing = schlick(inner_cosine),
        .first_fringe = film_fringe(path),
        .second_fringe = film_fringe(path + path)};
    layer.f0 = film.over(layer.f0, layer.f90);
    layer.metal_f0 = film.over(layer.metal_f0, one);
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
