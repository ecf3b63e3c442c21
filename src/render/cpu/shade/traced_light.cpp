// Hands fragments to the ray tracer, and takes its light back.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "render/cpu/shade/traced_light.cpp"
#include <hwy/foreach_target.h>

#include "render/cpu/shade/brdf-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace spinney::cpu::HWY_NAMESPACE {
namespace {

/// A run's vectors, fragment by fragment and in the world's axes.
struct WorldVectors {
  WorldVectors(const Setup& setup, Run run) {
    for (std::size_t i = 0; i < run.size(); ++i) {
      const Float zero = splat(0.0f);
      store_rows({setup.world_from_view * run[i].contact, zero}, &positions[i * lanes]);
      store_rows({setup.world_from_view * run[i].normal, run[i].roughness}, &normals[i * lanes]);
      store_rows({setup.world_from_view * run[i].face_normal, zero}, &face_normals[i * lanes]);
      store_rows({setup.world_from_view * run[i].bulge, zero}, &bulges[i * lanes]);
    }
  }

  [[nodiscard]] Receivers receivers(const Tile& tile) const {
    return {std::span(tile.run_pixels).first(tile.run_count),
            positions,
            normals,
            face_normals,
            bulges,
            tile.is_run_translucent};
  }

  std::array<Vec4, shading_run> positions;
  std::array<Vec4, shading_run> normals;  ///< With the roughness.
  std::array<Vec4, shading_run> face_normals;
  std::array<Vec4, shading_run> bulges;
};

/// As in `ShadingPoint`, given that of the material's core. The layers' maps are not read.
float sharpest_roughness(const Material& material, float core) {
  if (material.shading == Shading::blinn_phong) {
    return material.specular_color == Color() ? 1 : roughness_of_shininess(material.shininess);
  }
  if (!is_physical(material)) return 1;
  if (material.clearcoat > 0) return std::max(material.clearcoat_roughness, min_roughness);
  if (material.specular == 0 && material.metallic == 0) return 1;
  constexpr float usual_under_a_map = 0.35f;
  const bool has_glossiness_map =
      material.shading == Shading::specular_glossiness && material.specular_color_map.texture;
  return has_glossiness_map ? std::max(core, usual_under_a_map) : core;
}

}  // namespace

void note_pixels(Tile& tile, const Program& program, const Fragments& fragments) {
  const Rect pixels = tile.pixels();
  const Size size = tile.setup->pass->target.size;
  tile.run_count = fragments.count;
  tile.is_run_translucent = program.is_layered && program.material->diffuse_transmission > 0;
  for (std::size_t i = 0; i < fragments.count; ++i) {
    const glm::ivec2 pixel = tile.pixel_of(fragments.places[i]);
    tile.run_pixels[i] = static_cast<std::uint32_t>(
        size.index(std::min(pixel.x, pixels.right), std::min(pixel.y, pixels.bottom)));
  }
}

void find_traced_shadows(const Tile& tile, const ViewLight& light, Run run) {
  const Setup& setup = *tile.setup;
  std::array<float, shading_run> shares{};
  setup.pass->traced_light->find_shadows(static_cast<std::size_t>(&light - setup.lights.data()),
                                         WorldVectors(setup, run).receivers(tile), shares);
  for (std::size_t i = 0; i < run.size(); ++i) {
    (is_diffuse(light.light) ? run[i].occlusion : run[i].unshadowed) = load(&shares[i * lanes]);
  }
}

bool find_corrections(const Tile& tile, Run run) {
  const TracedLight* traced = tile.setup->pass->traced_light;
  if (traced == nullptr) return false;
  std::array<Corrections, shading_run> found;
  traced->look_up(WorldVectors(*tile.setup, run).receivers(tile), found);
  for (std::size_t i = 0; i < run.size(); ++i) {
    run[i].diffuse_correction =
        load_rows([&](std::size_t lane) { return &found[i * lanes + lane].diffuse; });
    run[i].glossy_correction =
        load_rows([&](std::size_t lane) { return &found[i * lanes + lane].glossy; });
    run[i].occlusion = splat(1.0f);
  }
  return true;
}

void write_shading_points(const Tile& tile, const Program& program, const Fragments& fragments,
                          Run run) {
  const Target& target = tile.setup->pass->target;
  const Rect pixels = tile.pixels();
  const WorldVectors vectors(*tile.setup, run);
  for (std::size_t i = 0; i < fragments.count; ++i) {
    const glm::ivec2 pixel = tile.pixel_of(fragments.places[i]);
    if (pixel.x > pixels.right || pixel.y > pixels.bottom) continue;
    const bool is_plant = tile.object_of(fragments.ids[i]).plant != nullptr;
    target.surfaces.points[target.index(pixel.x, pixel.y)] = {
        .position = vectors.positions[i],
        .roughness = program.attributes.keeps_normals
                         ? 1
                         : sharpest_roughness(*program.material, vectors.normals[i].w),
        .normal = vectors.normals[i],
        .is_foliage = is_plant || program.phase == masked_phase,
        .is_catcher = program.is_shadow_catcher,
        .face_normal = vectors.face_normals[i],
        .bulge = vectors.bulges[i]};
  }
}

}  // namespace spinney::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
