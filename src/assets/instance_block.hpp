#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "geometry/bounds_tree.hpp"
#include "spinney/assets/instances.hpp"

namespace spinney {

/// Instances of one geometry, as renderers and rays want them: views of their owner's arrays, and a
/// tree of bounds by which whole groups are skipped unread. Only those in the tree belong to it.
struct InstanceBlock {
  std::span<const Affine> matrices;
  std::span<const Color> colors;  ///< Empty if all are white.
  std::span<const float> weights;
  /// For each morph target, the largest size of any instance's weight. Empty without weights.
  std::span<const float> largest_weights;
  BoundsTree tree;
  std::uint64_t version = 0;  ///< As in `CookedGeometry`. Every edit changes it.

  [[nodiscard]] std::span<const float> weights_of(std::size_t instance) const {
    return weights.subspan(instance * largest_weights.size(), largest_weights.size());
  }

  /// Brings the tree up to date with `matrices`.
  void refit(BoundsTree::Places& places);

  /// Up to date, and good until `instances` changes. Any number of threads may call it.
  [[nodiscard]] static const InstanceBlock& of(const Instances& instances);
};

// These throw an error that names `function` and the instance.

[[nodiscard]] Affine checked_matrix(const InstanceMatrix& matrix, std::size_t instance,
                                    std::string_view function);
void check_color(const Color& color, std::size_t instance, std::string_view function);

}  // namespace spinney
