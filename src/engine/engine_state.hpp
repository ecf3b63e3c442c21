#pragma once

#include <memory>

#include "core/parallel.hpp"
#include "engine/lens_map.hpp"
#include "render/build/list_builder.hpp"
#include "render/build/silhouette_lister.hpp"
#include "render/list/renderer.hpp"
#include "render/trace/tracer.hpp"
#include "spinney/engine/render.hpp"

namespace spinney {

using detail::EngineState;

/// What an `Engine` holds.
struct detail::EngineState {
  explicit EngineState(const EngineOptions& options);

  /// To be called on the workers, as all that may need threads is.
  [[nodiscard]] DrawList build(const Scene& scene, const Assets& assets,
                               const PassRequest& request);
  /// Waits for the picture. Surfaces that the renderer cannot give are drawn on the CPU. Throws if
  /// it is cancelled.
  void draw(const Scene& scene, const Assets& assets, PassRequest request);

  /// The engine's own, if that is one.
  [[nodiscard]] Renderer& cpu_renderer();

  /// For many small pictures: runs each call on one thread, with an engine that has no other.
  void for_each_on_one_thread(std::size_t count, FunctionRef<void(std::size_t, EngineState&)> body);

  /// With those of the single-threaded engines.
  [[nodiscard]] std::vector<StageCost> take_costs();

  Workers workers;
  std::unique_ptr<Renderer> renderer;
  ListBuilder builder;
  IdTable ids;
  SourceTable sources;
  SilhouetteLister silhouettes;
  LensMaps lens_maps;
  Rendering face;  ///< What a renderer draws that is not yet what was asked for.
  std::vector<std::uint32_t> object_ids;  ///< For annotations, if the caller wants no ids.
  std::vector<std::uint8_t> coverage;     ///< Of a silhouette.
  std::unique_ptr<Renderer> spare_cpu_renderer;
  std::unique_ptr<trace::Tracer> tracer;                      ///< Once a picture has needed it.
  std::vector<std::unique_ptr<EngineState>> single_threaded;  ///< By worker.
  double update_ms = 0;
  double list_ms = 0;

  [[nodiscard]] static EngineState& of(Engine& engine) { return *engine.state_; }
};

void stop_if_cancelled(const Progress* progress);

/// It is alone in its file, so that the tests can link another in its place (default_renderer.cpp).
[[nodiscard]] std::unique_ptr<Renderer> make_default_renderer(Workers& workers);

/// With the exposure that `exposure_of` describes (look.cpp).
[[nodiscard]] Look look_of(const Environment& environment, const Background& background,
                           ToneMap tone_map, std::optional<float> exposure, const Scene& scene,
                           Layers layers);

/// Throws for a value out of range (engine.cpp).
void check_blur(const std::optional<DepthOfField>& depth_of_field, int blur_samples);

/// Likewise (engine.cpp).
void check_tracing(const Tracing& tracing);

/// Likewise (look.cpp).
void check_look(const Background& background, std::optional<float> exposure);

}  // namespace spinney
