#pragma once

#include "engine/engine_state.hpp"
#include "engine/snapshot_data.hpp"

// The steps of `Engine::render_into`.

namespace spinney {

/// One camera at one moment, with the scene ready to be drawn.
struct ViewJob {
  const Scene& scene;
  const Assets& assets;
  PassRequest request;  ///< Its target has only a size and a count of samples.
  RenderBuffers buffers;
  const SnapshotData* flow_to = nullptr;
  /// For depth of field: where in the aperture the eye is, in metres, and the depth that stays
  /// still.
  glm::dvec2 eye_offset{0};
  double focus = 1;
  bool measures_range = false;  ///< In place of depth, as `CameraModel::range_of`.
};

/// Whether any output but colour and radiance is wanted.
[[nodiscard]] bool wants_surfaces(const RenderBuffers& buffers);

/// Makes every change to the scene that a picture needs, so that drawing only reads it. Levels of
/// detail and a field's regions follow the eye, so with those the lock is kept (engine.cpp).
[[nodiscard]] ViewJob prepare_view(EngineState& state, Scene& scene, const Assets& assets,
                                   const RenderOptions& options, const CameraChoice& camera,
                                   const RenderBuffers& buffers,
                                   std::unique_lock<std::mutex>& lock);

/// Fills the buffers that have a value for each pixel (draw_view.cpp).
void draw_view(EngineState& state, const ViewJob& job);

/// Fills colour and radiance with the mean over the aperture and the exposure (blur.cpp).
void draw_blurred(EngineState& state, Scene& scene, const Assets& assets,
                  const RenderOptions& options, const CameraChoice& camera,
                  const RenderBuffers& buffers, double share);

/// Fills `objects`, given the `ids` (annotate.cpp).
void annotate(EngineState& state, const ViewJob& job);

/// Puts a picture under radiance, and under colour if there is any. Only radiance tells light that
/// is added from a surface that covers. `white` is as in `Look` (backplate.cpp).
void lay_over_backplate(const Image& backplate, Size size, float white,
                        const RenderBuffers& buffers);

}  // namespace spinney
