// Takes fragments through the steps of shading.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/shade.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/shade-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

void light_run(Tile& tile, bool receives_shadow, Run run) {
  const Setup& setup = *tile.setup;
  for (const ViewLight* light : tile.lights) {
    const bool is_shadowed = receives_shadow && light->has_shadows;
    if (is_shadowed) find_shadows(tile, *light, run);
    add_light(light->light, is_shadowed, run);
  }
  if (setup.pass->look.environment != nullptr) {
    add_environment_light(setup, receives_shadow && find_corrections(tile, run), run);
  }
}

HWY_INLINE Float luminance(const Float3& color) { return dot(color, splat(luminance_weights)); }

/// The light that a white matt surface would give back where each fragment is.
using Brightness = std::array<Float, max_packets>;

void measure_light(Tile& tile, bool receives_shadow, Run run, Brightness& brightness) {
  RunStorage storage;
  const Run matt(storage.packets.data(), run.size());
  for (std::size_t i = 0; i < run.size(); ++i) {
    matt[i].position = run[i].position;
    matt[i].to_eye = run[i].to_eye;
    matt[i].normal = run[i].normal;
    matt[i].contact = run[i].contact;
    matt[i].face_normal = run[i].face_normal;
    matt[i].bulge = run[i].bulge;
    matt[i].base_color = splat(Vec3(1));
    matt[i].radiance = splat(Vec3(1e-20f));  // So that where there is no light, none is lost.
    matt[i].metallic = splat(0.0f);
    matt[i].roughness = matt[i].occlusion = splat(1.0f);
  }
  light_run(tile, receives_shadow, matt);
  for (std::size_t i = 0; i < run.size(); ++i) brightness[i] = luminance(matt[i].radiance);
}

void catch_shadows(Tile& tile, const Program& program, Run run) {
  if (program.attributes.contact) {
    Brightness open;
    Brightness shadowed;
    measure_light(tile, false, run, open);
    measure_light(tile, true, run, shadowed);
    for (std::size_t i = 0; i < run.size(); ++i) {
      // Traced occlusion takes the place of the contact shadow in its map.
      if (tile.setup->pass->traced_light != nullptr) run[i].occlusion = splat(1.0f);
      run[i].occlusion = run[i].occlusion * shadowed[i] / open[i];
    }
  }
  for (Packet& packet : run) {
    packet.alpha =
        program.is_lit ? packet.alpha * saturate(splat(1.0f) - packet.occlusion) : splat(0.0f);
    packet.radiance = packet.base_color;
  }
}

void shade_run(Tile& tile, const Program* program, const Fragments& fragments, Triangles& triangles,
               Run run) {
  if (program == nullptr) {
    look_at_environment(tile, fragments, run);
    return;
  }
  tile.costs.counters[shaded_fragments] += fragments.count;
  interpolate(tile, *program->geometry, program->attributes, fragments, triangles, run);
  if (tile.setup->pass->traced_light != nullptr) note_pixels(tile, *program, fragments);
  if (!program->terrain.empty()) {
    blend_terrain(*program, run);
  } else if (!program->is_layered) {
    apply_material(*program, run);
  }
  if (program->is_layered && program->material->shading == Shading::blinn_phong) {
    shade_blinn_phong(tile, *program, run);
  } else if (program->is_layered) {
    shade_layers(tile, *program, run);
  } else if (program->is_shadow_catcher) {
    catch_shadows(tile, *program, run);
  } else if (program->is_lit) {
    light_run(tile, program->attributes.contact, run);
  }
  const std::optional<Fog>& fog = tile.setup->pass->fog;
  if (fog && program->material->fog) {
    find_fog(*fog, tile.setup->pass->view, run);
  } else if (fog) {
    for (Packet& packet : run) packet.fog = splat(0.0f);
  }
}

using Output = void (*)(Tile&, const Fragments&, Run);

void shade(Tile& tile, const Program* program, const Fragments& fragments, RunStorage& storage,
           Output output) {
  for (std::size_t first = 0; first < fragments.count; first += shading_run) {
    const Fragments part = fragments.part(first, shading_run);
    const Run run = storage.for_fragments(part);
    shade_run(tile, program, part, storage.triangles, run);
    output(tile, part, run);
  }
}

/// A blended surface is in the traced pixels already, so it only dims the overlays behind it.
void restore_traced_pixels(Tile& tile, const Fragments& fragments, Run run) {
  const Pass& pass = *tile.setup->pass;
  const Rect pixels = tile.pixels();
  std::array<float, shading_run> alphas;
  for (std::size_t i = 0; i < run.size(); ++i) store(run[i].alpha, &alphas[i * lanes]);
  for (std::size_t i = 0; i < fragments.count; ++i) {
    const glm::ivec2 pixel = tile.pixel_of(fragments.places[i]);
    if (pixel.x > pixels.right || pixel.y > pixels.bottom) continue;
    const TracedPixel& traced = pass.traced_pixels[pass.target.size.index(pixel.x, pixel.y)];
    for (std::size_t sample = 0; sample < max_samples; ++sample) {
      if ((fragments.places[i] >> (coverage_shift + sample) & 1) == 0) continue;
      const std::size_t address = sample * plane_stride + (fragments.places[i] & pixel_mask);
      tile.radiances[address] += (traced.radiance - tile.radiances[address]) * alphas[i];
      tile.fog_shares[address] += (traced.fog_share - tile.fog_shares[address]) * alphas[i];
      if (pass.adds_light) tile.glows[address] *= 1 - alphas[i];
    }
  }
}

void shade_unlit_surfaces(Tile& tile, const Program& program, const Fragments& fragments,
                          RunStorage& storage) {
  Attributes wanted = program.attributes;
  wanted.normal = true;
  wanted.scale = false;
  wanted.contact = !tile.setup->pass->target.surfaces.points.empty();
  if (wanted.contact && !program.is_lit) return;
  const Run run = storage.for_fragments(fragments);
  interpolate(tile, *program.geometry, wanted, fragments, storage.triangles, run);
  (program.terrain.empty() ? apply_material : blend_terrain)(program, run);
  if (wanted.contact) {
    write_shading_points(tile, program, fragments, run);
  } else {
    write_normals_and_colors(tile, fragments, run);
  }
}

}  // namespace

void shade_visible(Tile& tile) {
  const bool is_path_traced = !tile.setup->pass->traced_pixels.empty();
  RunStorage storage;
  for_each_visible(tile, tile.setup->shows_environment() && !is_path_traced,
                   [&](const Program* program, const Fragments& fragments) HWY_ATTR {
                     if (is_path_traced && program->stroke_radius == 0) return;
                     shade(tile, program, fragments, storage,
                           tile.blends ? lay_over_samples : add_to_pixels);
                   });
}

void shade_surfaces(Tile& tile) {
  RunStorage storage;
  for_each_visible(tile, false, [&](const Program* program, const Fragments& fragments) HWY_ATTR {
    shade_unlit_surfaces(tile, *program, fragments, storage);
  });
}

void shade_into_samples(Tile& tile, const Program* program, const Fragments& fragments) {
  const Setup& setup = *tile.setup;
  RunStorage storage;
  if (!setup.pass->traced_pixels.empty()) {
    // The blended batches' programs come last.
    if (!setup.pass->batches[blended_phase].rbegin()[&setup.programs.back() - program].is_overlay) {
      return shade(tile, program, fragments, storage, restore_traced_pixels);
    }
  }
  shade(tile, program, fragments, storage,
        program->blend == Blend::normal ? lay_over_samples : change_samples);
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
