// A character walks through a windy wood from afternoon to dusk, breaks into a run and meets a
// stack of crates.
//
//   game_loop robot.json [tree.glb [film.mp4]]
//
// The first model has clips called "Walk" and "Run". A game would give each picture to a
// `Presenter`.

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <spinney/physics/physics.hpp>
#include <spinney/spinney.hpp>

using namespace spinney;

namespace {

constexpr MeshRenderer with_shadows = {.cast_shadow = true, .receive_shadow = true};

// In metres a second: the speeds at which the clips' feet do not slip.
constexpr double walking_speed = 1.75;
constexpr double running_speed = 4.3;

constexpr int step_count = 600;

/// A path runs through it along +z.
Field grow_wood(const Model& model) {
  Field field;
  field.set_heights({-100, -100}, make_hills({.height = 8_m, .feature_size = 120_m}, {-100, -100},
                                             {201, 201}, 1_m));
  field.set_layers(
      {{.color = srgb(92, 115, 55)}, {.color = srgb(150, 125, 90), .is_automatic = false}});
  field.paint_ground(1, {.points = {{0, -100}, {0, 100}}, .radius = 1.8_m});

  PlantType tree = make_plant_type(model);
  tree.collider = {.radius = 25_cm, .height = 3_m};
  field.paint(field.add_type(tree), Disc{{0, 0}, 100_m},
              {.density = 0.02, .scale = {0.8, 1.3}, .color_variation = 0.2, .min_distance = 4_m});
  field.erase(Rectangle{{-2, -100}, {5, 100}});  // Room for the camera too.
  field.add_meadow(field.add_type(make_plant_type({Species::grass})),
                   {.density = 3, .avoided_layers = {1}});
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
  if (count < 2) return 2;
  const std::filesystem::path character = arguments[1];
  const Model tree = load_model(count > 2 ? arguments[2] : character.parent_path() / "tree.glb");
  Assets assets;
  Scene scene;
  const Physics physics(scene);
  const Setting setting = {.sun = Sunlight(),
                           .sky = Sky(),
                           .fog = Fog{haze_color(Sky()), ExponentialFog{0.003}},
                           .wind = Wind{.strength = 7},
                           .day = Day{.hour = 15.5, .until = 19.1, .duration = frames(step_count)}};
  const WorldInstance world = instantiate(scene, grow_wood(tree), setting);
  const Field& field = *scene.field(world.root);
  const auto on_ground = [&](double x, double z) {
    return DVec3(x, field.height_at({x, z}).value_or(0), z);
  };
  stack_crates(scene, assets, on_ground(0.3, 16));

  const Entity player = scene.create("player", {on_ground(0, 0)});
  add_component(scene, player, CharacterController{.height = 160_cm});
  const Entity figure =
      load_animated(scene, assets, character, {}, {.parent = player, .shadows = true});
  animate(scene, figure, "Walk", {.synchronized = true});
  add_track(scene, figure, "Run", {.weight = 0, .synchronized = true});

  const Entity camera = create_camera(scene, {Perspective{45_deg}});
  const RenderTarget screen({640, 320}, 4);
  RenderPass view = {.target = screen, .camera = camera, .background = EnvironmentBackground()};
  std::optional<VideoEncoder> film;
  if (count > 3) film.emplace(screen.size(), 30);
  Engine engine;
  int bumps = 0;
  for (int step = 1; step <= step_count; ++step) {
    // It walks for three seconds, and takes two more to reach a run.
    CharacterController& controller = *find_component<CharacterController>(scene, player);
    const double haste = std::clamp((frames(step).in_seconds() - 3) / 2, 0.0, 1.0);
    controller.walk = {0, 0, std::lerp(walking_speed, running_speed, haste)};
    match_gait(scene, figure, controller.velocity);
    const DVec3 place = scene.transform(player).translation + DVec3(0, 0.8, 0);
    scene.set_transform(camera, look_at(place + DVec3(4, 0.6, 3), place + DVec3(0, 0.7, 0.5)));

    // A frame without passes only steps the scene.
    Frame frame = {.elapsed = frames(1)};
    const bool is_filmed = film && step % 2 == 0;
    const bool is_photographed = step == 375;
    if (is_filmed || is_photographed) {
      view.environment = set_world_time(scene, world, setting, field.time());
      frame.expressions = {{.passes = {view}}};
    }
    engine.process(scene, assets, frame);
    if (is_filmed) film->add(screen.picture());
    if (is_photographed) save_image("game_loop.webp", screen.picture());

    for (const Contact& contact : physics.contacts()) {
      if (contact.begins && contact.body == player && scene.name(contact.other) == "crate") ++bumps;
    }
  }
  if (film) {
    const std::vector<std::byte> bytes = film->finish();
    std::ofstream(arguments[3], std::ios::binary)
        .write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
  }
  std::printf("The player bumped into a crate %d times.\n", bumps);
  return bumps > 0 ? 0 : 1;
}
