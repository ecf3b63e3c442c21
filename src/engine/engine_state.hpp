#pragma once

#include <memory>

#include "core/parallel.hpp"
#include "draw/renderer.hpp"
#include "frame/list_builder.hpp"
#include "spinney/engine/render.hpp"

namespace spinney {

using detail::EngineState;

/// What an `Engine` holds.
struct detail::EngineState {
  explicit EngineState(const EngineOptions& options);

  /// To be called on the workers, as all that may need threads is.
  [[nodiscard]] std::shared_ptr<Delivery> start(const Scene& scene, const Assets& assets,
                                                const PassRequest& request);
  /// Waits for the picture. Throws if it is cancelled.
  void draw(const Scene& scene, const Assets& assets, const PassRequest& request);

  /// Gives the look its exposure, as `exposure_of` describes. It holds until the next call
  /// (look.cpp).
  [[nodiscard]] Look expose(Look look, const Scene& scene, Layers layers,
                            std::optional<float> exposure);

  Workers workers;
  std::unique_ptr<Renderer> renderer;
  ListBuilder builder;
  CookedEnvironment brighter_environment;  ///< It shares the texels of the one that was given.
  double update_ms = 0;
  double list_ms = 0;

  [[nodiscard]] static EngineState& of(Engine& engine) { return *engine.state_; }
};

/// It is alone in its file, so that the tests can link another in its place (default_renderer.cpp).
[[nodiscard]] std::unique_ptr<Renderer> make_default_renderer(Workers& workers);

/// Throws for a value out of range (look.cpp).
void check_look(const Background& background, std::optional<float> exposure);

}  // namespace spinney
