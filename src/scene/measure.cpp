#include "spinney/scene/measure.hpp"

#include "effects/mesher.hpp"
#include "foliage/field_data.hpp"
#include "scene/mesh_parts.hpp"
#include "scene/reach.hpp"

namespace spinney {

Box bounds(const Scene& scene, const Assets& assets, Entity root) {
  if (root) SceneData::of(scene).index_of(root, "bounds");
  return box_around(scene, assets, {.roots = {&root, root ? 1u : 0u}});
}

std::uint64_t triangle_count(const Scene& scene, const Assets& assets) {
  const SceneData& data = SceneData::of(scene);
  std::uint64_t count = 0;
  PartFinder finder;
  data.for_each_drawn_mesh(all_layers, {}, [&](std::uint32_t mesh) {
    finder.for_each_part(data, assets, mesh, [&](const MeshPart& part) {
      if (part.geometry->topology != Topology::triangles) return;
      const std::span meshlets =
          part.geometry->meshlets.subspan(part.meshlets.first, part.meshlets.count);
      const std::uint64_t triangles = meshlets.back().first_triangle +
                                      meshlets.back().triangle_count -
                                      meshlets.front().first_triangle;
      count += triangles * (part.block != nullptr ? part.block->tree.order().size() : 1);
    });
  });
  data.for_each_drawn_field(all_layers, {}, [&](std::uint32_t, const Field& field) {
    const FieldData& own = FieldData::of(field);
    for (const auto& [square, slot] : own.regions) {
      count += 2 * slot.summary.quads;
      for (std::size_t type = 0; type < slot.summary.plants.size(); ++type) {
        count += slot.summary.plants[type] * own.types[type].levels[0].triangle_count;
      }
    }
  });
  particles::Mesher mesher;
  data.for_each_drawn_effect(all_layers, {}, [&](std::uint32_t, const Effect& effect) {
    mesher.mesh(effect, DAffine(1), glm::dmat3(1));
    count += mesher.geometry().meshlet_triangles.size();
  });
  return count;
}

}  // namespace spinney
