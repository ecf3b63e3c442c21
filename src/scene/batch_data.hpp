#pragma once

#include <map>
#include <vector>

#include "assets/instance_block.hpp"
#include "core/refresh.hpp"
#include "scene/geometry_ranges.hpp"

namespace spinney {

using detail::BatchData;

/// What a `BatchedMesh` holds. Its instances lie in one set of arrays, and each is in the block of
/// its geometry and visibility, so a batch draws as a few instanced meshes do.
struct detail::BatchData {
  /// What instances of one block have in common. A deleted instance has no geometry.
  struct Kind {
    GeometryId geometry;
    bool is_visible = true;

    auto operator<=>(const Kind&) const = default;
  };

  std::vector<Kind> kinds;
  std::vector<Affine> matrices;
  std::vector<Color> colors;  ///< Empty until one is set.
  FreeIndices free;
  std::map<Kind, InstanceBlock> blocks;  ///< None is empty.
  BoundsTree::Places places;
  Refresh refresh;

  BatchLimits limits;
  GeometryRanges ranges;

  /// Moves an instance into the block of `kind`, or into none if that has no geometry.
  void set_kind(std::uint32_t index, const Kind& kind);
  [[nodiscard]] std::vector<std::uint32_t> instances_of(GeometryId geometry) const;

  /// Up to date, and good until the batch changes. Any number of threads may call it.
  [[nodiscard]] static const std::map<Kind, InstanceBlock>& blocks_of(const BatchedMesh& batch);
};

}  // namespace spinney
