#pragma once

#include <span>

#include "render/list/draw_list.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// What is wanted of a scene, already checked.
struct PassRequest {
  Viewpoint viewpoint{};
  Target target{};
  Look look{};
  Layers layers = first_layer;
  std::span<const Entity> roots{};  ///< If there are any, only meshes on them and under them.
  MaterialId material_override{};
  bool shadows = true;
  bool effects = true;
  bool draws_both_sides = false;  ///< Of solid surfaces, whatever their materials say.
  Progress* progress = nullptr;
};

}  // namespace spinney
