#include "render/cpu/setup.hpp"

#include <cmath>

#include "core/affine.hpp"

namespace spinney::cpu {
namespace {

Projection make_lens(const View& view) {
  const auto scaled = [](double pixels) { return static_cast<float>(pixels * subpixels); };
  return {
      .is_orthographic = view.is_orthographic,
      .focal_x = scaled(view.focal.x),
      .focal_y = scaled(-view.focal.y),
      .principal_x = scaled(view.principal.x),
      .principal_y = scaled(view.principal.y),
      .near = static_cast<float>(view.near),
      // Finite, since the rasterizer gives minus infinity to what it does not cover.
      .far_depth = static_cast<float>(
          view.is_orthographic ? std::max(-view.far, double{std::numeric_limits<float>::lowest()})
                               : 1 / view.far)};
}

/// The first set stands in for a second that the geometry lacks.
std::size_t uv_set_of(const TextureMap& map, const CookedGeometry& geometry) {
  return map.uv_set == 1 && !geometry.uvs[1].empty() ? 1 : 0;
}

MapSetup make_map(const TextureMap& map, const CookedTexture& texture,
                  const CookedGeometry& geometry) {
  const glm::mat3x2 transform = uv_transform_of(map);
  return {.texture = &texture,
          .sampler = map.sampler,
          .uv_set = uv_set_of(map, geometry),
          .is_transformed = transform != glm::mat3x2(1),
          .transform = transform};
}

/// Anisotropy needs tangents, which follow its map's coordinates even if that has no texture.
void want_tangents_for_anisotropy(MapSetup& map, Program& program) {
  if (program.attributes.tangent_map != nullptr) return;
  map.uv_set = uv_set_of(program.material->anisotropy_map, *program.geometry);
  program.attributes.uvs[map.uv_set] = true;
  program.attributes.tangent_map = &map;
}

/// `maps` must have room, since earlier programs point into it.
Program make_program(const Pass& pass, const Batch& batch, Phase phase,
                     std::vector<MapSetup>& maps) {
  const DrawMaterial& drawn = pass.materials[batch.material];
  const Topology topology = batch.geometry->topology;
  const bool emits = drawn.material->shading != Shading::unlit;
  const bool is_lit = emits && topology == Topology::triangles;
  const bool is_filter = drawn.blend == Blend::subtractive || drawn.blend == Blend::multiplying;
  Program program{
      .geometry = batch.geometry,
      .material = drawn.material,
      .meshlets = batch.meshlets,
      .phase = phase,
      .side = batch.side,
      .blend = drawn.blend,
      .alpha_cutoff = drawn.alpha_cutoff,
      .maps = {},
      .terrain = drawn.terrain,
      .attributes = {.normal = is_lit,
                     .color = !batch.geometry->colors.empty(),
                     .tint = batch.is_tinted,
                     .contact = is_lit && ((batch.receives_shadow && !pass.shadow_maps.empty()) ||
                                           pass.traced_light != nullptr),
                     .keeps_normals = batch.keeps_normals},
      .unlit_white = is_filter ? 1 : pass.look.unlit_white,
      .emission = pass.look.emission_of(*drawn.material),
      .is_lit = is_lit,
      .is_layered = is_lit && pass.target.is_shaded() && is_layered(*drawn.material),
      .is_leaves = drawn.is_leaves,
      .is_shadow_catcher = drawn.material->shading == Shading::shadow_catcher,
      .is_surface = drawn.is_surface(),
      .stroke_radius =
          static_cast<std::int32_t>(std::ceil(stroke_width(*drawn.material, *batch.geometry) *
                                              pass.view.stroke_scale() * subpixels / 2))};
  const bool is_terrain = !drawn.terrain.empty();
  program.attributes.uvs[1] = is_terrain;
  const std::size_t slots =
      program.is_layered || is_terrain ? std::size_t{map_slot_count} : core_slot_count;
  for (std::size_t slot = 0; slot < slots; ++slot) {
    MapSetup& map = maps.emplace_back();
    const bool is_read = is_lit || slot == base_color_slot || (emits && slot == emissive_slot);
    if (drawn.textures[slot] == nullptr || !is_read) continue;
    map =
        make_map(drawn.material->*map_fields[slot].member, *drawn.textures[slot], *batch.geometry);
    program.attributes.uvs[map.uv_set] = true;
    program.attributes.ground |= is_terrain && slot < first_paint_slot;
    if (!is_terrain && (slot == normal_slot || slot == clearcoat_normal_slot) &&
        program.attributes.tangent_map == nullptr) {
      program.attributes.tangent_map = &map;
    }
  }
  program.maps = std::span(maps).last(slots);
  if (program.is_layered && !is_terrain && is_anisotropic(*drawn.material)) {
    want_tangents_for_anisotropy(std::span(maps).last(slots)[anisotropy_slot], program);
  }
  program.attributes.scale = program.is_layered && drawn.material->thickness > Length();
  return program;
}

void place(Draw& draw, const DAffine& matrix, const View& view) {
  static_cast<Placed&>(draw) = place_in_view(matrix, view);
}

/// Puts an instance's matrix inside the object's.
void nest(Object& object, const Affine& matrix) {
  const Vec3 offset = matrix[3] - object.pivot;
  for (Vec4& row : object.view_from_object) {
    const Vec3 linear(row);
    row = {glm::dot(linear, matrix[0]), glm::dot(linear, matrix[1]), glm::dot(linear, matrix[2]),
           glm::dot(linear, offset) + row.w};
  }
  object.pivot = Vec3(0);
}

float handedness_of(const Rows& rows) {
  return is_mirrored({DVec3(rows[0]), DVec3(rows[1]), DVec3(rows[2])}) ? -1 : 1;
}

Rect rect_lit_by(const DrawLight& light, const Projection& projection, const Rect& picture) {
  const float radius = light.range * 1.01f;  // Room for rounding.
  if (std::isinf(radius) || (!projection.is_orthographic && -light.position.z <= 1.01f * radius)) {
    return picture;
  }
  Box box;
  for (const float side : {-radius, radius}) {
    for (const float ahead : {-radius, radius}) {
      const double w = projection.is_orthographic ? 1 : ahead - light.position.z;
      box.include({projection.principal_x + projection.focal_x * ((light.position.x + side) / w),
                   projection.principal_y + projection.focal_y * ((light.position.y + side) / w),
                   0});
    }
  }
  // A pixel more, as a partly covered pixel is shaded at its centre.
  const auto bounded = [](double value) {
    return static_cast<int>(std::fmin(std::fmax(value, -guard_band), guard_band));
  };
  return {bounded(box.min.x) - subpixels, bounded(box.min.y) - subpixels,
          bounded(box.max.x) + subpixels, bounded(box.max.y) + subpixels};
}

ShadowLookup make_lookup(const ShadowMap& map, const Pass& drawn, ShadowTiles& tiles,
                         const View& camera) {
  const View& view = drawn.view;
  return {.map_from_view = rows_between(camera, view),
          .is_orthographic = view.is_orthographic,
          .texel = static_cast<float>(1 / view.focal.x),
          .principal = view.principal,
          .size = drawn.target.size,
          .tiles = &tiles,
          .from = map.from,
          .to = map.to};
}

}  // namespace

void Setup::build(const DrawList& list, std::size_t index, Intermediates& kept, Workers& workers) {
  const Pass& source = list.passes[index];
  pass = &source;
  projection = make_lens(source.view);
  const Size size = source.target.size;
  picture = {0, 0, size.width * subpixels - 1, size.height * subpixels - 1};
  tile_columns = (size.width + tile_side - 1) / tile_side;
  tile_rows = (size.height + tile_side - 1) / tile_side;
  samples = sample_positions(source.target.samples);
  world_from_view = glm::transpose(source.view.view_from_world);
  environment_from_view = source.look.environment_from(world_from_view);

  set_up_programs();
  constexpr std::size_t chunk = 1024;  // About 50 microseconds.
  workers.for_each((draws.size() + chunk - 1) / chunk, [&](std::size_t job, std::size_t) {
    for (std::size_t i = job * chunk; i < std::min(draws.size(), (job + 1) * chunk); ++i) {
      place(draws[i], source.placements[i].matrix, source.view);
      draws[i].placement = &source.placements[i];
    }
  });
  plant_draws.resize(source.plant_blocks.size());
  for (std::size_t i = 0; i < plant_draws.size(); ++i) {
    place(plant_draws[i], source.plant_blocks[i].matrix, source.view);
  }

  const auto is_radiance = [](const Pass& other) {
    return other.target.kind == Target::Kind::radiance;
  };
  const auto drawn =
      static_cast<std::size_t>(std::ranges::count_if(list.passes.first(index), is_radiance));
  radiance = is_radiance(source) ? &kept.radiances.at(drawn) : nullptr;
  if (radiance != nullptr) radiance->resize(size);
  behind_back_faces = kept.radiances.data();
  behind_front_faces = &kept.radiances.at(drawn > 1 ? 1 : 0);
  set_up_lights(list, kept);
}

void Setup::set_up_programs() {
  programs.clear();
  maps.clear();
  std::size_t batch_count = 0;
  for (const std::vector<Batch>& batches : pass->batches) batch_count += batches.size();
  maps.reserve(batch_count * map_slot_count);
  draws.resize(pass->placements.size());
  for (const Phase phase : {opaque_phase, masked_phase, blended_phase}) {
    for (const Batch& batch : pass->batches[phase]) {
      for (Draw& draw : std::span(draws).subspan(batch.first_placement, batch.placement_count)) {
        draw.program = static_cast<std::uint32_t>(programs.size());
      }
      programs.push_back(make_program(*pass, batch, phase, maps));
    }
  }
}

void Setup::set_up_lights(const DrawList& list, const Intermediates& kept) {
  shadow_maps.clear();
  for (const ShadowMap& map : pass->shadow_maps) {
    shadow_maps.push_back(
        make_lookup(map, list.passes[map.pass], *kept.shadow_maps[map.pass], pass->view));
  }
  lights.clear();
  const glm::mat3 view_from_world = pass->view.view_from_world;
  for (DrawLight light : pass->lights) {
    light.position = view_from_world * light.position;
    light.axis = view_from_world * light.axis;
    light.half_width = view_from_world * light.half_width;
    light.half_height = view_from_world * light.half_height;
    lights.push_back(
        {light, culls ? rect_lit_by(light, projection, picture) : picture,
         std::span(shadow_maps).subspan(light.first_shadow_map, light.shadow_map_count),
         light.shadow_map_count > 0 || pass->traced_light != nullptr});
  }
}

Object Setup::object(std::uint32_t draw, std::uint32_t instance) const {
  const Draw& source = draws[draw];
  Object result{.view_from_object = source.view_from_local,
                .pivot = source.pivot,
                .draw = draw,
                .instance = instance};
  if (const InstanceBlock* block = source.placement->block) nest(result, block->matrices[instance]);
  result.handedness = handedness_of(result.view_from_object);
  return result;
}

Object Setup::object(std::uint32_t block, const PackedPlant& plant, std::uint32_t number) const {
  const Draw& source = plant_draws[block];
  Object result{.view_from_object = source.view_from_local,
                .pivot = source.pivot,
                .instance = number,
                .plant = &plant};
  nest(result, plant.matrix());
  result.handedness = handedness_of(result.view_from_object);
  return result;
}

}  // namespace spinney::cpu
