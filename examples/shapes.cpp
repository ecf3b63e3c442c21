// The built-in shapes in a row, each under one parent and wearing a checkerboard.

#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  const TextureId checks = assets.textures.add(
      make_checkerboard({.first = srgb(250, 246, 236), .second = srgb(32, 120, 150)}));
  const MaterialId checked = assets.materials.add({.roughness = 0.35f, .base_color_map = {checks}});

  const Entity row = scene.create("row");
  double x = 0;
  for (const Geometry& shape :
       {make_box(1.4_m), make_plane({.width = 1.7_m, .height = 1.7_m}), make_sphere(0.9_m),
        make_cylinder({.radius_top = 0.7_m, .radius_bottom = 0.7_m, .height = 1.6_m}),
        make_cone({.radius = 0.85_m, .height = 1.8_m}),
        make_torus({.radius = 0.65_m, .tube = 0.3_m}),
        make_capsule({.radius = 0.5_m, .cap_segments = 8, .radial_segments = 32})}) {
    const Entity node =
        scene.create({}, {{x += 2.2, 0, 0}, rotation_about({0, 1, 0}, -25_deg)}, row);
    scene.add_mesh({assets.geometries.add(shape), checked, node});
  }
  save_image("shapes.webp",
             render(scene, assets, {.size = {1200, 200}, .camera = Orbit{0_deg, 20_deg, 4_deg}}));
}
