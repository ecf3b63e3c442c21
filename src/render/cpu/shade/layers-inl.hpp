// The steps of shading a material that has any of the layers of glTF's extensions.

#if defined(SPINNEY_CPU_LAYERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SPINNEY_CPU_LAYERS_INL
#undef SPINNEY_CPU_LAYERS_INL
#else
#define SPINNEY_CPU_LAYERS_INL
#endif

#include "render/cpu/shade/brdf-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {

/// What such a material adds to a `Packet`.
struct LayerPacket {
  Float3 to_eye;
  /// What the part that is not metal reflects, head on and at grazing.
  Float3 f0;
  Float f90;
  Float3 metal_f0;
  Float glossiness;

  Float anisotropy;
  Float3 tangent;  ///< The way that it stretches highlights.

  Float coat;
  Float coat_roughness;
  Float3 coat_normal;
  Float3 coat_radiance;  ///< What the coat has reflected so far.

  Float3 sheen;
  Float sheen_roughness;
  Float sheen_albedo;

  /// What the base sends back and passes on, of the light that enters it.
  Float3 diffuse_color;
  Float3 diffuse_transmission_color;

  Float transmission;
  Float thickness;  ///< In metres.
  Float openness;   ///< The share of a transparent background that shows through.
};

using LayerRun = std::span<LayerPacket>;

/// Does what `apply_material` does, and fills `layers` (layer_maps.cpp).
void apply_layered_material(const Program& program, Run run, LayerRun layers);

/// Changes `f0` and `metal_f0` (thin_film.cpp).
void apply_thin_film(const Program& program, Run run, LayerRun layers);

/// Adds to `radiance` what comes through from behind (transmission.cpp). Where that is a
/// transparent background, it sets `openness` instead.
void add_transmitted_light(const Setup& setup, const Program& program, Run run, LayerRun layers);
/// Lowers `alpha` by `openness`, once all other light has been added.
void let_background_through(const Setup& setup, Run run, LayerRun layers);

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
