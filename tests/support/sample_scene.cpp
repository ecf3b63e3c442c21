#include "support/sample_scene.hpp"

#include <fmt/core.h>

#include "support/animated_gltf.hpp"

namespace spinney::test {
namespace {

/// The scene is a grid of four by four, which faces the camera.
Transform cell(int number) {
  const int row = number / 4;
  return {{number % 4 - 1.5, row - 1.5, 0}, rotation_about({1, 2, 0}, 25_deg), Vec3(0.5f)};
}

Geometry make_morphed_square() {
  GeometryData data = make_plane().to_data();
  data.morph_targets = {{"wide", {{-0.3f, 0, 0}, {0.3f, 0, 0}, Vec3(0), Vec3(0)}}};
  data.colors = {{1, 0, 0, 1}, {0, 1, 0, 1}, {0, 0, 1, 1}, Vec4(1)};
  return Geometry(data);
}

void add_materials(Shot& shot) {
  Random random(3);
  TextureMap colors =
      shot.add_map(random.image({3, 2}), ColorSpace::srgb, {Wrap::mirror, Wrap::clamp});
  const TextureMap data = shot.add_map(random.image({2, 2}), ColorSpace::linear);
  colors.rotation = 20_deg;
  colors.offset = {0.2f, 0.1f};
  colors.scale = {1.5f, -0.7f};
  const Geometry square = make_plane();
  shot.add(square,
           {.name = "layers",
            .metallic = 0.5f,
            .emissive = {2, 0, 1},
            .emissive_strength = 0.1f,
            .base_color_map = colors,
            .metallic_roughness_map = data,
            .normal_map = data,
            .normal_scale = 0.3f,
            .ior = 1.7f,
            .clearcoat = 0.5f,
            .sheen_color = {0.2f, 0, 0}},
           cell(0));
  shot.add(square,
           {.name = "phong",
            .shading = Shading::blinn_phong,
            .base_color = {0.1f, 0.4f, 0.2f},
            .shininess = 8,
            .ambient_color = {1, 0, 0},
            .specular_color = {0.9f, 0.5f, 0}},
           cell(1));
  shot.add(square,
           {.shading = Shading::specular_glossiness,
            .alpha_mode = AlphaMode::mask,
            .alpha_cutoff = 0.3f,
            .base_color_map = data,
            .specular_color = {0.5f, 0.1f, 0}},
           cell(2));
  shot.add(make_box(),
           {.base_color = {0, 0, 1.5f},
            .opacity = 0.7f,
            .alpha_mode = AlphaMode::blend,
            .side = Side::back},
           cell(3));
  shot.add(square, {.shading = Shading::unlit, .wireframe = true, .line_width = 2, .fog = false},
           cell(4));
  const std::vector<Vec3> corners = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {-1, 0, 0}};
  shot.add(Geometry({.positions = corners, .topology = Topology::lines}), unlit({1, 1, 0}),
           cell(5));
  shot.add(Geometry({.positions = corners, .topology = Topology::points}),
           {.shading = Shading::unlit, .point_size = 3}, cell(5));

