#include "demo_scene.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numbers>

namespace spinney::cli {
namespace {

constexpr float full_turn = 2 * std::numbers::pi_v<float>;
constexpr float golden_angle = 2.3999632f;
constexpr float island_radius = 10;
constexpr Vec2 pond_center(2.6f, 4.2f);
constexpr float water_level = -0.12f;

/// From 0 to 1. Unlike the standard distributions, it is the same with every library.
float scatter(int index, int stream) {
  auto bits = static_cast<std::uint32_t>(index) * 0x9e3779b9u +
              static_cast<std::uint32_t>(stream) * 0x85ebca6bu;
  bits = (bits ^ bits >> 16) * 0x7feb352du;
  bits = (bits ^ bits >> 15) * 0x846ca68bu;
  return static_cast<float>(bits >> 8) / 0x1p24f;
}

Vec3 linear(std::uint8_t red, std::uint8_t green, std::uint8_t blue) {
  const Color color = srgb(red, green, blue);
  return {color.red, color.green, color.blue};
}

/// `share` runs from 0 in the middle to 1 at the island's edge.
Vec2 on_island(float share, float angle) {
  const float wobble = 1 + 0.07f * std::sin(3 * angle + 1) + 0.04f * std::sin(7 * angle);
  return Vec2(std::sin(angle), std::cos(angle)) * share * wobble * island_radius;
}

float pond_distance(Vec2 point) { return glm::length((point - pond_center) * Vec2(0.8f, 1.1f)); }

Vec3 ground_at(Vec2 point) {
  const Vec2 from_hill = point - Vec2(-3.5f, -3);
  const float hill = 1.9f * std::exp(-glm::dot(from_hill, from_hill) / 26);
  const float ripple = 0.10f * std::sin(0.9f * point.x) * std::cos(0.8f * point.y + 1);
  return {point.x,
          glm::mix(-0.6f, 0.15f + hill + ripple, glm::smoothstep(1.6f, 3.6f, pond_distance(point))),
          point.y};
}

/// Evenly spread spots, as a sunflower's seeds are, of those that `accepts`.
std::vector<Vec3> spots(int count, int stream,
                        const std::function<bool(int, const Vec3&)>& accepts) {
  std::vector<Vec3> found;
  for (int i = 0; i < count; ++i) {
    const float share =
        0.93f * std::sqrt((static_cast<float>(i) + scatter(i, stream)) / static_cast<float>(count));
    const Vec3 spot = ground_at(on_island(
        share, golden_angle * static_cast<float>(i + stream) + 0.12f * scatter(i, stream + 1)));
    if (accepts(i, spot)) found.push_back(spot);
  }
  return found;
}

/// Adds a ring-by-ring surface in flat facets, each a little lighter or darker.
void add_facets(GeometryData& data, int rings, int spokes,
                const std::function<Vec3(int, int)>& corner,
                const std::function<Vec3(const Vec3&)>& color_at) {
  const auto add = [&](const Vec3& a, const Vec3& b, const Vec3& c) {
    const float shade = 0.93f + 0.14f * scatter(static_cast<int>(data.positions.size()), 1);
    for (const Vec3& point : {a, b, c}) {
      data.positions.push_back(point);
      data.colors.emplace_back(color_at(point) * shade, 1);
    }
  };
  for (int ring = 0; ring < rings; ++ring) {
    for (int spoke = 0; spoke < spokes; ++spoke) {
      const int next = (spoke + 1) % spokes;
      add(corner(ring, spoke), corner(ring + 1, spoke), corner(ring + 1, next));
      add(corner(ring, spoke), corner(ring + 1, next), corner(ring, next));
    }
  }
}

Geometry make_island(const std::vector<Vec3>& trees) {
  constexpr int spokes = 96;
  constexpr int meadow_rings = 26;
  constexpr int cliff_rings = 6;
  const auto angle_of = [](int spoke) { return full_turn * static_cast<float>(spoke) / spokes; };
  const auto meadow_corner = [&](int ring, int spoke) {
    return ground_at(on_island(static_cast<float>(ring) / meadow_rings, angle_of(spoke)));
  };
  const auto meadow_color = [&](const Vec3& point) {
    Vec3 color = glm::mix(linear(206, 186, 132), linear(112, 152, 62),
                          glm::smoothstep(-0.06f, 0.08f, point.y));
    // The ground is darker under each tree, and away from the sun.
    for (const Vec3& tree : trees) {
      color *= glm::mix(
          0.5f, 1.0f,
          glm::smoothstep(0.2f, 1.3f, glm::distance(point, tree + Vec3(0.35f, 0, -0.15f))));
    }
    return color;
  };
  const auto cliff_corner = [&](int ring, int spoke) {
    if (ring == 0) return meadow_corner(meadow_rings, spoke);
    const int crag = ring * spokes + spoke / 2;
    const float depth = std::pow(static_cast<float>(ring) / cliff_rings, 1.5f);
    const Vec2 point = on_island(
        (1 - depth * depth) * (0.98f - 0.1f * depth - 0.07f * scatter(crag, 2)), angle_of(spoke));
    return Vec3(point.x,
                -0.3f - depth * (5.2f + (ring < cliff_rings ? 1.2f * scatter(crag, 3) : 1.2f)),
                point.y);
  };
  const auto cliff_color = [](const Vec3& point) {
    return glm::mix(linear(116, 110, 112), linear(134, 96, 64),
                    glm::smoothstep(-2.6f, -0.4f, point.y));
  };
  GeometryData data;
  add_facets(data, meadow_rings, spokes, meadow_corner, meadow_color);
  add_facets(data, cliff_rings, spokes, cliff_corner, cliff_color);
  return Geometry(std::move(data));
}

/// Adds a shape in flat facets, darker toward its underside.
void add_part(GeometryData& data, const Geometry& shape, const Vec3& center, const Vec3& color) {
  const Box box = shape.bounds();
  for (const std::uint32_t index : shape.indices()) {
    const Vec3 position = shape.positions()[index];
    const auto height = static_cast<float>((position.y - box.min.y) / box.size().y);
    data.positions.push_back(center + position);
    data.colors.emplace_back(color * (0.55f + 0.45f * height), 1);
  }
}

Geometry make_trunk(Length height) {
  return make_cylinder(
      {.radius_top = 7_cm, .radius_bottom = 12_cm, .height = height, .radial_segments = 6});
}

Geometry make_ball(double radius) {
  return make_sphere({.radius = metres(radius), .width_segments = 7, .height_segments = 5});
}

Geometry make_fir(const Vec3& needles) {
  GeometryData data;
  add_part(data, make_trunk(1_m), {0, 0.3f, 0}, linear(104, 72, 48));
  for (int tier = 0; tier < 4; ++tier) {
    add_part(
        data,
        make_cone(
            {.radius = 78_cm - 15_cm * tier, .height = 110_cm - 6_cm * tier, .radial_segments = 8}),
        {0, 1.05f + 0.5f * static_cast<float>(tier), 0}, needles);
  }
  return Geometry(std::move(data));
}

Geometry make_broadleaf(const Vec3& leaves) {
  GeometryData data;
  add_part(data, make_trunk(1.6_m), {0, 0.6f, 0}, linear(226, 216, 196));
  add_part(data, make_ball(0.68), {0, 1.85f, 0}, leaves);
  add_part(data, make_ball(0.46), {0.45f, 1.45f, 0.15f}, leaves);
  add_part(data, make_ball(0.42), {-0.38f, 1.38f, -0.25f}, leaves);
  return Geometry(std::move(data));
}

Geometry make_lump(double radius, float height, const Vec3& color) {
  GeometryData data;
  add_part(data, make_ball(radius), {0, height, 0}, color);
  return Geometry(std::move(data));
}

/// Every `step`-th spot from `first`, each with a turn and a size of its own.
Instances planted(const std::vector<Vec3>& places, std::size_t first = 0, std::size_t step = 1) {
  std::vector<Affine> matrices;
  for (std::size_t i = first; i < places.size(); i += step) {
    const auto seed = static_cast<int>(i);
    matrices.emplace_back(
        to_matrix({places[i], rotation_about({0, 1, 0}, 360_deg * scatter(seed, 4)),
                   Vec3(0.7f + 0.55f * scatter(seed, 5))}));
  }
  return Instances(std::move(matrices));
}

}  // namespace

Entity build_demo_scene(Scene& scene, Assets& assets, bool with_lights) {
  const Entity root = scene.create("demo");
  const auto is_dry = [](int, const Vec3& spot) { return spot.y > 0.03f; };
  const std::vector<Vec3> trees = spots(120, 10, [](int i, const Vec3& spot) {
    return pond_distance({spot.x, spot.z}) > 4.2f &&
           0.5f * spot.x + 0.87f * spot.z < 5 * scatter(i, 6);
  });
  const MaterialId painted = assets.materials.add({.name = "painted", .roughness = 0.9f});
  const auto mesh = [&](std::string_view name, Geometry geometry, MaterialId material,
                        const Transform& transform = {}) {
    return Mesh{assets.geometries.add(std::move(geometry)), material,
                scene.create(name, transform, root)};
  };

  scene.add_mesh(mesh("island", make_island(trees), painted));
  const std::array kinds = {make_fir(linear(44, 112, 74)), make_broadleaf(linear(240, 168, 44)),
                            make_fir(linear(70, 134, 70)), make_broadleaf(linear(152, 186, 66)),
                            make_fir(linear(38, 98, 78)),  make_broadleaf(linear(218, 92, 46)),
                            make_fir(linear(56, 122, 68))};
  for (std::size_t i = 0; i < kinds.size(); ++i) {
    scene.add_mesh(mesh("tree", kinds[i], painted), planted(trees, i, kinds.size()));
  }
  scene.add_mesh(mesh("rock", make_lump(0.27, 0, linear(170, 166, 160)), painted),
                 planted(spots(34, 20, is_dry)));
  scene.add_mesh(mesh("bush", make_lump(0.26, 0.1f, linear(84, 138, 58)), painted),
                 planted(spots(60, 30, is_dry)));
  scene.add_mesh(mesh("daisy", make_lump(0.04, 0.06f, linear(255, 250, 232)), painted),
                 planted(spots(700, 40, is_dry)));

  const MaterialId water = assets.materials.add({.name = "water",
                                                 .base_color = srgb(16, 124, 164),
                                                 .opacity = 0.9f,
                                                 .roughness = 0.15f,
                                                 .alpha_mode = AlphaMode::blend});
  scene.add_mesh(mesh(
      "pond", make_cylinder({.radius_top = 4.1_m, .radius_bottom = 4.1_m, .height = 1_cm}), water,
      {.translation = {pond_center.x, water_level, pond_center.y}, .scale = {1, 1, 0.78f}}));
  const MaterialId gold = assets.materials.add(
      {.name = "gold", .base_color = srgb(255, 214, 130), .metallic = 1, .roughness = 0.22f});
  scene.add_mesh(mesh(
      "ring",
      make_torus({.radius = 1.15_m, .tube = 20_cm, .radial_segments = 24, .tubular_segments = 96}),
      gold, {{pond_center.x, 0.85, pond_center.y}, rotation_about({0, 1, 0}, 5_deg)}));

  for (const MeshId id : scene.meshes()) {
    scene.set_mesh_renderer(id, {.cast_shadow = true, .receive_shadow = true});
  }
  if (!with_lights) return root;
  scene.set_light(scene.create("sun", look_at(direction_at(-40_deg, 38_deg), DVec3(0))),
                  {.color = srgb(255, 236, 204), .intensity = 2.8f, .cast_shadow = true});
  return root;
}

}  // namespace spinney::cli
