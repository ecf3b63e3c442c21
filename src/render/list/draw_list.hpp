#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "assets/blend.hpp"
#include "assets/cooked_environment.hpp"
#include "assets/cooked_texture.hpp"
#include "assets/instance_block.hpp"
#include "assets/material_maps.hpp"
#include "assets/plant_block.hpp"
#include "assets/terrain_look.hpp"
#include "core/srgb.hpp"
#include "geometry/cooked_geometry.hpp"
#include "render/list/plant_rules.hpp"
#include "render/list/traced_light.hpp"
#include "render/list/view.hpp"
#include "spinney/assets/fog.hpp"
#include "spinney/assets/light.hpp"
#include "spinney/core/progress.hpp"
#include "spinney/render/appearance.hpp"

// Everything that decides a picture, with no pointer into the scene. A renderer only skips work
// that cannot be seen. The pointers are to assets and instance blocks, which must outlive the
// drawing. Positions are in the world's axes but relative to the eye, so they survive the step to
// floats.

namespace spinney {

/// The width of its lines or points in pixels, or 0 if it fills triangles.
[[nodiscard]] inline float stroke_width(const Material& material, const CookedGeometry& geometry) {
  if (geometry.topology == Topology::points) return material.point_size;
  return material.wireframe || geometry.topology == Topology::lines ? material.line_width : 0;
}

/// At several samples, a cut-out's alpha is carried from a pixel's centre to each sample along its
/// slope. That holds while a pixel spans at most this many of the finest texels; past it the slope
/// is scaled down. It is 0 where edges are to be hard.
[[nodiscard]] inline float cut_out_reach(const Sampler& sampler, const CookedTexture& texture) {
  if (sampler.magnify == Filter::nearest || sampler.minify == Filter::nearest) return 0;
  return static_cast<float>(sampler.mips == MipFilter::none ? 2 : 1 << texture.levels.size());
}

struct DrawMaterial {
  const Material* material = nullptr;
  std::array<const CookedTexture*, map_slot_count> textures{};  ///< Null where there is no map.
  float alpha_cutoff = 0;                   ///< For the masked phase. It overrides the material's.
  std::span<const TerrainBlend> terrain{};  ///< If there are any, they replace its factors.
  Blend blend = Blend::normal;              ///< For the blended phase.
  bool is_leaves = false;  ///< If so, the base colour also tints what it transmits diffusely.

  /// What only lightens or darkens the picture shows in no depth and no ids.
  [[nodiscard]] bool is_surface() const {
    return blend == Blend::normal && material->shading != Shading::shadow_catcher;
  }
};

/// One place where a batch is drawn, or a block of them.
struct Placement {
  static constexpr std::uint32_t whole_block = std::numeric_limits<std::uint32_t>::max();
  /// It is only drawn where a plant's level names it, and its matrix means nothing.
  static constexpr std::uint32_t of_plants = whole_block - 1;

  DAffine matrix{1};  ///< From the block's space, or the geometry's if there is no block.
  const InstanceBlock* block = nullptr;
  std::uint32_t instance = 0;  ///< An index into the block's matrices, or `whole_block`.
  std::uint32_t first_id = 0;
  /// At equal depth, the higher rank shows; then the later instance; then the later triangle. It
  /// does not depend on the camera, so coplanar surfaces do not flicker.
  std::int64_t rank = 0;
  std::uint32_t last_numbered = whole_block;  ///< Later instances share the id of this one.

