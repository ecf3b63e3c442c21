// Whole frames of a crowd, each member at its own time. SPINNEY_CROWD_MODEL names an animated
// model.

#include <benchmark/benchmark.h>

#include <cmath>
#include <cstdlib>
#include <spinney/spinney.hpp>

namespace spinney {
namespace {

constexpr int columns = 80;
constexpr int rows = 50;

/// The places are spread over one field, so every member covers as many pixels whatever the count.
void add_crowd(Scene& scene, Assets& assets, const Model& model, int count, double spacing) {
  constexpr int prime_stride = 1237;
  for (int i = 0; i < count; ++i) {
    const int place = i * prime_stride % (columns * rows);
    const int row = place / columns;
    const Entity root = instantiate(scene, assets, model).root;
    scene.set_transform(root,
                        {DVec3(place % columns - columns / 2.0, 0, row - rows / 2.0) * spacing,
                         rotation_about({0, 1, 0}, 137.5_deg * i)});
    animate(scene, root, 1 + static_cast<std::size_t>(i) % model.clips().size());
    set_animation_time(scene, root,
                       animation_state(scene, root).length * std::fmod(0.618034 * i, 1.0));
  }
}

void draw_crowd(benchmark::State& state) {
  const char* path = std::getenv("SPINNEY_CROWD_MODEL");
  const std::optional<Model> model =
      path != nullptr ? std::optional(load_model(path)) : std::nullopt;
  if (!model || model->clips().empty()) {
    state.SkipWithError("set SPINNEY_CROWD_MODEL to a model that has clips");
    return;
  }
  Assets assets;
  Scene alone;
  instantiate(alone, assets, *model);
  const double spacing = glm::length(bounds(alone, assets).size());
  Scene scene;
  add_crowd(scene, assets, *model, static_cast<int>(state.range(0)), spacing);

  const RenderPass pass = {.target = RenderTarget({1920, 1080}, 4),
                           .camera = Viewpoint{look_at(DVec3(0, 55, 85) * spacing, {0, 0, 0})}};
  const Frame frame = {.expressions = {{"crowd", {pass}}}, .elapsed = frames(1)};
  Engine engine;
  engine.process(scene, assets, frame);
  while (state.KeepRunning()) engine.process(scene, assets, frame);
  if (const char* picture = std::getenv("SPINNEY_CROWD_PICTURE")) {
    save_image(picture, pass.target.picture());
  }
}

BENCHMARK(draw_crowd)
    ->Arg(250)
    ->Arg(500)
    ->Arg(1000)
    ->Arg(2000)
    ->Arg(4000)
    ->UseRealTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace spinney
