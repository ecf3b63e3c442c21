// Grows a wood in code, and cuts a glade in it.

#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Field field;
  field.set_heights({-200, -200}, make_hills({.height = 40_m, .feature_size = 200_m}, {-200, -200},
                                             {401, 401}, 1_m));
  field.set_layers({{.color = srgb(105, 125, 65)}});
  const std::size_t spruce = field.add_type(make_plant_type({Species::conifer}));
  const std::size_t beech = field.add_type(make_plant_type({Species::broadleaf}));
  const Disc land = {{0, 0}, 200_m};
  field.paint(spruce, land, {.density = 0.012, .scale = {0.5, 1.1}, .color_variation = 0.3});
  field.paint(beech, land, {.density = 0.004, .scale = {0.6, 1.2}, .color_variation = 0.4});
  field.erase(Disc{{0, 45}, 50_m});
  field.add_meadow(field.add_type(make_plant_type({Species::grass})), {.density = 4});

  const DVec3 eye(0, field.height_at({0, 60}).value_or(0) + 2, 60);
  const Setting setting = {.sun = Sunlight{.azimuth = 70_deg},
                           .sky = Sky{.clouds = 0},
                           .cameras = {{"glade", eye, eye + DVec3(0, 1, -10)}}};
  Scene scene;
  instantiate(scene, std::move(field), setting);
  save_image("forest.webp", render(scene, {},
                                   {.size = {640, 320},
                                    .environment = make_environment(setting),
                                    .background = EnvironmentBackground()}));
}
