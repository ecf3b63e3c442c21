#pragma once

#include "foliage/field_data.hpp"

// Leaves out the scattered plants that are nearer to others than their `Scatter` allows.

namespace spinney {

/// The largest of its distances, in metres.
[[nodiscard]] double widest_distance(const Scatter& scatter);

/// For `Field::paint`. `grown` is in step with `cells`, and relative to their regions.
void thin_cells(const FieldData& field, std::size_t type, const Scatter& scatter, const Area& area,
                std::span<const Square> cells, std::span<std::vector<PackedPlant>> grown);

/// A meadow's plants in one tile, relative to its corner. They do not depend on which other tiles
/// have been grown.
[[nodiscard]] std::vector<PackedPlant> scatter_tile(const FieldData& field, const Meadow& meadow,
                                                    Square tile);

}  // namespace spinney
