
#include "core/fail.hpp"
#include "core/huge_pages.hpp"
#include "core/lap_clock.hpp"
#include "draw/target_data.hpp"
#include "engine/engine_state.hpp"
#include "engine/viewpoint.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// Makes every change to the scene that a picture needs, so that drawing only reads it.
PassRequest prepare(Scene& scene, const Assets& assets, const RenderOptions& options,
                    double& milliseconds) {
  if (options.progress != nullptr) options.progress->start();
  LapClock clock;
  scene.update();
  const Viewpoint viewpoint =
      find_viewpoint(scene, assets, options.camera, options.size, options.layers, options.shadows);
  scene.update_lods(viewpoint.pose.translation);
  scene.update();
  SceneData::of(scene).update_fields(viewpoint.pose.translation, true);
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

std::shared_ptr<Delivery> EngineState::start(const Scene& scene, const Assets& assets,
                                             const PassRequest& request) {
  LapClock clock;
  DrawList list = builder.build(scene, assets, request);
  list.progress = request.progress;
  list_ms += clock.lap();
  return renderer->draw(list);
}

void EngineState::draw(const Scene& scene, const Assets& assets, const PassRequest& request) {
  const auto stop_if_cancelled = [&] {
    if (request.progress != nullptr && request.progress->is_cancelled()) fail("it was cancelled");
  };
  stop_if_cancelled();
  if (const std::shared_ptr<Delivery> delivery = start(scene, assets, request)) delivery->wait();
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
    PassRequest request = prepare(scene, assets, options, state_->update_ms);
    request.look = state_->expose(
        {CookedEnvironment::of(options.environment), options.background, options.tone_map}, scene,
        options.layers, options.exposure);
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
    PassRequest request = prepare(scene, assets, options, state_->update_ms);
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
