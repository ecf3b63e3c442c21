#pragma once

#include <vector>

#include "spinney/assets/model.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

struct InstantiateOptions {
  Entity parent{};
  bool lights = true;  ///< Whether the model's own lights come along.
  /// Whether its meshes cast and receive shadows, and its lights cast them, unless its file says.
  bool shadows = false;
};

struct ModelInstance {
  /// Above all of the model's nodes: move this to move the model.
  Entity root;
  /// For each of `Model::cameras`, the first entity that has it, or an empty id if none has.
  std::vector<Entity> cameras;
  /// One for each of the model's, each after its parent.
  std::vector<Entity> nodes;
};

/// Adds a node for each of the model's, and its assets to the stores. Geometries, textures and
/// clips are shared with the model, not copied. Each light and camera is a child of its node, and
/// no camera is active. The root can be given to `animate`. A model's fog becomes the scene's, if
/// that has none.
ModelInstance instantiate(Scene& scene, Assets& assets, const Model& model,
                          const InstantiateOptions& options = {});

}  // namespace spinney
