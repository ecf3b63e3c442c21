#pragma once

#include <cstddef>
#include <vector>

#include "spinney/scene/scene.hpp"

namespace spinney {

struct OptimizeOptions {
  /// Nodes to leave alone, with all that is under them: those that the program will use again.
  std::vector<Entity> keep{};
};

struct OptimizeReport {
  std::size_t meshes_before = 0;
  std::size_t meshes_after = 0;  ///< A batch counts as one.
  std::size_t merged_meshes = 0;
  std::size_t batches = 0;
  std::size_t geometries = 0;  ///< That the new batches draw, with equal ones counted once.
  std::size_t pruned_nodes = 0;

  bool operator==(const OptimizeReport&) const = default;
};

/// Merges each set of two or more plain, one-material meshes into a batch on a new node, and
/// destroys the nodes that this leaves empty. The picture stays the same.
///
/// Meshes merge if their materials differ only in name and base colour, their geometries have the
/// same attributes, and they agree in parent, visibility, layers, render order and `MeshRenderer`.
/// A mesh is left alone if it has morph targets, a skin or a draw range, or if its node has
/// children, user data or any other component, or is a level of detail, a joint, animated or a
/// light's target.
///
/// Throws as rendering does for a mesh whose assets are unknown, and during a stage, and then
/// changes nothing.
OptimizeReport optimize_scene(Scene& scene, Assets& assets, const OptimizeOptions& options = {});

}  // namespace spinney