  [[nodiscard]] std::uint32_t id_of(std::uint32_t index) const {
    return first_id + std::min(index, last_numbered);
  }
};

/// Part of a geometry with one material, at a run of the pass's placements.
struct Batch {
  const CookedGeometry* geometry = nullptr;
  MeshletRange meshlets;
  std::uint32_t material = 0;
  Side side = Side::front;  ///< It overrides the material's.
  bool is_tinted = false;  ///< Whether its placements are of blocks with colours. All are, or none.
  bool receives_shadow = false;
  bool keeps_normals = false;  ///< On back faces, where they are otherwise turned round.
  std::uint32_t first_placement = 0;
  std::uint32_t placement_count = 0;
  bool is_overlay = false;  ///< Lines, points and blended particles, which no ray meets.
};

/// A tree of plants. A renderer culls it, and then draws what `choose_levels` says of each plant.
struct PlantBlock {
  DAffine matrix{1};
  const PlantGroup* root = nullptr;
  std::span<const PlantRun> runs{};  ///< In the order of their numbers.
  Vec3 viewer{0};                    ///< The camera in the block's space, also in a shadow pass.
  std::uint32_t first_number = 0;    ///< A plant's number is its instance's index.
  std::uint32_t first_type = 0;      ///< Into the pass's.
  BlockWind wind{};
};

/// Phases are drawn in this order. Opaque and masked batches come roughly near to far. Blended ones
/// are drawn exactly as listed, each placement a single instance, its triangles in the author's
/// order.
enum Phase : std::uint8_t { opaque_phase, masked_phase, blended_phase, phase_count };

struct DrawLight {
  LightType type = LightType::directional;
  Vec3 position{0};
  Vec3 axis{0};  ///< Against the way that it shines; for a hemisphere, toward the sky.
  Vec3 intensity{0};
  Vec3 ground_intensity{0};
  float range = std::numeric_limits<float>::infinity();
  /// A cone lets through the square of cosine × scale + offset, clamped from 0 to 1.
  float cone_scale = 0;
  float cone_offset = 1;
  Falloff falloff = Falloff::gltf;  ///< With three.js's, its smoothstep in place of its square.
  float decay = 2;
  float shadow_bias = 0;  ///< In halves of a texel.
  /// A run of the pass's: a directional light's cascades, or faces of a cube round another light.
  std::uint32_t first_shadow_map = 0;
  std::uint32_t shadow_map_count = 0;
  /// In metres for a point or spot light. For a directional one, the sine of half its diameter.
  float radius = 0;
  Vec3 half_width{0};  ///< A rectangle's half edges, in the same space as `axis`.
  Vec3 half_height{0};
  float shadow_near = 0;  ///< In metres, as `ShadowMaps::near`.
};

struct ShadowMap {
  std::uint32_t pass = 0;  ///< The earlier pass of the list that draws it.
  /// A cascade serves surfaces between these distances: from the eye, or in an orthographic view
  /// along its axis.
  float from = 0;
  float to = 0;
};

/// What a target keeps of each sample from one pass to the next, in a plane for each sample.
struct KeptSamples {
  std::span<Vec4> colors{};      ///< Tone mapped, linear and premultiplied.
  std::span<float> distances{};  ///< Along the view axis; infinite where nothing is.
  std::size_t plane_length = 0;
  std::size_t first = 0;  ///< How far into the whole target's planes the two views start.
  /// They were filled for this pass. Otherwise a renderer may go by a copy that it stored itself.
  bool are_new = false;
  bool loads_color = false;  ///< If so, the pass is laid over these rather than its background.
  bool loads_depth = false;
  bool stores = false;
};

/// Where a pass's results go. It may be a window on a larger picture, and each view then starts at
/// the window's first pixel.
struct Target {
  enum class Kind : std::uint8_t {
    color,
    radiance,    ///< Before tone mapping. It stays with the renderer, for transmissive surfaces.
    surfaces,    ///< What lies at each pixel's centre, without light.
    shadow_map,  ///< Depth, which stays with the renderer.
  };

  Kind kind = Kind::color;
  Size size{};
  int samples = 1;  ///< 1 or 4, and 1 unless it is shaded.
  std::size_t row_length = 0;

  // Each view is written unless it is empty. These are for `Kind::color`.
  std::span<Pixel> color{};
  std::span<Vec4> radiance{};
  KeptSamples kept{};

