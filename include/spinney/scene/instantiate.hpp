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
  bool fog = true;  ///< Whether its fog becomes the scene's, if that has none.
  /// The side of each of its points in pixels, above 0 and at most 64. Without it, its materials'.
  std::optional<float> point_size{};
  bool lines = true;  ///< Whether its lines come along, such as the edges that CAD programs add.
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
/// no camera is active. The root can be given to `animate`.
ModelInstance instantiate(Scene& scene, Assets& assets, const Model& model,
                          const InstantiateOptions& options = {});

/// Destroys the entity and all under it. For each model and each `add_ground` among them, it also
/// removes the assets that were added for it, by splitting and optimizing too. All of those ids
/// throw from then on. During a stage, it waits for the stage's end.
void release(Scene& scene, Assets& assets, Entity entity);

}  // namespace spinney
