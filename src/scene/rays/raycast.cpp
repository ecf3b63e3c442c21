#include "spinney/scene/raycast.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "core/affine.hpp"
#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "scene/rays/ray_search.hpp"

namespace spinney {
namespace {

using rays::LocalRay;
using rays::PartSearch;
using rays::Query;

void cast_at_mesh(Query& query, const SceneData& data, const Assets& assets, std::uint32_t mesh) {
  const Entity node = data.meshes[mesh].node;
  query.finder.for_each_part(data, assets, mesh, [&](const MeshPart& part) {
    DAffine matrix = part.matrix;
    matrix[3] -= query.ray.origin;
    const Material& material = data.material_of(mesh, part.material, assets);
    if (material.shading == Shading::shadow_catcher) return;
    const TextureId texture = material.base_color_map.texture;
    PartSearch search{query,
                      part,
                      material,
                      texture && material.alpha_mode != AlphaMode::opaque
                          ? &CookedTexture::of(assets.textures.get(texture))
                          : nullptr,
                      {.node = node, .mesh = data.mesh_at(mesh), .material = part.material}};
    if (part.block == nullptr) {
      search.visit_object(matrix, part.pose);
    } else {
      search.visit_block(matrix);
    }
  });
}

/// The nodes that are shown under `root`, with it, taking its LOD's level as the ray's origin
/// selects.
std::vector<std::uint32_t> nodes_under(const SceneData& data, std::uint32_t root,
                                       const DVec3& origin) {
  if (!data.hierarchy.is_shown(root)) return {};
  const Lod* lod = data.lods.find(root);
  const auto is_wanted = [&](std::uint32_t node) {
    if (lod == nullptr || data.hierarchy.parent(node) != root) {
      return data.hierarchy.is_visible(node);
    }
    const auto level = std::ranges::find(lod->levels(), data.entity_at(node), &LodLevel::node);
    if (level == lod->levels().end()) return data.hierarchy.is_visible(node);
    const Length distance = meters(glm::distance(origin, data.hierarchy.world_matrix(root)[3]));
    return lod->level_for(distance) == static_cast<std::size_t>(level - lod->levels().begin());
  };
  std::vector<std::uint32_t> nodes = {root};
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    std::ranges::copy_if(data.hierarchy.children(nodes[i]), std::back_inserter(nodes), is_wanted);
  }
  return nodes;
}

Query make_query(const Ray& ray, const RaycastOptions& options, rays::Search search) {
  Query query{{ray.origin, direction_or_zero(ray.direction)},
              options.near.in_meters(),
              options.far ? options.far->in_meters() : std::numeric_limits<double>::infinity(),
              options.threshold.in_meters(),
              options.ignores_alpha,
              options.min_alpha,
              search};
  if (!is_finite(ray.origin) || query.ray.direction == DVec3(0)) {
    fail("raycast: the ray is not finite, or has no direction");
  }
  if (!(query.near >= 0 && query.far >= query.near)) {
    fail("raycast: near is {} m and far is {} m, but 0 <= near <= far must hold", query.near,
         query.far);
  }
  if (!std::isfinite(query.threshold) || query.threshold < 0) {
    fail("raycast: threshold is {} m, but must be finite and not negative", query.threshold);
  }
  return query;
}

std::vector<RayHit> cast(const Scene& scene, const Assets& assets, const Ray& ray,
                         const RaycastOptions& options, rays::Search search) {
  const SceneData& data = SceneData::of(scene);
  Query query = make_query(ray, options, search);
  if (options.root) {
    for (const std::uint32_t node :
         nodes_under(data, data.index_of(options.root, "raycast"), ray.origin)) {
      if ((data.nodes[node].layers & options.layers) == 0) continue;
      data.for_each_mesh_on(node,
                            [&](std::uint32_t mesh) { cast_at_mesh(query, data, assets, mesh); });
    }
  } else {
    const LocalRay world_ray(query, to_matrix({-ray.origin}), 0);
    const auto enters = [&](const TreeBox& box) {
      return world_ray.may_hit(box.center, box.half_size_with(query.threshold));
    };
    data.mesh_tree.search(data, assets, enters, [&](std::uint32_t mesh) {
      if (data.draws_mesh(mesh, options.layers)) cast_at_mesh(query, data, assets, mesh);
    });
  }
  data.for_each_drawn_field(
      options.layers, {&options.root, options.root ? 1u : 0u},
      [&](std::uint32_t node, const Field& field) { cast_at_field(query, data, node, field); });
  std::ranges::sort(query.hits, {}, [](const RayHit& hit) {
    return std::tie(hit.distance, hit.mesh, hit.instance, hit.triangle, hit.material);
  });
  return std::move(query.hits);
}

}  // namespace

std::vector<RayHit> raycast(const Scene& scene, const Assets& assets, const Ray& ray,
                            const RaycastOptions& options) {
  return cast(scene, assets, ray, options, rays::Search::all);
}

std::optional<RayHit> nearest_hit(const Scene& scene, const Assets& assets, const Ray& ray,
                                  const RaycastOptions& options) {
  const std::vector<RayHit> hits = cast(scene, assets, ray, options, rays::Search::nearest);
  return hits.empty() ? std::nullopt : std::optional(hits[0]);
}

bool hits_anything(const Scene& scene, const Assets& assets, const Ray& ray,
                   const RaycastOptions& options) {
  return !cast(scene, assets, ray, options, rays::Search::any).empty();
}

std::vector<std::optional<RayHit>> nearest_hits(const Scene& scene, const Assets& assets,
                                                std::span<const Ray> rays,
                                                const RaycastOptions& options, int threads) {
  constexpr std::size_t rays_a_task = 64;
  std::vector<std::optional<RayHit>> hits(rays.size());
  Workers(threads).run([&] {
    parallel_for_in_chunks(rays.size(), rays_a_task, [&](std::size_t i) {
      hits[i] = nearest_hit(scene, assets, rays[i], options);
    });
  });
  return hits;
}

}  // namespace spinney
