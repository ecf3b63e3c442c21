#pragma once

#include "assets/rest_pose.hpp"
#include "formats/common/export.hpp"

// For formats that hold only the rest pose, in world space.

namespace spinney {

/// Makes the model plain, and notes what all such formats lose of it.
void prepare_flat_export(ModelData& model, Export& output);

/// Visits each instance of each piece, with its fronts where they show and a normal at each vertex.
void for_each_copy(const ModelData& model, RestPose& pose,
                   FunctionRef<void(const RestPose::Piece&, GeometryData&)> visit);

/// The map's choice of set and its transform go into the coordinates, which every reader obeys.
/// (0, 0) is then a picture's bottom left corner.
[[nodiscard]] std::vector<Vec2> uvs_as_laid(const GeometryData& data, const TextureMap& map);

}  // namespace spinney
