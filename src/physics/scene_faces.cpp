#include "physics/scene_faces.hpp"

#include "core/affine.hpp"

namespace spinney::physics {

void add_faces(const CookedGeometry& geometry, MeshletRange meshlets, const DAffine& matrix,
               std::vector<Face>& faces) {
  const bool mirrors = is_mirrored(glm::dmat3(matrix));
  for (const Meshlet& meshlet : geometry.meshlets.subspan(meshlets.first, meshlets.count)) {
    for (const std::uint32_t triangle :
         geometry.source_triangles.subspan(meshlet.first_triangle, meshlet.triangle_count)) {
      const auto corner = [&](std::size_t i) {
        return transform_point(matrix, geometry.positions[geometry.vertex_at(triangle, i)]);
      };
      faces.push_back({corner(0), corner(mirrors ? 2 : 1), corner(mirrors ? 1 : 2)});
    }
  }
}

void for_each_placed_part(const SceneData& scene, const Assets& assets, std::uint32_t mesh,
                          FunctionRef<void(MeshPart&)> place,
                          FunctionRef<void(const PlacedPart&)> visit) {
  PartFinder().for_each_part(scene, assets, mesh, [&](MeshPart part) {
    if (part.geometry->topology != Topology::triangles) return;
    place(part);
    if (part.block == nullptr) {
      visit({part, part.pose, part.matrix});
      return;
    }
    // The tree's order depends on when it was last sorted.
    std::vector<std::uint32_t> order(part.block->tree.order().begin(),
                                     part.block->tree.order().end());
    std::ranges::sort(order);
    for (const std::uint32_t i : order) {
      visit({part, part.pose_of(i), compose(part.matrix, DAffine(part.block->matrices[i]))});
    }
  });
}

}  // namespace spinney::physics
