// Grass, flowers and rocks.

#include <array>
#include <vector>

#include "core/affine.hpp"
#include "geometry/more_shapes.hpp"
#include "world/plant_builder.hpp"

namespace spinney::world {
namespace {

/// Its normals point mostly up, so that a meadow is lit as the ground under it is.
void add_blade(const LevelParameters& parameters, const DVec3& foot, double height, Random& random,
               PlantBuilder& builder) {
  const DVec3 lean = level_direction(2 * pi * random.share());
  const DVec3 tip = foot + (up + lean * random.between(0.1, 0.75)) * height;
  const DVec3 half = glm::cross(lean, up) * (0.016 * std::pow(2.4, parameters.level));
  const DVec3 normal = up + 0.45 * random.in_ball();
  const double dryness = std::pow(random.share(), 3);
  const DVec3 color = parameters.color * glm::mix(DVec3(1), DVec3(2, 1.35, 1.6), dryness);
  const DVec3 root = color * 0.55;
  if (parameters.level > 0) {
    builder.add_fan(
        {{foot - half, normal, root}, {foot + half, normal, root}, {tip, normal, color * 1.3}});
    return;
  }
  const DVec3 knee = glm::mix(foot, tip, DVec3(0.3, 0.6, 0.3));
  builder.add_fan({{knee - half, normal, color},
                   {foot - half, normal, root},
                   {foot + half, normal, root},
                   {knee + half, normal, color},
                   {tip, normal, color * 1.3}});
}

DVec3 in_disc(Random& random) { return random.in_ball() * DVec3(1, 0, 1); }

}  // namespace

void sketch_grass(const LevelParameters& parameters, PlantBuilder& builder) {
  Random random(parameters.seed);
  for (int i = 0; i < std::array{44, 15, 5}.at(static_cast<std::size_t>(parameters.level)); ++i) {
    const DVec3 foot = 0.8 * in_disc(random) - up * 0.1;
    add_blade(parameters, foot, random.between(0.5, 1.1), random, builder);
  }
}

void sketch_flower(const LevelParameters& parameters, PlantBuilder& builder) {
  constexpr DVec3 green(0.06, 0.13, 0.025);
  const int points = parameters.level == 0 ? 12 : 4;
  Random random(parameters.seed);
  for (int i = 0; i < 5; ++i) {
    const DVec3 foot = 0.35 * in_disc(random);
    const DVec3 head = foot * 1.7 + up * random.between(0.65, 1);
    const DVec3 facing = glm::normalize(up + 0.8 * random.in_ball());
    const DVec3 x = across(facing) * 0.065;
    const DVec3 y = glm::cross(facing, x);
    std::vector<PlantBuilder::Vertex> petals = {
        {head, facing, glm::mix(parameters.color, DVec3(0.9, 0.55, 0.02), 0.7)}};
    for (int point = 0; point <= points; ++point) {
      const double angle = 2 * pi * point / points;
      const double reach = points > 4 && point % 2 == 1 ? 0.6 : 1;
      petals.push_back({head + (x * std::cos(angle) + y * std::sin(angle)) * reach + facing * 0.02,
                        facing, parameters.color});
    }
    builder.add_fan(petals);
    if (parameters.level == 0) {
      builder.add_tube(
          std::to_array<PlantBuilder::Ring>({{foot, 0.008, green}, {head, 0.005, green}}), 3);
    }
  }
}

// A ball, cut by planes, with a little roughness and lichen on top.
void sketch_rock(const LevelParameters& parameters, PlantBuilder& builder) {
  Random random(parameters.seed);
  std::array<glm::dvec4, 22> cuts{};
  for (glm::dvec4& cut : cuts) {
    const DVec3 normal = glm::normalize(random.in_ball());
    cut = {normal, random.between(0.5, 0.8)};
  }
  const DVec3 radii{random.between(1.4, 1.9), 1.15, random.between(1.1, 1.4)};
  const GeometryData ball = make_regular_solid(
      20, 1, std::array{12, 5, 2}.at(static_cast<std::size_t>(parameters.level)));
  const auto on_rock = [&](const DVec3& way) {
    double reach = 1;
    for (const glm::dvec4& cut : cuts) {
      reach = std::min(reach, cut.w / std::max(glm::dot(way, DVec3(cut)), 0.1));
    }
    return way * reach * radii + up * 0.25;
  };
  const auto vertex_of = [&](std::size_t corner) {
    const DVec3 way = ball.positions[ball.indices.empty() ? corner : ball.indices[corner]];
    const glm::i64vec3 name = glm::round(way * 100.0);
    Random own(hash_of(parameters.seed, name.x * 1000 + name.y, name.z));
    const DVec3 x = across(way) * 0.02;
    const DVec3 y = glm::cross(way, x);
    const DVec3 normal = glm::normalize(
        glm::cross(on_rock(way + x) - on_rock(way - x), on_rock(way + y) - on_rock(way - y)));
    const double lichen = glm::smoothstep(0.9, 1.5, normal.y + 0.6 * own.share());
    const DVec3 color = parameters.color * glm::mix(DVec3(1), DVec3(0.75, 0.85, 0.45), lichen) *
                        (own.between(0.65, 1.2) + 0.2 * way.y);
    return PlantBuilder::Vertex{on_rock(way), normal + 0.15 * own.in_ball(), color};
  };
  const std::size_t corners = ball.indices.empty() ? ball.positions.size() : ball.indices.size();
  for (std::size_t i = 0; i < corners; i += 3) {
    builder.add_fan({vertex_of(i), vertex_of(i + 1), vertex_of(i + 2)});
  }
}

}  // namespace spinney::world
