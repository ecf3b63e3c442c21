#pragma once

#include "physics/pieces.hpp"
#include "scene/mesh_parts.hpp"

namespace spinney::physics {

/// They keep their fronts under a matrix that mirrors.
void add_faces(const CookedGeometry& geometry, MeshletRange meshlets, const DAffine& matrix,
               std::vector<Face>& faces);

/// A part of a mesh, at its node or at one of its instances.
struct PlacedPart {
  const MeshPart& part;
  Pose pose;
  DAffine matrix;

  void add_faces_to(std::vector<Face>& faces, LastPose& last) const {
    add_faces(last.of(*part.geometry, pose), part.meshlets, matrix, faces);
  }
};

/// Visits those of triangles, in an order that depends only on the mesh. `place` takes each part
/// from world space to the one that is wanted.
void for_each_placed_part(const SceneData& scene, const Assets& assets, std::uint32_t mesh,
                          FunctionRef<void(MeshPart&)> place,
                          FunctionRef<void(const PlacedPart&)> visit);

}  // namespace spinney::physics
