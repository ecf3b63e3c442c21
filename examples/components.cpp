// A component of our own: balls that are thrown, bounce, and cost nothing once they lie still.

#include <cstdio>
#include <spinney/spinney.hpp>

using namespace spinney;

namespace {

struct Ball {
  DVec3 velocity{0};
  Color color{};
};

constexpr double radius = 0.16;

Stage give_a_mesh(const StageContext& context, Entity entity, Ball& ball) {
  context.scene.add_mesh({context.assets.geometries.add(make_sphere(meters(radius))),
                          context.assets.materials.add({.base_color = ball.color}), entity});
  return Stage::logic;
}

Stage fly(const StageContext& context, Entity entity, Ball& ball) {
  ball.velocity.y -= 9.81 * context.elapsed.in_seconds();
  DVec3 place =
      context.scene.transform(entity).translation + ball.velocity * context.elapsed.in_seconds();
  const bool has_landed = place.y < radius;
  if (has_landed) {
    place.y = radius;
    ball.velocity *= DVec3(0.8, -0.7, 0.8);
  }
  context.scene.set_transform(entity, {place});
  return has_landed && ball.velocity.y < 0.5 ? Stage::settled : Stage::logic;
}

}  // namespace

int main() {
  Assets assets;
  Scene scene;
  register_component<Ball>(scene, {.load = {.each = give_a_mesh}, .logic = {.each = fly}});

  Engine engine;
  for (int step = 0; step < 300; ++step) {
    if (step % 6 == 0) {
      const auto share = static_cast<float>(step) / 300;
      add_component(scene, scene.create("ball", {.translation = {0, radius, 0}}),
                    Ball{{3.6, 6, 0}, {0.8f * share, 0.2f, 0.5f * (1 - share)}});
    }
    engine.process(scene, assets, {.elapsed = 0.01_s});
  }
  std::printf("%zu balls\n", components<Ball>(scene).size());

  add_ground(engine, scene, assets);
  save_image(
      "components.webp",
      engine.render(scene, assets, {.size = {900, 260}, .camera = Orbit{0_deg, 12_deg, 8_deg}}));
}
