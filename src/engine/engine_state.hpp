#pragma once

#include <memory>

#include "core/parallel.hpp"
#include "render/build/list_builder.hpp"
#include "render/list/renderer.hpp"
#include "spinney/engine/render.hpp"

namespace spinney {

using detail::EngineState;

/// What an `Engine` holds.
struct detail::EngineState {
  explicit EngineState(const EngineOptions& options);

  /// To be called on the workers, as all that may need threads is.
  [[nodiscard]] std::shared_ptr<Fence> start(const Scene& scene, const Assets& assets,
                                             const PassRequest& request);
  /// Waits for the picture. Throws if it is cancelled.
  void draw(const Scene& scene, const Assets& assets, const PassRequest& request);

  Workers workers;
  std::unique_ptr<Renderer> renderer;
  ListBuilder builder;
  double update_ms = 0;
  double list_ms = 0;

  [[nodiscard]] static EngineState& of(Engine& engine) { return *engine.state_; }
};

/// It is alone in its file, so that the tests can link another in its place (default_renderer.cpp).
[[nodiscard]] std::unique_ptr<Renderer> make_default_renderer(Workers& workers);

/// With the exposure that `exposure_of` describes (look.cpp).
[[nodiscard]] Look look_of(const Environment& environment, const Background& background,
                           ToneMap tone_map, std::optional<float> exposure, const Scene& scene,
                           Layers layers);

/// Throws for a value out of range (look.cpp).
void check_look(const Background& background, std::optional<float> exposure);

}  // namespace spinney
