#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "spinney/assets/environment.hpp"
#include "spinney/render/appearance.hpp"
#include "spinney/render/render_target.hpp"
#include "spinney/render/viewpoint.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

/// The scene's active camera, or without one a default `Orbit`.
struct ActiveCamera {};

/// An entity must have a camera.
using CameraChoice = std::variant<ActiveCamera, Orbit, Viewpoint, Entity>;

/// In pixels from the target's top left corner. It must lie inside the target.
struct Viewport {
  int x = 0;
  int y = 0;
  Size size{};
};

/// What a pass wipes from its viewport before it draws. Colour that is kept lasts from frame to
/// frame; depth lasts to the end of the frame.
struct Clear {
  bool color = true;  ///< To the pass's background.
  bool depth = true;
};

/// One camera's view of a scene, or of part of it, drawn into a target. A pass is tone mapped on
/// its own, and laid over what the target holds in linear light. At equal depth, it wins.
struct RenderPass {
  RenderTarget target;
  /// Gets the picture of a multisampled `target` after the pass. It has that size, and one sample.
  std::optional<RenderTarget> resolve_target{};
  std::optional<Viewport> viewport{};  ///< Without one, the whole target.
  Clear clear{};

  CameraChoice camera{};
  /// If given, only the meshes on these nodes and under them show and cast shadows. All of the
  /// scene's lights still shine.
  std::optional<std::vector<Entity>> entities{};
  Layers layers = first_layer;
  /// If given, every mesh but a shadow catcher shows with it. Shadows are still cast by their own.
  MaterialId material_override{};

  // These are as in `RenderOptions`.
  Environment environment = Environment::studio();
  Background background{};
  ToneMap tone_map = ToneMap::neutral;
  std::optional<float> exposure{};
  bool shadows = true;
  bool effects = true;
};

/// Passes that make one effect together, such as a mirror, a main view or an overlay.
struct Expression {
  std::string name{};  ///< For error messages.
  std::vector<RenderPass> passes{};
};

/// One step of a scene, and what is drawn of it. Without passes, it only runs the other stages.
struct Frame {
  std::vector<Expression> expressions{};
  Duration elapsed{};  ///< Since the frame before. Finite, and not negative.
  /// Where levels of detail are measured from, in world space. Without it, from the camera of the
  /// first pass into the target that is drawn last.
  std::optional<DVec3> lod_eye{};
};

}  // namespace spinney
