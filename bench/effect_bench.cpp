// 100,000 sparks that fly, spin, shrink, fall and fade. A thousand are born and end in each frame.

#include <benchmark/benchmark.h>

#include "spinney/spinney.hpp"

namespace spinney {
namespace {

constexpr std::string_view sparks = R"(<EffekseerProject><Root><Children><Node>
  <CommonValues>
    <MaxGeneration><Infinite>True</Infinite></MaxGeneration>
    <Life>99</Life><GenerationTime>0.001</GenerationTime>
  </CommonValues>
  <LocationValues><Type>1</Type><PVA><Velocity>
    <X><Min>-0.1</Min><Max>0.1</Max></X><Y><Min>0.1</Min><Max>0.2</Max></Y>
    <Z><Min>-0.1</Min><Max>0.1</Max></Z>
  </Velocity></PVA></LocationValues>
  <RotationValues><Type>1</Type><PVA><Velocity><Z><Min>-9</Min><Max>9</Max></Z></Velocity></PVA>
  </RotationValues>
  <ScalingValues><Type>4</Type><SingleEasing><Start>0.08</Start><End>0.02</End></SingleEasing>
  </ScalingValues>
  <LocationAbsValues><Type>1</Type><Gravity><Gravity><Y>-0.003</Y></Gravity></Gravity>
  </LocationAbsValues>
  <RendererCommonValues>
    <AlphaBlend>2</AlphaBlend><FadeOutType>1</FadeOutType><FadeOut><Frame>40</Frame></FadeOut>
  </RendererCommonValues>
  <DrawingValues><Sprite><Billboard>3</Billboard></Sprite></DrawingValues>
</Node></Children></Root></EffekseerProject>)";

Effect full_of_sparks() {
  Effect effect(load_effect(ModelBytes{std::as_bytes(std::span(sparks))}));
  effect.set_time(2_s);
  return effect;
}

void effect_step(benchmark::State& state) {
  Effect effect = full_of_sparks();
  while (state.KeepRunning()) effect.advance(frames(1));
  state.counters["particles"] = static_cast<double>(effect.particle_count());
}
BENCHMARK(effect_step)->Unit(benchmark::kMillisecond);

void effect_picture(benchmark::State& state) {
  const Assets assets;
  Scene scene;
  scene.set_effect(scene.create(), full_of_sparks());
  RenderOptions options = {.size = {1920, 1080}};
  options.camera = viewpoint_of(scene, assets, options);
  Engine engine;
  Image picture;
  while (state.KeepRunning()) engine.render(scene, assets, options, picture);
}
BENCHMARK(effect_picture)->UseRealTime()->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace spinney
