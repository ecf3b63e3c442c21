#include "support/shot.hpp"

#include "engine/engine_state.hpp"
#include "render/build/list_builder.hpp"
#include "render/cpu/cpu_renderer.hpp"
#include "render/cpu/kernels.hpp"

namespace spinney::test {
namespace {

std::vector<Affine> scattered(Random& random, int count, float reach, float size) {
  std::vector<Affine> matrices;
  for (int i = 0; i < count; ++i) {
    const Vec3 place = random.in_cube(reach);
    Affine matrix(to_matrix({{place.x, random.between(0, 1.5f), place.z},
                             random.rotation(),
                             Vec3(size) + random.in_cube(size / 2)}));
    if (i % 3 == 0) matrix[0] = -matrix[0];
    if (i % 5 == 0) matrix[1] += 0.5f * matrix[2];
    matrices.push_back(matrix);
  }
  return matrices;
}

void add_morphs_and_a_batch(Shot& shot, Random& random) {
  GeometryData data{.morph_targets = {{}}};
  for (int i = 0; i < 12; ++i) {
    data.positions.push_back(random.in_cube(1));
    data.morph_targets[0].positions.push_back(random.in_cube(3));
  }
  const Entity node =
      shot.add(Geometry(data), {.side = Side::both}, scattered(random, 40, 12, 0.4f));
  const MeshId morphed = shot.scene.meshes(node).at(0);
  const std::array geometries = {shot.scene.mesh(morphed).geometry,
                                 shot.assets.geometries.add(make_cone())};
  BatchedMesh batch;
  for (std::size_t i = 0; const Affine& matrix : scattered(random, 40, 12, 0.3f)) {
    shot.scene.instances(morphed)->set_morph_weights(i, std::array{random.between(-2, 2)});
    batch.set_matrix(batch.add_instance(geometries[i % 2]), matrix);
    batch.set_color(i++, random.color());
  }
  shot.scene.add_batch(shot.scene.mesh(morphed).material, node, std::move(batch));
}

void add_strokes(Shot& shot, Random& random) {
  const Material wire = {.base_color = random.color(), .wireframe = true, .line_width = 3};
  shot.add(make_box(), wire, scattered(random, 100, 40, 1));
  GeometryData strokes;
  for (int i = 0; i < 400; ++i) {
    strokes.positions.push_back(random.in_cube(i < 20 ? 30 : 3) + Vec3(0, 2, -6));
  }
  for (const Topology topology : {Topology::points, Topology::lines}) {
    strokes.topology = topology;
    shot.add(Geometry(strokes),
             {.base_color = random.color(),
              .opacity = 0.5f,
              .alpha_mode = topology == Topology::lines ? AlphaMode::blend : AlphaMode::opaque,
              .point_size = 5});
  }
}

void add_lights(Shot& shot, Random& random) {
  shot.add_light({.intensity = 1.5f, .cast_shadow = true, .shadow = {.size = 96}},
                 look_at({1, 2, 1}, {0, 0, 0}));
  shot.add_light({.type = LightType::hemisphere, .intensity = 0.3f, .ground_color = {1, 0, 0}});
  for (int i = 0; i < 6; ++i) {
    const DVec3 place = DVec3(random.in_cube(6)) * DVec3(1, 0, 1) + DVec3(0, 1.2, -4);
    shot.add_light({.type = i % 2 == 0 ? LightType::point : LightType::spot,
                    .color = random.color(),
                    .intensity = 9,
                    .range = 2.5_m,
                    .cast_shadow = i < 2,
                    .shadow = {.size = 64}},
                   look_at(place, place - DVec3(0.2, 1, 0)));
  }
}

}  // namespace

Entity Shot::add(const Geometry& geometry, const Material& material, const Transform& transform) {
  const Entity node = scene.create({}, transform);
  scene.add_mesh({assets.geometries.add(geometry), assets.materials.add(material), node});
  return node;
}

Entity Shot::add(const Geometry& geometry, const Material& material,
                 std::vector<Affine> instances) {
  const Entity node = scene.create();
  scene.add_mesh({assets.geometries.add(geometry), assets.materials.add(material), node},
                 Instances(std::move(instances)));
  return node;
}

Entity Shot::add_wall(const Material& material, double z) {
  return add(make_plane({.width = 2_m, .height = 2_m}), material, {.translation = {0, 0, z}});
}

Entity Shot::add_light(const Light& light, const Transform& transform) {
  const Entity node = scene.create({}, transform);
  scene.set_light(node, light);
  return node;
}

TextureMap Shot::add_map(const Image& image, ColorSpace space, const Sampler& sampler) {
  return {assets.textures.add(Texture(image, space)), sampler};
}

void Shot::look(const DVec3& eye, const DVec3& target, const Camera& camera) {
  options.camera = Viewpoint{look_at(eye, target), camera};
}

Pixel Shot::pixel_at(double x, double y) {
  const Size size = options.size;
  return picture().at(static_cast<int>((1 + x) / 2 * size.width),
                      static_cast<int>((1 - y) / 2 * size.height));
}

DrawList Shot::list_with(ListBuilder& builder, std::span<Pixel> pixels) const {
  return builder.build(scene, assets,
                       {.viewpoint = viewpoint_of(scene, assets, options),
                        .target = {.size = options.size,
                                   .samples = options.samples,
                                   .row_length = static_cast<std::size_t>(options.size.width),
                                   .color = pixels},
                        .look = look_of(options.environment, options.background, options.tone_map,
                                        1, scene, options.layers),
                        .layers = options.layers,
                        .shadows = options.shadows});
}

std::size_t Shot::placement_count() const {
  ListBuilder builder;
  return list_with(builder, {}).passes.back().placements.size();
}

Shot::Drawn Shot::draw_counting(bool culls) {
  Image picture{options.size, std::vector<Pixel>(options.size.area())};
  ListBuilder builder(culls);
  const DrawList list = list_with(builder, picture.pixels);
  Workers workers(1);
  cpu::CpuRenderer renderer(workers, culls);
  renderer.draw(list);
  return {std::move(picture), renderer.counters()};
}

Shot make_busy_shot(unsigned seed) {
  Random random(seed);
  Shot shot;
  const TextureMap colors = shot.add_map(random.image({32, 16}));
  const TextureMap data =
      shot.add_map(random.image({16, 16}), ColorSpace::linear, {.wrap_u = Wrap::mirror});
  const Quat flat = rotation_about({1, 0, 0}, -90_deg);

  shot.add(make_plane({.width = 400_m, .height = 400_m, .width_segments = 3, .height_segments = 3}),
           {.metallic = 0.5f,
            .base_color_map = colors,
            .metallic_roughness_map = data,
            .occlusion_map = data},
           {.rotation = flat});
  // Drawn apart from the instances, since compilers evaluate arguments in different orders.
  const Material bumpy = {.base_color = random.color(), .normal_map = data, .normal_scale = 0.2f};
  shot.add(make_sphere({.width_segments = 8, .height_segments = 6}), bumpy,
           scattered(random, 1200, 40, 0.4f));
  shot.add(make_plane(),
           {.alpha_mode = AlphaMode::mask, .side = Side::both, .base_color_map = colors},
           scattered(random, 300, 25, 1));
  const Material tinted = {.base_color = random.color(),
                           .opacity = 0.5f,
                           .alpha_mode = AlphaMode::blend,
                           .side = Side::both};
  shot.add(make_box(), tinted, scattered(random, 60, 15, 0.8f));
  shot.add(make_torus(),
           {.metallic = 1, .roughness = 0.3f, .emissive = {0.1f, 0, 0}, .emissive_map = colors},
           {{0, 1.4, -2}, random.rotation()});
  for (int i = 0; i < 3; ++i) {
    shot.add(make_plane(), unlit(random.color()), {.translation = {2, 2, -1}});
  }
  add_strokes(shot, random);
  add_lights(shot, random);
  add_morphs_and_a_batch(shot, random);
  if (seed % 3 == 1) {
    shot.add(make_sphere(),
             {.roughness = 0.2f,
              .side = Side::both,
              .clearcoat = 1,
              .sheen_color = random.color(),
              .transmission = 0.7f,
              .thickness = 0.3_m},
             {{-2, 1, -1}});
  }
  for (const MeshId mesh : shot.scene.meshes()) {
    shot.scene.set_mesh_renderer(mesh, {.cast_shadow = true, .receive_shadow = true});
  }
  if (seed % 4 == 1) shot.scene.set_fog(Fog{random.color(), ExponentialFog{0.03}});

  shot.options = {.size = {203, 141},
                  .background = seed % 2 == 0 ? Background() : EnvironmentBackground(),
                  .shadows = seed % 4 != 0};
  const DVec3 eye = DVec3(0, 1.6, 4) + DVec3(random.in_cube(1));
  if (seed % 3 == 2) {
    shot.look(eye + DVec3(0, 5, 0), {0, 0, -4}, {Orthographic{25_m}});
  } else {
    shot.look(eye, {0, 1, -4}, {Perspective{70_deg}});
  }
  return shot;
}

void for_each_instruction_set(FunctionRef<void()> work) {
  struct Restore {
    ~Restore() { cpu::use_kernels(cpu::supported_kernels().front()); }
  } const restore;
  for (const cpu::Kernels& kernels : cpu::supported_kernels()) {
    SCOPED_TRACE(kernels.name);
    cpu::use_kernels(kernels);
    work();
  }
}

}  // namespace spinney::test
