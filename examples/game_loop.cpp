// A character walks through a wood and into a stack of crates. It takes a model with a clip called
// "Walk", such as robot.json. A game would give each picture to a `Presenter`.

#include <cstdio>
#include <spinney/physics/physics.hpp>
#include <spinney/spinney.hpp>

using namespace spinney;

namespace {

constexpr MeshRenderer with_shadows = {.cast_shadow = true, .receive_shadow = true};

Field grow_wood() {
  Field field;
  field.set_heights({-100, -100}, make_hills({.height = 12_m, .feature_size = 120_m}, {-100, -100},
                                             {201, 201}, 1_m));
  field.set_layers({{.color = srgb(105, 125, 65)}});
  field.paint(field.add_type(make_plant_type({Species::conifer})), Disc{{0, 0}, 100_m},
              {.density = 0.015, .scale = {0.4, 0.9}});
  field.erase(Disc{{0, -2}, 16_m});
  field.add_meadow(field.add_type(make_plant_type({Species::grass})), {.density = 2});
  return field;
}

void stack_crates(Scene& scene, Assets& assets, const DVec3& foot) {
  const GeometryId box = assets.geometries.add(make_box(50_cm));
  const MaterialId wood = assets.materials.add({.base_color = srgb(190, 150, 95)});
  for (int level = 0; level < 4; ++level) {
    const Transform place = {foot + DVec3(0, 0.3 + 0.5 * level, 0)};
    const Entity crate = create_mesh(scene, box, wood, {"crate", place}, with_shadows);
    add_component(scene, crate, RigidBody{.size = Vec3(0.5f), .shape = BodyShape::box, .mass = 4});
  }
}

}  // namespace

int main(int count, char** arguments) {
  if (count != 2) return 2;
  Assets assets;
  Scene scene;
  const Physics physics(scene);
  const Setting setting = {.sun = Sunlight{.azimuth = 40_deg}, .sky = Sky{.clouds = 0}};
  const Field& field = *scene.field(instantiate(scene, grow_wood(), setting).root);
  const auto on_ground = [&](double x, double z) {
    return DVec3(x, field.height_at({x, z}).value_or(0), z);
  };
  stack_crates(scene, assets, on_ground(0.3, 3));

  // The body is a capsule round its node, so the model hangs under that by half its height.
  const Entity player = scene.create("player", {on_ground(0, 0) + DVec3(0, 0.9, 0)});
  add_component(
      scene, player,
      RigidBody{
          .size = {0.6f, 1.6f, 0.6f}, .shape = BodyShape::capsule, .mass = 70, .upright = true});
  const Entity figure =
      load_animated(scene, assets, arguments[1], {}, {.parent = player, .shadows = true});
  scene.set_translation(figure, {0, -0.8, 0});
  animate(scene, figure, "Walk");

  const Entity camera = create_camera(scene, {Perspective{45_deg}});
  const RenderTarget screen({640, 320}, 4);
  const RenderPass view = {.target = screen,
                           .camera = camera,
                           .environment = make_environment(setting),
                           .background = EnvironmentBackground()};
  Engine engine;
  int bumps = 0;
  for (int step = 1; step <= 150; ++step) {
    DVec3& velocity = find_component<RigidBody>(scene, player)->velocity;
    velocity = {0, velocity.y, 1.5};
    const DVec3 place = scene.transform(player).translation;
    scene.set_transform(camera, look_at(place + DVec3(-4, 1, 3), place + DVec3(0, 0.2, 0.5)));

    // A frame without passes only steps the scene.
    Frame frame = {.elapsed = frames(1)};
    if (step % 75 == 0) frame.expressions = {{.passes = {view}}};
    engine.process(scene, assets, frame);

    for (const Contact& contact : physics.contacts()) {
      const Entity met = contact.body == player ? contact.other : contact.body;
      const bool is_players = contact.body == player || contact.other == player;
      if (contact.begins && is_players && scene.name(met) == "crate") ++bumps;
    }
  }
  save_image("game_loop.webp", screen.picture());
  std::printf("The player bumped into a crate %d times.\n", bumps);
  return bumps > 0 ? 0 : 1;
}
