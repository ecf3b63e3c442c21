#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "core/parallel.hpp"
#include "render/cpu/screen.hpp"
#include "render/cpu/shade/radiance_mips.hpp"
#include "render/list/draw_list.hpp"
#include "render/list/placing.hpp"

// A pass as the kernels want it: in view space and in floats. It is read-only once it is built.

namespace spinney::cpu {

/// How one of a material's maps is sampled.
struct MapSetup {
  const CookedTexture* texture = nullptr;
  Sampler sampler;
  std::size_t uv_set = 0;
  bool is_transformed = false;
  glm::mat3x2 transform{1};

  /// Whether both read the same texels' places with the same weights.
  [[nodiscard]] bool samples_like(const MapSetup& other) const {
    return texture->levels[0].width == other.texture->levels[0].width &&
           texture->levels[0].height == other.texture->levels[0].height &&
           sampler == other.sampler && uv_set == other.uv_set && transform == other.transform;
  }
};

/// What interpolation must work out.
struct Attributes {
  bool normal = false;

  bool color = false;
  bool tint = false;     ///< The instance's colour.
  bool contact = false;  ///< What shadow maps need.
  bool scale = false;
  bool ground = false;         ///< What a terrain's pictures need.
  bool keeps_normals = false;  ///< As in `Batch`.
  std::array<bool, 2> uvs{};
  const MapSetup* tangent_map = nullptr;  ///< The normal map, if tangents are wanted.
};

/// A batch's geometry and material: what is the same for all lanes of a packet.
struct Program {
  const CookedGeometry* geometry = nullptr;
  const Material* material = nullptr;
  MeshletRange meshlets;
  Phase phase = opaque_phase;
  Side side = Side::front;
  Blend blend = Blend::normal;
  float alpha_cutoff = 0;
  std::span<const MapSetup> maps;  ///< By slot. The layers' are there only if it is layered.
  std::span<const TerrainBlend> terrain;
  Attributes attributes;
  float unlit_white = 1;
  Vec3 emission{0};
  bool is_lit = false;
  bool is_layered = false;
  bool is_leaves = false;  ///< As in `DrawMaterial`.
  bool is_shadow_catcher = false;
  bool is_surface = true;  ///< As in `DrawMaterial`.
  /// Half the width of its lines or points, in subpixels, or 0 if it fills triangles.
  std::int32_t stroke_radius = 0;
};

/// A placement.
struct Draw : Placed {
  std::uint32_t program = 0;
  const Placement* placement = nullptr;
};

/// One instance of a draw. Its matrix and pivot apply to the geometry's vertices.
struct Object {
  Rows view_from_object;
  Vec3 pivot{0};
  float handedness = 1;  ///< -1 if the matrix mirrors.
  std::uint32_t draw = 0;
  std::uint32_t instance = 0;
  Dissolve dissolve{};
  const PackedPlant* plant = nullptr;
};

class ShadowTiles;

/// Its space is its own view's.
struct ShadowLookup {
  Rows map_from_view;
  bool is_orthographic = false;
  float texel = 1;  ///< Its side at a w of 1.
  Vec2 principal{0};
  Size size;
  ShadowTiles* tiles = nullptr;  ///< Their depth is minus infinity where nothing casts.
  float from = 0;                ///< As in `ShadowMap`.
  float to = 0;
};

/// What a list's passes leave with the renderer for later ones.
struct Intermediates {
  std::vector<std::unique_ptr<ShadowTiles>> shadow_maps;  ///< By pass.
  std::array<RadianceMips, 2> radiances;
};

struct ViewLight {
  DrawLight light;  ///< Its position and axis are in view space.
  Rect rect;        ///< It lights nothing outside.
  std::span<const ShadowLookup> shadow_maps;
  bool has_shadows = false;  ///< From those, or from the pass's traced light.
};

struct Setup {
  const Pass* pass = nullptr;
  bool culls = true;
  Projection projection;
  Rect picture;
  int tile_columns = 0;
  int tile_rows = 0;
  std::span<const SamplePosition> samples;
  glm::mat3 world_from_view{1};
  glm::mat3 environment_from_view{1};
  std::vector<Program> programs;
  std::vector<MapSetup> maps;
  std::vector<Draw> draws;        ///< In step with the pass's placements.
  std::vector<Draw> plant_draws;  ///< In step with its plant blocks. Only their places count.
  std::vector<ViewLight> lights;
  std::vector<ShadowLookup> shadow_maps;
  std::span<float> shadow_depths;    ///< Where a shadow pass writes.
  RadianceMips* radiance = nullptr;  ///< Where a radiance pass writes.
  const RadianceMips* behind_back_faces = nullptr;
  const RadianceMips* behind_front_faces = nullptr;

  /// Keeps its memory from one pass to the next.
  void build(const DrawList& list, std::size_t index, Intermediates& kept, Workers& workers);

  [[nodiscard]] std::size_t tile_count() const { return Size{tile_columns, tile_rows}.area(); }
  [[nodiscard]] const Program& program_of(std::uint32_t draw) const {
    return programs[draws[draw].program];
  }

  [[nodiscard]] bool wants_tints() const {
    return pass->target.is_shaded() || !pass->target.surfaces.base_color.empty();
  }
  [[nodiscard]] bool wants_ids() const { return pass->target.kind != Target::Kind::shadow_map; }
  [[nodiscard]] bool shows_environment() const {
    return std::holds_alternative<EnvironmentBackground>(pass->look.background);
  }

  [[nodiscard]] Object object(std::uint32_t draw, std::uint32_t instance) const;
  /// Without its draw.
  [[nodiscard]] Object object(std::uint32_t block, const PackedPlant& plant,
                              std::uint32_t number) const;
  /// What dissolves is tested sample by sample, as a mask is.
  [[nodiscard]] Phase phase_of(const Object& object) const {
    return object.dissolve.is_partial() ? masked_phase : program_of(object.draw).phase;
  }
  [[nodiscard]] Facing facing(const Object& object) const {
    const Side side = program_of(object.draw).side;
    const bool is_mirrored = object.handedness < 0;
    return {.draws_negative = side != (is_mirrored ? Side::front : Side::back),
            .draws_positive = side != (is_mirrored ? Side::back : Side::front),
            .is_mirrored = is_mirrored};
  }

 private:
  void set_up_programs();
  void set_up_lights(const DrawList& list, const Intermediates& kept);
};

}  // namespace spinney::cpu
