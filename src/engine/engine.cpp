#include <algorithm>
#include <cmath>

#include "core/fail.hpp"
#include "core/parallel.hpp"
#include "core/srgb.hpp"
#include "cpu/cpu_renderer.hpp"
#include "frame/pass_builder.hpp"
#include "spinney/engine/render.hpp"

namespace spinney {
namespace {

void check_color_options(const RenderOptions& options) {
  if (options.samples != 1 && options.samples != 4) {
    fail("render: samples is {}, but must be 1 or 4", options.samples);
  }
  if (!std::isfinite(options.exposure) || options.exposure < 0) {
    fail("render: exposure is {}, but must be finite and not negative", options.exposure);
  }
  if (const auto* color = std::get_if<Color>(&options.background);
      color != nullptr && !is_valid(*color)) {
    fail("render: the background's channels must be finite and not negative");
  }
}

/// Makes every change to the scene that a picture needs, so that drawing only reads it.
Viewpoint prepare(Scene& scene, const Assets& assets, const RenderOptions& options) {
  scene.update();
  const Viewpoint viewpoint = viewpoint_of(scene, assets, options);
  scene.update_lods(viewpoint.pose.translation);
  scene.update();
  return viewpoint;
}

template <class Value>
std::span<Value> resized(Raster<Value>& raster, Size size) {
  raster.pixels.resize(size.area());
  raster.size = size;
  return raster.pixels;
}

}  // namespace

struct Engine::State {
  explicit State(const EngineOptions& options)
      : workers(options.threads), renderer(std::make_unique<cpu::CpuRenderer>(workers)) {
    list.passes.resize(1);
  }

  void draw(const Scene& scene, const Assets& assets, const Viewpoint& viewpoint,
            const RenderOptions& options, const Target& target) {
    Pass& pass = list.passes[0];
    pass.target = target;
    pass.environment = CookedEnvironment::of(options.environment);
    pass.background = options.background;
    pass.tone_map = options.tone_map;
    pass.exposure = options.exposure;
    with_place("render", [&] {
      builder.build(scene, assets, viewpoint, options.layers, pass);
      renderer->draw(list);
    });
  }

  Workers workers;
  std::unique_ptr<Renderer> renderer;
  PassBuilder builder;
  DrawList list;
};

Engine::Engine(const EngineOptions& options)
    : state_(with_place("Engine", [&] { return std::make_unique<State>(options); })) {}
Engine::Engine(Engine&& other) noexcept = default;
Engine& Engine::operator=(Engine&& other) noexcept = default;
Engine::~Engine() = default;

void Engine::render(Scene& scene, const Assets& assets, const RenderOptions& options,
                    Image& picture) {
  check_color_options(options);
  const Viewpoint viewpoint = prepare(scene, assets, options);
  state_->draw(
      scene, assets, viewpoint, options,
      {.size = options.size, .samples = options.samples, .color = resized(picture, options.size)});
}

Image Engine::render(Scene& scene, const Assets& assets, const RenderOptions& options) {
  Image picture;
  render(scene, assets, options, picture);
  return picture;
}

Surfaces Engine::render_surfaces(Scene& scene, const Assets& assets, const RenderOptions& options) {
  const Viewpoint viewpoint = prepare(scene, assets, options);
  Surfaces surfaces;
  state_->draw(scene, assets, viewpoint, options,
               {.size = options.size,
                .depth = resized(surfaces.depth, options.size),
                .ids = resized(surfaces.ids, options.size),
                .normals = resized(surfaces.normals, options.size)});
  for (const PickTable::Entry& entry : state_->builder.pick_table().entries()) {
    if (entry.count > 0) {
      surfaces.id_ranges.push_back(
          {entry.first_id, entry.count, entry.node, entry.block != nullptr});
    }
  }
  return surfaces;
}

const IdRange* Surfaces::range_of(std::uint32_t id) const {
  const auto after = std::ranges::upper_bound(id_ranges, id, {}, &IdRange::first_id);
  if (after == id_ranges.begin()) return nullptr;
  const IdRange& range = *std::prev(after);
  return id - range.first_id < range.count ? &range : nullptr;
}

Image render(Scene& scene, const Assets& assets, const RenderOptions& options) {
  return Engine().render(scene, assets, options);
}

}  // namespace spinney
