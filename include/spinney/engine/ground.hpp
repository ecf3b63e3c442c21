#pragma once

#include "spinney/engine/render.hpp"

namespace spinney {

struct GroundOptions {
  float darkness = 0.85f;       ///< The alpha of a full shadow, from 0 to 1.
  Layers layers = first_layer;  ///< Those that the ground lies under, and is drawn on.
  /// In world space. Without it, or if the scene reaches lower, that of the scene's lowest point.
  std::optional<Length> height{};
};

/// Puts a shadow catcher under all that shows, and returns its node, or an empty id if nothing
/// shows. It holds a soft contact shadow of the scene as it is now, and receives lights' shadows as
/// they fall. Over a transparent background, both are in the picture's alpha. The contact shadow
/// is drawn with `engine`. From then on, an `Orbit` frames the lights' shadows on it too.
Entity add_ground(Engine& engine, Scene& scene, Assets& assets, const GroundOptions& options = {});

}  // namespace spinney
