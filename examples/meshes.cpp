// A box with a material for each side, a wireframe, a line and points.

#include <cmath>
#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  const auto add = [&](const Geometry& geometry, const Material& material, double x) {
    const Entity node = scene.create({}, {{x, 0, 0}, rotation_about({0, 1, 0}, -30_deg)});
    return scene.add_mesh({assets.geometries.add(geometry), assets.materials.add(material), node});
  };

  std::vector<MaterialId> sides;
  for (const Color& color : {srgb(230, 90, 50), srgb(250, 190, 60), srgb(32, 120, 150)}) {
    sides.insert(sides.end(), 2, assets.materials.add({.base_color = color}));
  }
  scene.set_materials(add(make_box(1.3_m), {}, 0), sides);

  add(make_sphere({.width_segments = 14, .height_segments = 8}),
      {.base_color = srgb(32, 120, 150), .wireframe = true}, 2.5);

  GeometryData spiral{.topology = Topology::points};
  for (int i = 0; i <= 200; ++i) {
    const double height = i / 100.0 - 1;
    spiral.positions.emplace_back(direction_at(12_deg * i, radians(std::asin(height))));
  }
  add(Geometry(spiral), {.base_color = srgb(230, 90, 50), .point_size = 4}, 7.5);
  spiral.topology = Topology::lines;
  for (std::uint32_t i = 0; i < 200; ++i) spiral.indices.insert(spiral.indices.end(), {i, i + 1});
  add(Geometry(spiral), {.base_color = srgb(70, 150, 70), .line_width = 2}, 5);

  save_image("meshes.webp",
             render(scene, assets, {.size = {900, 220}, .camera = Orbit{0_deg, 20_deg, 4_deg}}));
}
