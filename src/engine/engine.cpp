
#include "core/fail.hpp"
#include "core/lap_clock.hpp"
#include "core/system/huge_pages.hpp"
#include "engine/engine_state.hpp"
#include "engine/viewpoint.hpp"
#include "render/list/target_data.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// Makes every change to the scene that a picture needs, so that drawing only reads it. Levels of
/// detail and a field's regions follow the eye, so with those the lock is kept for the picture.
PassRequest prepare(Scene& scene, const Assets& assets, const RenderOptions& options,
                    std::unique_lock<std::mutex>& lock, double& milliseconds) {
  if (options.progress != nullptr) options.progress->start();
  SceneData& data = SceneData::of(scene);
  lock = std::unique_lock(data.drawing);
  LapClock clock;
  scene.update();
  if (data.lods.owners().empty() && data.fields.owners().empty()) lock.unlock();
  const Viewpoint viewpoint =
      find_viewpoint(scene, assets, options.camera, options.size, options.layers, options.shadows);
  if (lock.owns_lock()) {
    scene.update_lods(viewpoint.pose.translation);
    scene.update();
    data.update_fields(viewpoint.pose.translation, true);
  }
  milliseconds += clock.lap();
  return {.viewpoint = viewpoint,
          .layers = options.layers,
          .shadows = options.shadows,
          .effects = options.effects,
          .progress = options.progress};
}

template <class Value>
std::span<Value> resized(Raster<Value>& raster, Size size) {
  resize_large(raster.pixels, size.area());
  raster.size = size;
  return raster.pixels;
}

}  // namespace

EngineState::EngineState(const EngineOptions& options) : workers(options.threads) {
  const RendererMaker* maker = RendererMaker::of(options.backend);
  renderer = maker != nullptr ? maker->make(workers) : make_default_renderer(workers);
}

std::shared_ptr<Fence> EngineState::start(const Scene& scene, const Assets& assets,
                                          const PassRequest& request) {
  LapClock clock;
  DrawList list = builder.build(scene, assets, request);
  list.progress = request.progress;
  list_ms += clock.lap();
  return renderer->draw(list);
}

void EngineState::draw(const Scene& scene, const Assets& assets, const PassRequest& request) {
  const auto stop_if_cancelled = [&] {
    if (request.progress != nullptr && request.progress->is_cancelled()) {
      fail(ErrorKind::cancelled, "it was cancelled");
    }
  };
  stop_if_cancelled();
  if (const std::shared_ptr<Fence> fence = start(scene, assets, request)) fence->wait();
  stop_if_cancelled();
  if (request.progress != nullptr) request.progress->advance_to(1);
}

Engine::Engine(const EngineOptions& options)
    : state_(with_place("Engine", [&] { return std::make_unique<EngineState>(options); })) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

void Engine::render(Scene& scene, const Assets& assets, const RenderOptions& options,
                    Image& picture) {
  const auto work = [&] {
    check_sample_count(options.samples);
    check_look(options.background, options.exposure);
    std::unique_lock<std::mutex> lock;
    PassRequest request = prepare(scene, assets, options, lock, state_->update_ms);
    request.look = look_of(options.environment, options.background, options.tone_map,
                           options.exposure, scene, options.layers);
    request.target = {.size = options.size,
                      .samples = options.samples,
                      .row_length = static_cast<std::size_t>(options.size.width),
                      .color = resized(picture, options.size)};
    state_->draw(scene, assets, request);
  };
  with_place("render", [&] { state_->workers.run(work); });
}

Image Engine::render(Scene& scene, const Assets& assets, const RenderOptions& options) {
  Image picture;
  render(scene, assets, options, picture);
  return picture;
}

Surfaces Engine::render_surfaces(Scene& scene, const Assets& assets, const RenderOptions& options) {
  Surfaces surfaces;
  const auto work = [&] {
    std::unique_lock<std::mutex> lock;
    PassRequest request = prepare(scene, assets, options, lock, state_->update_ms);
    request.target = {.kind = Target::Kind::surfaces,
                      .size = options.size,
                      .row_length = static_cast<std::size_t>(options.size.width),
                      .depth = resized(surfaces.depth, options.size),
                      .ids = resized(surfaces.ids, options.size),
                      .normals = resized(surfaces.normals, options.size)};
    state_->draw(scene, assets, request);
  };
  with_place("render", [&] { state_->workers.run(work); });
  for (const PickTable::Entry& entry : state_->builder.pick_table().entries()) {
    if (entry.count > 0) {
      surfaces.id_ranges.push_back(
          {entry.first_id, entry.count, entry.node, entry.instances != nullptr});
    }
  }
  return surfaces;
}

std::vector<StageCost> Engine::take_costs() {
  std::vector<StageCost> costs = state_->renderer->take_costs();
  costs.insert(costs.begin(), {{"update", std::exchange(state_->update_ms, 0)},
                               {"list", std::exchange(state_->list_ms, 0)}});
  return costs;
}

std::vector<std::string> Engine::warnings() const { return state_->renderer->warnings(); }

Image render(Scene& scene, const Assets& assets, const RenderOptions& options) {
  return Engine().render(scene, assets, options);
}

}  // namespace spinney
