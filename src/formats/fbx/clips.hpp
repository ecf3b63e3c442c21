#pragma once

#include "formats/fbx/geometry.hpp"
#include "formats/fbx/transforms.hpp"

namespace spinney::fbx {

/// The nodes that stand for one of the file's models.
struct AnimatedModel {
  ModelTransform transform;
  std::size_t node = 0;  ///< If it needs an outer one, that is its parent.
  std::size_t mesh_node = 0;
  std::span<const BlendChannel> channels{};
};

/// Euler angles, pivots, layers and Béziers become linear keys, with more where they are needed.
void add_clips(const Takes& takes, const std::deque<AnimatedModel>& models, Budget& budget,
               ModelData& model);

}  // namespace spinney::fbx