  /// With `Kind::color`, they need one sample and `Renderer::draws_every_output`.
  struct SurfaceViews {
    std::span<float> depth{};
    std::span<std::uint32_t> ids{};
    std::span<Vec3> normals{};
    // These always need it.
    std::span<Vec3> base_color{};
    std::span<std::uint32_t> triangles{};  ///< 1 + the number in the author's order.
    std::span<std::uint8_t> coverage{};    ///< 255 where anything shows.
    std::span<ShadingPoint> points{};      ///< They go with none of the others.

    [[nodiscard]] bool need_materials() const {
      return !normals.empty() || !base_color.empty() || !points.empty();
    }
    [[nodiscard]] bool empty() const {
      return depth.empty() && ids.empty() && triangles.empty() && coverage.empty() &&
             !need_materials();
    }
  };
  SurfaceViews surfaces{};

  [[nodiscard]] bool is_shaded() const { return kind == Kind::color || kind == Kind::radiance; }
  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * row_length + static_cast<std::size_t>(x);
  }
};

/// In nits. Emission or an environment that is dimmer is taken to be in no real unit.
inline constexpr float least_real_radiance = 100;

/// What surrounds a scene, and how its radiance becomes a picture.
struct Look {
  const CookedEnvironment* environment = nullptr;
  Background background{};
  ToneMap tone_map = ToneMap::none;
  float exposure = 1;
  /// The radiance of an unlit white, which has no unit of its own.
  float unlit_white = 1;
  float environment_scale = 0;  ///< Of its texels, in place of its own scale.
  std::optional<glm::mat3> environment_from_world{};

  [[nodiscard]] glm::mat3 environment_from(const glm::mat3& world_from_view) const {
    return environment_from_world ? *environment_from_world * world_from_view : world_from_view;
  }

  /// The radiance that exposure brings to 1: what stands in for colours that are not exposed.
  [[nodiscard]] float white() const { return 1 / std::max(exposure, 1e-20f); }

  [[nodiscard]] Vec3 emission_of(const Material& material) const {
    if (material.shading == Shading::unlit) return Vec3(0);
    const Vec3 given = to_vector(material.emissive) * material.emissive_strength;
    return glm::all(glm::lessThan(given, Vec3(least_real_radiance))) ? given * unlit_white : given;
  }
};

struct Pass {
  Target target{};
  View view{};
  Look look{};
  std::optional<Fog> fog{};
  /// Set in a pass with transmissive surfaces, and in the one or two radiance passes before it.
  /// Back faces look through the first, which is the opaque picture. Front faces look through the
  /// last, which has the back faces too if any are drawn: the far wall of a bottle.
  bool has_transmission = false;
  bool adds_light = false;  ///< Whether any of its materials is additive.
  std::span<const DrawLight> lights{};
  std::span<const ShadowMap> shadow_maps{};
  /// These two are for the CPU renderer alone. With `traced_light`, it takes shadows and the light
  /// of the surroundings from there. With `traced_pixels`, those stand for all but the overlays.
  const TracedLight* traced_light = nullptr;
  std::span<const TracedPixel> traced_pixels{};
  std::span<const DrawMaterial> materials{};
  std::array<std::vector<Batch>, phase_count> batches{};
  std::vector<Placement> placements{};
  std::vector<PlantBlock> plant_blocks{};
  std::vector<PlantTypeDraw> plant_types{};
  std::vector<PlantLevelDraw> plant_levels{};

  /// Makes it a pass that draws nothing yet, and keeps the memory of its lists.
  void start(const Target& into, const View& from, std::span<const DrawMaterial> all_materials);
  /// So that nothing of it is drawn. It must not be of plants.
  void leave_out(const Batch& batch);
};

struct DrawList {
  std::span<const Pass> passes;
  /// A renderer advances it. Once that is cancelled, it may leave the targets unfinished.
  Progress* progress = nullptr;
  double share = 1;  ///< Of that progress, which this list stands for.

  [[nodiscard]] bool is_cancelled() const {
    return progress != nullptr && progress->is_cancelled();
  }
};

}  // namespace spinney
