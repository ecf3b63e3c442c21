#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "spinney/foliage/field.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// In world space. The direction may have any length but zero.
struct Ray {
  DVec3 origin{0};
  DVec3 direction{0, 0, -1};
};

struct RaycastOptions {
  /// Hits count from `near` to `far` along the ray, both included.
  Length near{};
  std::optional<Length> far{};
  Layers layers = first_layer;
  /// If given, only this node and what is under it. If it has a LOD, that means the level that the
  /// ray's origin selects, whichever level shows.
  Entity root{};
  /// How near the ray must pass to hit a line or a point. The default is three.js's.
  Length threshold = 1_m;
  /// Also hit what is cut out or wholly transparent, as three.js does: for an invisible proxy.
  bool ignores_alpha = false;
  /// A blended surface is hit from this alpha on. At 0.5, rays meet what depth and ids show.
  float min_alpha = 0.5f / 255;
};

/// In world space.
struct RayHit {
  Length distance{};  ///< Along the ray.
  DVec3 point{0};     ///< On the triangle, line or point.
  /// Interpolated, out of the side that was hit, without normal maps. For a line or a point, back
  /// along the ray.
  Vec3 normal{0};
  Vec2 uv{0};  ///< From the first set; zero without one.
  Entity node{};
  MeshId mesh{};
  MaterialId material{};
  std::optional<std::uint32_t> instance{};
  std::uint32_t triangle = 0;  ///< Its number in the geometry, or that of the line or point.
  /// A hit on a field has no mesh or material. It is on a plant's finest level, or without this on
  /// the ground, of which only the upper side counts.
  std::optional<PlantId> plant{};
};

/// Every hit on what is shown, nearest first. It honours each material's side, passes through what
/// alpha cuts out or makes wholly transparent, and takes a wireframe as solid. Any number of
/// threads may cast rays into a scene while none changes it. Throws for a ray that is not finite,
/// and as rendering does for a mesh whose assets are unknown.
[[nodiscard]] std::vector<RayHit> raycast(const Scene& scene, const Assets& assets, const Ray& ray,
                                          const RaycastOptions& options = {});

/// The first of `raycast`'s hits, without looking for those behind it.
[[nodiscard]] std::optional<RayHit> nearest_hit(const Scene& scene, const Assets& assets,
                                                const Ray& ray, const RaycastOptions& options = {});

/// Whether there is any hit. It stops at the first that it finds, as for a line of sight.
[[nodiscard]] bool hits_anything(const Scene& scene, const Assets& assets, const Ray& ray,
                                 const RaycastOptions& options = {});

/// One `nearest_hit` for each ray. `threads` is as for `Engine`.
[[nodiscard]] std::vector<std::optional<RayHit>> nearest_hits(const Scene& scene,
                                                              const Assets& assets,
                                                              std::span<const Ray> rays,
                                                              const RaycastOptions& options = {},
                                                              int threads = 0);

}  // namespace spinney
