#include "cpu/setup.hpp"

#include <cmath>

#include "core/affine.hpp"

namespace spinney::cpu {
namespace {

Lens make_lens(const View& view) {
  const auto scaled = [](double pixels) { return static_cast<float>(pixels * subpixels); };
  return {.is_orthographic = view.is_orthographic,
          .focal_x = scaled(view.focal.x),
          .focal_y = scaled(-view.focal.y),
          .principal_x = scaled(view.principal.x),
          .principal_y = scaled(view.principal.y),
          .near = static_cast<float>(view.near),
          .far_depth = static_cast<float>(view.is_orthographic ? -view.far : 1 / view.far)};
}

MapSetup make_map(const TextureMap& map, const CookedTexture& texture,
                  const CookedGeometry& geometry) {
  const auto cosine = static_cast<float>(std::cos(map.rotation.in_radians()));
  const auto sine = static_cast<float>(std::sin(map.rotation.in_radians()));
  const glm::mat3x2 transform(Vec2(cosine, -sine) * map.scale.x, Vec2(sine, cosine) * map.scale.y,
                              map.offset);
  return {.texture = &texture,
          .sampler = map.sampler,
          // The first set stands in for a second that the geometry lacks.
          .uv_set = map.uv_set == 1 && !geometry.uvs[1].empty() ? 1u : 0u,
          .is_transformed = transform != glm::mat3x2(1),
          .transform = transform};
}

Program make_program(const Pass& pass, const Batch& batch, Phase phase) {
  const DrawMaterial& drawn = pass.materials[batch.material];
  const Topology topology = batch.geometry->topology;
  const bool is_lit = drawn.material->shading != Shading::unlit && topology == Topology::triangles;
  Program program{.geometry = batch.geometry,
                  .material = drawn.material,
                  .meshlets = batch.meshlets,
                  .phase = phase,
                  .side = batch.side,
                  .alpha_cutoff = drawn.alpha_cutoff,
                  .maps = {},
                  .attributes = {.normal = is_lit || !pass.target.normals.empty(),
                                 .color = !batch.geometry->colors.empty()},
                  .is_lit = is_lit};
  if (is_stroked(*drawn.material, *batch.geometry)) {
    const float width =
        topology == Topology::points ? drawn.material->point_size : drawn.material->line_width;
    program.stroke_radius = static_cast<std::int32_t>(std::ceil(width * subpixels / 2));
  }
  for (std::size_t slot = 0; slot < map_slot_count; ++slot) {
    if (drawn.textures[slot] == nullptr || (!is_lit && slot != base_color_slot)) continue;
    program.maps[slot] =
        make_map(drawn.material->*map_fields[slot].member, *drawn.textures[slot], *batch.geometry);
    program.attributes.uvs[program.maps[slot].uv_set] = true;
  }
  program.attributes.tangent = program.maps[normal_slot].texture != nullptr;
  program.attributes.tangent_uv_set = program.maps[normal_slot].uv_set;
  return program;
}

/// The eye in the matrix's own space, unless a nearly singular matrix would make that worse than
/// none.
Vec3 choose_pivot(const DAffine& view_from_local) {
  const glm::dmat3 linear(view_from_local);
  const Vec3 pivot = glm::inverse(linear) * -view_from_local[3];
  if (!is_finite(pivot)) return Vec3(0);
  double magnitude = 0;
  for (int axis = 0; axis < 3; ++axis) {
    magnitude += glm::length(linear[axis]) * std::abs(pivot[axis]);
  }
  return magnitude <= 8 * glm::length(view_from_local[3]) ? pivot : Vec3(0);
}

void place(Draw& draw, const Placement& placement, const View& view) {
  DAffine view_from_local = view.view_from_world * placement.matrix;
  draw.pivot = choose_pivot(view_from_local);
  view_from_local[3] = transform_point(view_from_local, draw.pivot);
  const glm::mat3x4 rows = glm::transpose(view_from_local);
  draw.view_from_local = {rows[0], rows[1], rows[2]};
  draw.placement = &placement;
}

Rect rect_lit_by(const DrawLight& light, const Lens& lens, const Rect& picture) {
  const float radius = light.range * 1.01f;  // Room for rounding.
  if (std::isinf(radius) || (!lens.is_orthographic && -light.position.z <= 1.01f * radius)) {
    return picture;
  }
  Box box;
  for (const float side : {-radius, radius}) {
    for (const float ahead : {-radius, radius}) {
      const double w = lens.is_orthographic ? 1 : ahead - light.position.z;
      box.include({lens.principal_x + lens.focal_x * ((light.position.x + side) / w),
                   lens.principal_y + lens.focal_y * ((light.position.y + side) / w), 0});
    }
  }
  // A pixel more, as a partly covered pixel is shaded at its centre.
  const auto bounded = [](double value) {
    return static_cast<int>(std::fmin(std::fmax(value, -guard_band), guard_band));
  };
  return {bounded(box.min.x) - subpixels, bounded(box.min.y) - subpixels,
          bounded(box.max.x) + subpixels, bounded(box.max.y) + subpixels};
}

}  // namespace

void Setup::build(const Pass& source, Workers& workers) {
  pass = &source;
  lens = make_lens(source.view);
  const Size size = source.target.size;
  picture = {0, 0, size.width * subpixels - 1, size.height * subpixels - 1};
  tile_columns = (size.width + tile_side - 1) / tile_side;
  tile_rows = (size.height + tile_side - 1) / tile_side;
  samples = sample_positions(source.target.samples);
  world_from_view = glm::transpose(source.view.view_from_world);

  programs.clear();
  draws.resize(source.placements.size());
  for (const Phase phase : {opaque_phase, masked_phase, blended_phase}) {
    for (const Batch& batch : source.batches[phase]) {
      for (Draw& draw : std::span(draws).subspan(batch.first_placement, batch.placement_count)) {
        draw.program = static_cast<std::uint32_t>(programs.size());
      }
      programs.push_back(make_program(source, batch, phase));
    }
  }
  constexpr std::size_t chunk = 1024;  // About 50 microseconds.
  workers.for_each((draws.size() + chunk - 1) / chunk, [&](std::size_t index, std::size_t) {
    for (std::size_t i = index * chunk; i < std::min(draws.size(), (index + 1) * chunk); ++i) {
      place(draws[i], source.placements[i], source.view);
    }
  });

  lights.clear();
  const glm::mat3 view_from_world = source.view.view_from_world;
  for (DrawLight light : source.lights) {
    light.position = view_from_world * light.position;
    light.axis = view_from_world * light.axis;
    lights.push_back({light, culls ? rect_lit_by(light, lens, picture) : picture});
  }
}

Object Setup::object(std::uint32_t draw, std::uint32_t instance) const {
  const Draw& source = draws[draw];
  Object result{.view_from_object = source.view_from_local,
                .pivot = source.pivot,
                .draw = draw,
                .instance = instance};
  Rows& rows = result.view_from_object;
  if (const InstanceBlock* block = source.placement->block) {
    const Affine& matrix = block->matrices[instance];
    const Vec3 offset = matrix[3] - source.pivot;
    for (Vec4& row : rows) {
      const Vec3 linear(row);
      row = {glm::dot(linear, matrix[0]), glm::dot(linear, matrix[1]), glm::dot(linear, matrix[2]),
             glm::dot(linear, offset) + row.w};
    }
    result.pivot = Vec3(0);
  }
  if (is_mirrored({DVec3(rows[0]), DVec3(rows[1]), DVec3(rows[2])})) result.handedness = -1;
  return result;
}

Facing Setup::facing(const Object& object) const {
  const Side side = program_of(object.draw).side;
  const bool is_mirrored = object.handedness < 0;
  return {.draws_negative = side != (is_mirrored ? Side::front : Side::back),
          .draws_positive = side != (is_mirrored ? Side::back : Side::front),
          .is_mirrored = is_mirrored};
}

}  // namespace spinney::cpu
