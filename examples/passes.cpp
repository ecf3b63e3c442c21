// One frame of four passes: a camera's picture on a screen, the main view, a wireframe over one
// object, and a map in a corner.

#include <spinney/spinney.hpp>

using namespace spinney;

int main() {
  Assets assets;
  Scene scene;
  const auto add = [&](const Geometry& geometry, const Material& material, const Transform& place) {
    return create_mesh(scene, assets.geometries.add(geometry), assets.materials.add(material),
                       {.transform = place});
  };
  const Entity ring = add(make_torus({.radius = 0.7_m, .tube = 0.3_m}),
                          {.base_color = srgb(230, 90, 50)}, {{-3.4, 1, 0}});
  const Entity ball = add(make_sphere({.width_segments = 16, .height_segments = 10}),
                          {.base_color = srgb(32, 120, 150)}, {{-1, 1, 0}});

  const RenderTarget feed({400, 250}, 4);
  add(make_plane({.width = 3.2_m, .height = 2_m}),
      {.shading = Shading::unlit, .base_color_map = {assets.textures.add(feed.texture())}},
      {{2.2, 1.1, 0}, rotation_about({0, 1, 0}, -25_deg)});

  const RenderTarget screen({900, 280}, 4);
  const Viewpoint camera = {look_at({1, 2.5, 14}, {0.6, 1, 0}), {Perspective{13.5_deg}}};
  const MaterialId wires =
      assets.materials.add({.shading = Shading::unlit, .wireframe = true, .line_width = 2});
  const Expression monitor = {"monitor",
                              {{.target = feed,
                                .camera = Orbit{-60_deg, 25_deg},
                                .entities = {{ring, ball}},
                                .background = srgb(250, 215, 130),
                                .tone_map = ToneMap::none}}};
  const Expression view = {"view",
                           {{.target = screen, .camera = camera, .background = srgb(236, 240, 244)},
                            {.target = screen,
                             .clear = {.color = false, .depth = false},
                             .camera = camera,
                             .entities = {{ball}},
                             .material_override = wires},
                            {.target = screen,
                             .viewport = Viewport{725, 15, {160, 90}},
                             .camera = Orbit{0_deg, 70_deg},
                             .background = srgb(60, 66, 78)}}};

  Engine().process(scene, assets, {.expressions = {monitor, view}});
  save_image("passes.webp", screen.picture());
}
