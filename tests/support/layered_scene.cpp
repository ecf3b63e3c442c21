#include "support/layered_scene.hpp"

#include "geometry/tangents.hpp"

namespace spinney::test {
namespace {

std::vector<Material> layered_materials(Shot& shot) {
  Random random(3);
  const TextureMap values = shot.add_map(random.image({3, 3}), ColorSpace::linear);
  const TextureMap colors = shot.add_map(random.image({3, 3}));
  const TextureMap ways =
      shot.add_map({{2, 1}, {{255, 160, 255, 255}, {170, 250, 140, 255}}}, ColorSpace::linear);
  const TextureMap bumps =
      shot.add_map({{2, 1}, {{100, 128, 250, 255}, {150, 150, 250, 255}}}, ColorSpace::linear);
  return {
      {.base_color = {1, 0, 0}, .roughness = 0.2f},
      {.base_color = {0, 0, 0}, .roughness = 0.3f, .iridescence = 1, .iridescence_ior = 2},
      {.base_color = {0.3f, 0.3f, 0.3f},
       .metallic = 1,
       .roughness = 0.3f,
       .iridescence = 1,
       .iridescence_ior = 1.6f,
       .iridescence_thickness_min = 200,
       .iridescence_thickness_max = 600,
       .iridescence_map = values,
       .iridescence_thickness_map = values},
      {.metallic = 1, .roughness = 0.25f, .anisotropy = 0.7f},
      {.metallic = 1,
       .roughness = 0.3f,
       .normal_map = bumps,
       .anisotropy = 0.9f,
       .anisotropy_rotation = radians(0.5),
       .anisotropy_map = ways},
      {.base_color = {0, 0, 1}, .clearcoat = 1, .sheen_color = {1, 1, 0}, .sheen_roughness = 0.5f},
      {.shading = Shading::blinn_phong, .base_color = {0, 1, 0}},
      {.side = Side::both,
       .diffuse_transmission = 0.9f,
       .diffuse_transmission_color = {1, 1, 0},
       .diffuse_transmission_map = values,
       .diffuse_transmission_color_map = colors}};
}

}  // namespace

Shot make_layered_scene(bool has_tangents) {
  Shot shot;
  const Geometry ball = make_sphere({0.45_m, 48, 24});
  GeometryData brushed = ball.to_data();
  if (has_tangents) make_tangents(brushed, {});
  int count = 0;
  for (const Material& material : layered_materials(shot)) {
    const int row = count / 4;
    shot.add(material.anisotropy > 0 ? Geometry(brushed) : ball, material,
             {{count % 4 - 1.5, 0.5 - row, 0}});
    ++count;
  }
  shot.add(
      make_plane({6_m, 4_m}),
      {.side = Side::both, .diffuse_transmission = 0.5f, .diffuse_transmission_color = {1, 0, 0}},
      {{0, 0, -0.8}});
  shot.add(make_box({0.3_m, 0.3_m, 0.1_m}), {}, {{0, 1, -1.3}});
  for (const MeshId mesh : shot.scene.meshes()) {
    shot.scene.set_mesh_renderer(mesh, {.cast_shadow = true, .receive_shadow = true});
  }
  shot.add_light({.type = LightType::rectangle,
                  .intensity = 3,
                  .cast_shadow = true,
                  .width = 2_m,
                  .height = 0.75_m},
                 look_at({-2, 1.5, 2}, DVec3(0)));
  shot.add_light({.type = LightType::rectangle, .intensity = 3, .width = 0.5_m, .height = 2_m},
                 look_at({2.5, -1, -1}, {0, -1, -1}));
  shot.add_light({.type = LightType::point, .intensity = 3, .cast_shadow = true, .radius = 0.125_m},
                 {{0, 1, -2.2}});
  shot.add_light({.intensity = 0.6f, .angular_diameter = radians(0.25)},
                 look_at({1, 0, 2}, DVec3(0)));
  shot.add_light({.type = LightType::hemisphere, .intensity = 0.2f, .ground_color = {0, 0, 1}},
                 {.rotation = rotation_about({1, 0, 0}, 40_deg)});
  shot.options.environment = Environment::studio().with_intensity(0.3f);
  shot.options.size = {240, 160};
  shot.look({0, 0.5, 4}, DVec3(0));
  return shot;
}

}  // namespace spinney::test
