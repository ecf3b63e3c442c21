#pragma once

#include "render/build/plant_lister.hpp"
#include "render/build/source_table.hpp"

namespace spinney {

/// From the space of the object that a source's number belongs to, to the world's less the eye.
/// That is the space of its instance or plant if that has an id of its own, and otherwise of its
/// node.
[[nodiscard]] inline DAffine frame_of_object(const SceneData& scene, const PlantLister& plants,
                                             const Source& source, std::uint32_t number,
                                             const DVec3& eye) {
  const bool has_own_id = !source.identity.runs.empty();
  if (has_own_id && !source.mesh) {
    if (const std::optional<PlantLister::FoundPlant> plant = plants.find(number)) {
      return plant->matrix();
    }
  }
  DAffine matrix = has_own_id && source.mesh ? source.pose.matrix_of(number - source.first_number)
                                             : scene.hierarchy.world_matrix(source.identity.object);
  matrix[3] -= eye;
  return matrix;
}

}  // namespace spinney