  GeometryData cut = make_box().to_data();
  cut.draw_range = {6, 21};
  const Entity listed = shot.add(Geometry(cut), {}, cell(6));
  const MaterialId red =
      shot.assets.materials.add({.name = "red", .base_color = {1, 0, 0}, .side = Side::both});
  const MaterialId green =
      shot.assets.materials.add({.name = "green", .base_color = {0, 1, 0}, .side = Side::both});
  shot.scene.set_name(listed, "listed");
  shot.scene.set_materials(shot.scene.meshes(listed)[0], {red, green, red, green, red});
}

void add_copies(Shot& shot) {
  Scene& scene = shot.scene;
  const MaterialId plain = shot.assets.materials.add({});
  const GeometryId morphed = shot.assets.geometries.add(make_morphed_square());
  Instances instances(2);
  instances.set_matrix(
      1, Transform{{0.5, 0.5, 0.5}, rotation_about({0, 0, 1}, 30_deg), {-0.5f, 0.5f, 1}});
  instances.set_color(1, {1, 0.5f, 0});
  scene.add_mesh({morphed, plain, scene.create("tinted", cell(7))}, instances);
  instances.set_matrix(0, Affine({1, 0, 0}, {0.5f, 1, 0}, {0, 0, 1}, {0, 0, 0}));
  instances.set_morph_weights(1, std::array{1.0f});
  scene.add_mesh({morphed, plain, scene.create("sheared", cell(8))}, instances);

  const GeometryId square = shot.assets.geometries.add(make_plane());
  const GeometryId disc = shot.assets.geometries.add(make_cone({0.5_m, 1_m, 3}));
  BatchedMesh batch({.instances = 5, .vertices = 40, .indices = 60});
  batch.add_geometry(shot.assets, square, {6, 9});
  batch.add_geometry(shot.assets, disc);
  for (std::size_t i = 0; i < 4; ++i) {
    batch.set_matrix(batch.add_instance(i % 2 == 0 ? square : disc), cell(9 + static_cast<int>(i)));
  }
  batch.delete_instance(1);
  batch.set_visible(2, false);
  batch.set_color(3, {0, 1, 1});
  scene.add_batch(plain, scene.create("batch"), std::move(batch));

  Lod lod;
  lod.add_level({create_mesh(scene, square, plain)});
  lod.add_level({create_mesh(scene, disc, plain), 20_m, 0.1});
  scene.set_lod(scene.create("levels", cell(13)), lod);
  scene.set_visible(create_mesh(scene, square, plain, {"hidden", cell(10)}), false);
  scene.set_layers(create_mesh(scene, square, plain, {"overlay", cell(11)}), 2);
}

void add_lights(Shot& shot) {
  const Entity sun = shot.add_light(
      {.intensity = 1.5f, .cast_shadow = true, .shadow = {.size = 256}}, {{1, 2, 3}});
  shot.scene.set_light_target(sun, shot.scene.create("aim", {{0.5, 0, 0}}));
  shot.add_light({LightType::spot, {2, 1, 0}, 3, 9_m, 10_deg, 30_deg}, {{-1, -1, 3}});
  shot.add_light({LightType::point, {0, 0, 1}, 2}, {{1, 1, 1}});
  shot.add_light({LightType::ambient, {1, 1, 1}, 0.4f});
  shot.add_light({.type = LightType::hemisphere, .ground_color = {0, 1, 0}}, cell(1));
}

}  // namespace

Shot make_sample_scene() {
  Shot shot;
  add_materials(shot);
  add_copies(shot);
  add_lights(shot);
  const Entity puppet =
      instantiate(shot.scene, shot.assets, load_text(make_puppet().text()), {.lights = false}).root;
  shot.scene.set_transform(puppet, cell(14));
  for (const MeshId mesh : shot.scene.meshes()) {
    shot.scene.set_mesh_renderer(mesh, {true, mesh.index() % 2 == 0, true});
  }
  shot.scene.set_fog(Fog{{1, 0, 1}, LinearFog{2_m, 30_m}});
  shot.options.size = {96, 96};
  shot.look({0, 0, 8}, {0, 0, 0});
  return shot;
}

std::string scene_of_shapes() {
  std::string geometries;
  std::string children;
  for (const char* kind :
       {"Box", "Capsule", "Circle", "Cone", "Cylinder", "Dodecahedron", "Icosahedron", "Lathe",
        "Octahedron", "Plane", "Ring", "Sphere", "Tetrahedron", "Torus", "TorusKnot"}) {
    const char* comma = children.empty() ? "" : ",";
    geometries += fmt::format(
        R"({0}{{"uuid": "{1}", "type": "{1}Geometry", "detail": 0, "points": [{{"x": 0, "y": -1}}, {{"x": 1, "y": 0}}, {{"x": 0, "y": 1}}]}})",
        comma, kind);
    children += fmt::format(
        R"({0}{{"uuid": "{1} mesh", "type": "Mesh", "name": "{1}", "geometry": "{1}", "material": "paint"}})",
        comma, kind);
  }
  return fmt::format(
      R"({{"metadata": {{"version": 4.7}}, "geometries": [{}], "materials": [{{"uuid": "paint", "type": "MeshLambertMaterial"}}],
      "object": {{"uuid": "all", "type": "Group", "rotation": [0, 0, 0, "ZYX"], "children": [{}]}}}})",
      geometries, children);
}

Shot load_like(const Shot& like, const std::filesystem::path& path) {
  Shot shot;
  shot.options = like.options;
  instantiate(shot.scene, shot.assets, load_model(path));
  return shot;
}

}  // namespace spinney::test
