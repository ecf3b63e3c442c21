// Every output of one picture, side by side: three shapes on a floor, of which one is moving.

#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  const auto add = [&](const Geometry& shape, Color color, const Transform& place, unsigned label) {
    const Entity node =
        create_mesh(scene, assets.geometries.add(shape),
                    assets.materials.add({.base_color = color, .roughness = 0.4f}),
                    {.transform = place}, {.cast_shadow = true, .receive_shadow = true});
    scene.set_label(node, label);
    return node;
  };
  add(make_cylinder({1.7_m, 1.7_m, 10_cm, 24}), srgb(190, 185, 175), {{0, -0.05, 0}}, 1);
  add(make_box(90_cm), srgb(230, 130, 40), {{-0.6, 0.45, -0.2}}, 2);
  add(make_box(50_cm), srgb(70, 160, 90), {{0.5, 0.25, -0.6}}, 2);
  const Entity ring =
      add(make_torus({45_cm, 17_cm, 8, 20}), srgb(50, 110, 220), {{0.4, 0.62, 0.6}}, 3);
  scene.set_light(scene.create("sun", look_at({2, 4, 1}, DVec3(0))),
                  {.intensity = 2, .cast_shadow = true});

  Engine engine;
  RenderOptions options = {.size = {300, 225},
                           .camera = Viewpoint{look_at({2.2, 2.3, 3.8}, {0, 0.2, 0})},
                           .background = srgb(30, 30, 30)};
  options.flow_to = engine.snapshot(scene, assets, options);
  scene.set_transform(ring, {{0.25, 0.62, 0.6}, rotation_about({0, 0, 1}, 25_deg)});

  const std::vector<Output> all(all_outputs.begin(), all_outputs.end());
  const Rendering rendering = engine.render_outputs(scene, assets, options, all);
  save_image("labels.webp", preview_of(rendering, all));
}
