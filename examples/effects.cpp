// A particle effect on a node. Artists make such files in Effekseer, and `load_effect` also
// takes a path.

#include <spinney/spinney.hpp>

using namespace spinney;

/// Sparks fly up and fall, and each leaves a glowing track.
constexpr std::string_view fountain = R"(<EffekseerProject><Root><Children><Node>
  <CommonValues>
    <MaxGeneration><Infinite>True</Infinite></MaxGeneration>
    <Life>70</Life><GenerationTime>0.5</GenerationTime>
  </CommonValues>
  <LocationValues><Type>1</Type><PVA>
    <Velocity>
      <X><Min>-0.07</Min><Max>0.07</Max></X><Y><Min>0.05</Min><Max>0.1</Max></Y>
      <Z><Min>-0.03</Min><Max>0.03</Max></Z>
    </Velocity>
    <Acceleration><Y>-0.0025</Y></Acceleration>
  </PVA></LocationValues>
  <DrawingValues><Type>0</Type></DrawingValues>
  <Children><Node>
    <CommonValues>
      <MaxGeneration><Infinite>True</Infinite></MaxGeneration>
      <Life>16</Life><LocationEffectType>1</LocationEffectType>
    </CommonValues>
    <ScalingValues><Fixed><Scale><X>0.05</X></Scale></Fixed></ScalingValues>
    <RendererCommonValues>
      <AlphaBlend>2</AlphaBlend><FadeOutType>1</FadeOutType><FadeOut><Frame>16</Frame></FadeOut>
    </RendererCommonValues>
    <DrawingValues><Type>6</Type><Track>
      <ColorLeft_Fixed><A>0</A></ColorLeft_Fixed><ColorLeftMiddle_Fixed><A>0</A></ColorLeftMiddle_Fixed>
      <ColorRight_Fixed><A>0</A></ColorRight_Fixed><ColorRightMiddle_Fixed><A>0</A></ColorRightMiddle_Fixed>
      <ColorCenter_Fixed><G>220</G><B>120</B></ColorCenter_Fixed>
      <ColorCenterMiddle_Fixed><G>110</G><B>20</B></ColorCenterMiddle_Fixed>
    </Track></DrawingValues>
  </Node></Children>
</Node></Children></Root></EffekseerProject>)";

int main() {
  Assets assets;
  Scene scene;
  const Entity pot = create_mesh(scene, assets.geometries.add(make_sphere(0.25_m)),
                                 assets.materials.add({.base_color = srgb(70, 80, 100)}));
  const EffectModel model = load_effect(ModelBytes{std::as_bytes(std::span(fountain))});
  Effect& effect = scene.set_effect(pot, Effect(model, /*seed=*/3));

  // A game calls `process` for each frame. For one picture, `effect.set_time(1.5_s)` does the same.
  Engine engine;
  for (int frame = 0; frame < 45; ++frame) engine.process(scene, assets, {.elapsed = 1_s / 30});
  effect.pause();

  const Viewpoint camera = {look_at({0, 1.5, 12}, {0, 0.8, 0}), {Perspective{15_deg}}};
  save_image("effects.webp",
             engine.render(scene, assets,
                           {.size = {900, 280}, .camera = camera, .background = srgb(14, 16, 26)}));
}
