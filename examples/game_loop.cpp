// A character walks through a wood, breaks into a run and meets a stack of crates. It takes a model
// with clips called "Walk" and "Run", such as robot.json. A game would give each picture to a
// `Presenter`.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <spinney/physics/physics.hpp>
#include <spinney/spinney.hpp>

using namespace spinney;

namespace {

constexpr MeshRenderer with_shadows = {.cast_shadow = true, .receive_shadow = true};

// In metres a second: the speeds at which the clips' feet do not slip.
constexpr double walking_speed = 1.75;
constexpr double running_speed = 4.3;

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

/// The clips follow the speed that the character really has, so it stops running against a trunk.
void match_gait(Scene& scene, Entity figure, const DVec3& velocity) {
  const double speed = std::hypot(velocity.x, velocity.z);
  const double running =
      std::clamp((speed - walking_speed) / (running_speed - walking_speed), 0.0, 1.0);
  set_track_weight(scene, figure, "Walk", 1 - running, 0.1_s);
  set_track_weight(scene, figure, "Run", running, 0.1_s);
  set_track_speed(scene, figure, "Walk", std::min(speed / walking_speed, 1.0));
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
  stack_crates(scene, assets, on_ground(0.3, 8));

  const Entity player = scene.create("player", {on_ground(0, 0)});
  add_component(scene, player, CharacterController{.height = 160_cm});
  const Entity figure =
      load_animated(scene, assets, arguments[1], {}, {.parent = player, .shadows = true});
  animate(scene, figure, "Walk", {.synchronized = true});
  add_track(scene, figure, "Run", {.weight = 0, .synchronized = true});

  const Entity camera = create_camera(scene, {Perspective{45_deg}});
  const RenderTarget screen({640, 320}, 4);
  const RenderPass view = {.target = screen,
                           .camera = camera,
                           .environment = make_environment(setting),
                           .background = EnvironmentBackground()};
  Engine engine;
  int bumps = 0;
  for (int step = 1; step <= 180; ++step) {
    // It walks for a second, and takes another to reach a run.
    CharacterController& controller = *find_component<CharacterController>(scene, player);
    const double haste = std::clamp(frames(step).in_seconds() - 1, 0.0, 1.0);
    controller.walk = {0, 0, std::lerp(walking_speed, running_speed, haste)};
    match_gait(scene, figure, controller.velocity);
    const DVec3 place = scene.transform(player).translation + DVec3(0, 0.8, 0);
    scene.set_transform(camera, look_at(place + DVec3(-4, 1, 3), place + DVec3(0, 0.2, 0.5)));

    // A frame without passes only steps the scene.
    Frame frame = {.elapsed = frames(1)};
    if (step % 90 == 0) frame.expressions = {{.passes = {view}}};
    engine.process(scene, assets, frame);

    for (const Contact& contact : physics.contacts()) {
      if (contact.begins && contact.body == player && scene.name(contact.other) == "crate") ++bumps;
    }
  }
  save_image("game_loop.webp", screen.picture());
  std::printf("The player bumped into a crate %d times.\n", bumps);
  return bumps > 0 ? 0 : 1;
}
