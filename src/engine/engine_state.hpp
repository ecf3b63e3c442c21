#pragma once

#include <memory>

#include "core/parallel.hpp"
#include "draw/renderer.hpp"
#include "frame/list_builder.hpp"
#include "spinney/engine/render.hpp"

namespace spinney {

/// What an `Engine` holds.
struct EngineState {
  explicit EngineState(const EngineOptions& options);

  /// To be called on the workers, as all that may need threads is.
  void draw(const Scene& scene, const Assets& assets, const PassRequest& request) {
    renderer->draw(builder.build(scene, assets, request));
  }

  Workers workers;
  std::unique_ptr<Renderer> renderer;
  ListBuilder builder;

  [[nodiscard]] static EngineState& of(Engine& engine) { return *engine.state_; }
};

/// Throws for a value out of range.
[[nodiscard]] Look checked_look(const Environment& environment, const Background& background,
                                ToneMap tone_map, float exposure);

}  // namespace spinney
