#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "assets/cooked_environment.hpp"
#include "assets/cooked_geometry.hpp"
#include "assets/cooked_texture.hpp"
#include "assets/instance_block.hpp"
#include "assets/material_maps.hpp"
#include "draw/view.hpp"
#include "spinney/assets/light.hpp"
#include "spinney/draw/appearance.hpp"

// Everything that decides a picture, with no pointer into the scene. A renderer only skips work
// that cannot be seen. The pointers are to assets, which must outlive the drawing. Positions are in
// the world's axes but relative to the eye, so they survive the step to floats.

namespace spinney {

/// Whether it is drawn as lines or points, which have no sides.
[[nodiscard]] inline bool is_stroked(const Material& material, const CookedGeometry& geometry) {
  return material.wireframe || geometry.topology != Topology::triangles;
}

struct DrawMaterial {
  const Material* material = nullptr;
  std::array<const CookedTexture*, map_slot_count> textures{};  ///< Null where there is no map.
  float alpha_cutoff = 0;  ///< For the masked phase. It overrides the material's.
};

/// One place where a batch is drawn, or a block of them.
struct Placement {
  static constexpr std::uint32_t whole_block = std::numeric_limits<std::uint32_t>::max();

  DAffine matrix{1};  ///< From the block's space, or the geometry's if there is no block.
  const InstanceBlock* block = nullptr;
  std::uint32_t instance = 0;  ///< An index into the block's matrices, or `whole_block`.
  std::uint32_t first_id = 0;  ///< The id output shows this plus the instance's index.
  /// At equal depth, the higher rank shows; then the later instance; then the later triangle. It
  /// does not depend on the camera, so coplanar surfaces do not flicker.
  std::int64_t rank = 0;
};

/// Part of a geometry with one material, at a run of the pass's placements.
struct Batch {
  const CookedGeometry* geometry = nullptr;
  MeshletRange meshlets;
  std::uint32_t material = 0;
  Side side = Side::front;  ///< It overrides the material's.
  std::uint32_t first_placement = 0;
  std::uint32_t placement_count = 0;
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
};

/// Where a pass's results go: colour, or else the other three. Each is `size.area()` long.
struct Target {
  Size size{};
  int samples = 1;  ///< 1 or 4, and 1 unless it is colour.
  std::span<Pixel> color{};
  std::span<float> depth{};
  std::span<std::uint32_t> ids{};
  std::span<Vec3> normals{};
};

struct Pass {
  Target target;
  View view;
  const CookedEnvironment* environment = nullptr;
  Background background;
  ToneMap tone_map = ToneMap::none;
  float exposure = 1;
  std::vector<DrawLight> lights;
  std::vector<DrawMaterial> materials;
  std::array<std::vector<Batch>, phase_count> batches;
  std::vector<Placement> placements;
};

struct DrawList {
  std::vector<Pass> passes;
};

}  // namespace spinney
