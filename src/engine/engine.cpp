#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/lap_clock.hpp"
#include "core/limits.hpp"
#include "core/system/huge_pages.hpp"
#include "engine/view_job.hpp"
#include "engine/viewpoint.hpp"
#include "render/list/target_data.hpp"

namespace spinney {
namespace {

void check_request(const Scene& scene, const RenderOptions& options, const RenderBuffers& buffers) {
  const Size size = limits::checked_picture_size(options.size.width, options.size.height);
  check_sample_count(options.samples);
  check_look(options.background, options.exposure);
  check_blur(options.depth_of_field, options.blur_samples);
  check_tracing(options.tracing);
  if (options.quality != Quality::fast && size.area() > limits::traced_pixels) {
    fail(ErrorKind::limit, "{}x{} is past the limit of {} pixels for a traced `quality`",
         size.width, size.height, limits::traced_pixels);
  }
  const auto check_room = [&](Output output, const auto& view) {
    if (!view.empty() && view.size() != size.area()) {
      fail("the buffer for {} has {} values, but {}x{} needs {}", name_of(output), view.size(),
           size.width, size.height, size.area());
    }
  };
  for_each_output(check_room, buffers);
  if (!options.flow_to && !(buffers.flow.empty() && buffers.occlusion.empty())) {
    fail("flow and occlusion need a snapshot in `flow_to`");
  }
  if (options.flow_to &&
      SnapshotData::of(*options.flow_to).scene_serial != SceneData::of(scene).serial) {
    fail("`flow_to` is a snapshot of another scene");
  }
  if (const Image* backplate = options.backplate.get()) {
    with_place("`backplate`",
               [&] { limits::check_picture(backplate->size, backplate->pixels.size()); });
  }
}

/// One that frames the scene must do so once for the whole exposure.
bool frames_the_scene(const Scene& scene, const CameraChoice& camera) {
  return std::holds_alternative<Orbit>(camera) ||
         (std::holds_alternative<ActiveCamera>(camera) && !scene.active_camera());
}

void render_request(EngineState& state, Scene& scene, const Assets& assets,
                    const RenderOptions& options, RenderBuffers buffers) {
  check_request(scene, options, buffers);
  std::vector<Vec4> own_radiance;
  if (options.backplate && buffers.radiance.empty()) {
    buffers.radiance = resized(own_radiance, buffers.color.size());
  }
  if (options.progress != nullptr) options.progress->start();
  const bool has_aperture = options.depth_of_field && options.depth_of_field->aperture > Length();
  const bool is_blurred =
      (has_aperture || options.shutter) && !(buffers.color.empty() && buffers.radiance.empty());
  RenderBuffers sharp = buffers;
  if (is_blurred) {
    sharp.color = {};
    sharp.radiance = {};
  }
  if (sharp.objects != nullptr && sharp.ids.empty()) {
    sharp.ids = resized(state.object_ids, options.size.area());
  }

  const std::optional<Viewpoint> moved = options.shutter ? options.shutter(0) : std::nullopt;
  std::unique_lock<std::mutex> lock;
  ViewJob job =
      prepare_view(state, scene, assets, options, moved ? *moved : options.camera, sharp, lock);
  const Viewpoint& viewpoint = job.request.viewpoint;
  if (has_aperture && std::holds_alternative<Orthographic>(viewpoint.camera.lens)) {
    fail("an orthographic camera has no depth of field");
  }
  job.request.share = is_blurred ? 1.0 / (options.blur_samples + 1) : 1;
  draw_view(state, job);
  if (sharp.objects != nullptr) annotate(state, job);
  lock = {};

  if (is_blurred) {
    draw_blurred(state, scene, assets, options,
                 frames_the_scene(scene, options.camera) ? viewpoint : options.camera, buffers,
                 1 - job.request.share);
    if (options.shutter) options.shutter(0);
  }
  if (options.backplate) {
    lay_over_backplate(*options.backplate, options.size, job.request.look.white(), buffers);
  }
  if (options.progress != nullptr) options.progress->advance_to(1);
}

/// Whether a thread for each picture is faster than all threads for one after another.
bool are_drawn_side_by_side(const EngineState& state, const SceneData& scene,
                            std::span<const RenderRequest> requests) {
  constexpr std::size_t most_pixels = std::size_t{512} * 512;
  const auto is_small = [](const RenderRequest& request) {
    // Each thread would need trees of its own to trace.
    return request.options.size.area() <= most_pixels && !request.options.shutter &&
           request.options.quality == Quality::fast;
  };
  return state.renderer->draws_every_output() && !scene.follows_the_eye() &&
         requests.size() >= std::max<std::size_t>(state.workers.count(), 2) &&
         std::ranges::all_of(requests, is_small);
}

}  // namespace

void check_blur(const std::optional<DepthOfField>& depth_of_field, int blur_samples) {
  if (blur_samples < 1 || blur_samples > 4096) {
    fail("`blur_samples` is {}, but must be from 1 to 4096", blur_samples);
  }
  const DepthOfField lens = depth_of_field.value_or(DepthOfField());
  if (!(lens.aperture >= Length() && lens.focus > Length()) ||
      !std::isfinite((lens.aperture + lens.focus).in_meters())) {
    fail("the aperture must not be negative, the focus must be above 0, and both must be finite");
  }
}

void check_tracing(const Tracing& tracing) {
  if (tracing.paths && (*tracing.paths < 1 || *tracing.paths > Tracing::max_paths)) {
    fail("`tracing.paths` is {}, but must be from 1 to {}", *tracing.paths, Tracing::max_paths);
  }
  if (tracing.bounces && (*tracing.bounces < 0 || *tracing.bounces > Tracing::max_bounces)) {
    fail("`tracing.bounces` is {}, but must be from 0 to {}", *tracing.bounces,
         Tracing::max_bounces);
  }
  if (tracing.time && !(*tracing.time > Duration() && std::isfinite(tracing.time->in_seconds()))) {
    fail("`tracing.time` must be finite and above 0");
  }
}

ViewJob prepare_view(EngineState& state, Scene& scene, const Assets& assets,
                     const RenderOptions& options, const CameraChoice& camera,
                     const RenderBuffers& buffers, std::unique_lock<std::mutex>& lock) {
  SceneData& data = SceneData::of(scene);
  lock = std::unique_lock(data.drawing);
  LapClock clock;
  scene.update();
  const bool has_ids = wants_surfaces(buffers);
  if (has_ids) state.ids.build(data, options.ids_of);
  if (!data.follows_the_eye()) lock.unlock();
  const Viewpoint viewpoint =
      find_viewpoint(scene, assets, camera, options.size, options.layers, options.shadows);
  if (lock.owns_lock()) {
    scene.update_lods(viewpoint.pose.translation);
    scene.update();
    data.update_fields(viewpoint.pose.translation, true);
  }
  state.update_ms += clock.lap();
  const bool has_flow = options.flow_to && !(buffers.flow.empty() && buffers.occlusion.empty());
  return {
      scene,
      assets,
      {.viewpoint = viewpoint,
       .target = {.size = options.size, .samples = options.samples},
       .look = look_of(options.environment, options.backplate ? Background() : options.background,
                       options.tone_map, options.exposure, scene, options.layers),
       .layers = options.layers,
       .shadows = options.shadows,
       .effects = options.effects,
       .ids = has_ids ? &state.ids : nullptr,
       .needs_every_output = buffers.objects != nullptr,
       .quality = options.quality,
       .tracing = options.tracing,
       .progress = options.progress},
      buffers,
      has_flow ? &SnapshotData::of(*options.flow_to) : nullptr};
}

Engine::Engine(const EngineOptions& options)
    : state_(with_place("Engine", [&] { return std::make_unique<EngineState>(options); })) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

void Engine::render_into(Scene& scene, const Assets& assets, const RenderOptions& options,
                         const RenderBuffers& buffers) {
  with_place("render", [&] {
    state_->workers.run([&] { render_request(*state_, scene, assets, options, buffers); });
  });
}

void Engine::render_into(Scene& scene, const Assets& assets,
                         std::span<const RenderRequest> requests) {
  const auto draw = [&](std::size_t i, EngineState& state) {
    try {
      render_request(state, scene, assets, requests[i].options, requests[i].buffers);
    } catch (const Error& error) {
      rethrow_at(requests.size() == 1 ? "render" : fmt::format("render: camera {}", i), error);
    }
  };
  state_->workers.run([&] {
    SceneData& data = SceneData::of(scene);
    if (!are_drawn_side_by_side(*state_, data, requests)) {
      for (std::size_t i = 0; i < requests.size(); ++i) draw(i, *state_);
      return;
    }
    {
      const std::scoped_lock lock(data.drawing);
      scene.update();  // While all threads can help.
    }
    state_->for_each_on_one_thread(requests.size(), draw);
  });
}

void Engine::render(Scene& scene, const Assets& assets, const RenderOptions& options,
                    Image& picture) {
  picture.size = with_place("render", [&] {
    return limits::checked_picture_size(options.size.width, options.size.height);
  });
  render_into(scene, assets, options, {.color = resized(picture.pixels, picture.size.area())});
}

Image Engine::render(Scene& scene, const Assets& assets, const RenderOptions& options) {
  Image picture;
  render(scene, assets, options, picture);
  return picture;
}

Rendering Engine::render_outputs(Scene& scene, const Assets& assets, const RenderOptions& options,
                                 const std::vector<Output>& outputs) {
  Rendering rendering;
  render_into(scene, assets, options,
              with_place("render", [&] { return rendering.buffers_for(options.size, outputs); }));
  return rendering;
}

Surfaces Engine::render_surfaces(Scene& scene, const Assets& assets, const RenderOptions& options) {
  Rendering own =
      render_outputs(scene, assets, options, {Output::depth, Output::ids, Output::normals});
  return {std::move(own.depth), std::move(own.ids), std::move(own.normals), state_->ids.ranges()};
}

Snapshot Engine::snapshot(Scene& scene, const Assets& assets, const RenderOptions& options) {
  std::optional<Snapshot> snapshot;
  const auto work = [&] {
    Raster<float> ranges(limits::checked_picture_size(options.size.width, options.size.height));
    std::unique_lock<std::mutex> lock;
    ViewJob job = prepare_view(*state_, scene, assets, options, options.camera,
                               {.depth = ranges.pixels}, lock);
    job.measures_range = job.request.needs_every_output = true;
    job.request.share = 0;
    draw_view(*state_, job);
    snapshot =
        SnapshotData::take(SceneData::of(scene), assets, options.layers,
                           CameraModel(job.request.viewpoint, options.size), std::move(ranges));
  };
  with_place("snapshot", [&] { state_->workers.run(work); });
  return *snapshot;  // NOLINT(bugprone-unchecked-optional-access): the work has set it, or thrown.
}

std::vector<StageCost> Engine::take_costs() { return state_->take_costs(); }

std::vector<std::string> Engine::warnings() const { return state_->renderer->warnings(); }

Image render(Scene& scene, const Assets& assets, const RenderOptions& options) {
  return Engine().render(scene, assets, options);
}

}  // namespace spinney
