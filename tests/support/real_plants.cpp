#include "support/real_plants.hpp"

#include "assets/model_data.hpp"
#include "core/random.hpp"
#include "world/plant_builder.hpp"

namespace spinney::test {
namespace {

Model textured_model(GeometryData data, const Material& material, const Image& picture) {
  ModelData model = ModelData::of(world::model_of(std::move(data), material));
  model.textures.emplace_back(picture);
  model.surfaces[0].textures[base_color_slot] = 0;
  return ModelData::seal(std::move(model));
}

/// Each pair of points is a rung.
void add_strip(std::span<const DVec3> points, const Vec2& u, GeometryData& data) {
  const auto first = static_cast<std::uint32_t>(data.positions.size());
  const std::size_t rungs = points.size() / 2;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const std::uint32_t rung = i / 2;
    data.positions.emplace_back(points[i]);
    data.uvs.emplace_back(i % 2 == 0 ? u.x : u.y,
                          0.02 + 0.96 * rung / static_cast<double>(rungs - 1));
    if (i >= 2) {
      data.indices.insert(data.indices.end(),
                          {first + i - 2 + i % 2, first + i - 1 - i % 2, first + i});
    }
  }
}

Image spray_of_leaves() {
  Image picture({512, 512});
  for (int y = 0; y < 512; ++y) {
    for (int x = 0; x < 512; ++x) {
      const Vec2 place = Vec2(x, y) / 512.0f;
      const bool is_leaf = glm::distance(place, Vec2(0.5f)) < 0.48f &&
                           glm::length((glm::fract(place * 5.0f) - 0.5f) * Vec2(1, 1.6f)) < 0.4f;
      picture.at(x, y) = is_leaf ? Pixel{80, 150, 30, 255} : Pixel{0, 0, 0, 0};
    }
  }
  return picture;
}

}  // namespace

Model model_of(const Geometry& geometry, const Material& material) {
  return world::model_of(geometry.to_data(), material);
}

Model card_tree(std::uint32_t seed) {
  spinney::Random random(seed);
  GeometryData cards;
  for (int i = 0; i < 600; ++i) {
    const DVec3 middle = DVec3(0, 4.5, 0) + random.in_ball() * DVec3(1.8, 2.1, 1.8);
    const DVec3 along = glm::normalize(random.in_ball()) * 0.3;
    const DVec3 across = glm::normalize(glm::cross(along, random.in_ball())) * 0.3;
    add_strip(std::array{middle - along - across, middle - along + across, middle + along - across,
                         middle + along + across},
              {0, 1}, cards);
  }
  ModelData tree = ModelData::of(textured_model(
      std::move(cards),
      {.roughness = 1, .alpha_mode = AlphaMode::mask, .alpha_cutoff = 0.2f, .side = Side::both},
      spray_of_leaves()));
  GeometryData trunk = make_torus({.radial_segments = 16, .tubular_segments = 48}).to_data();
  for (Vec3& position : trunk.positions) {
    position = position * Vec3(0.2f, 1.5f, 0.4f) + Vec3(0, 2.1f, 0);
  }
  tree.geometries.emplace_back(std::move(trunk));
  tree.surfaces.push_back({{.base_color = {0.2f, 0.1f, 0.05f}, .side = Side::both}});
  tree.meshes[0].push_back({1, 1});
  return ModelData::seal(std::move(tree));
}

Model atlas_grass() {
  spinney::Random random(1);
  GeometryData blades;
  for (int i = 0; i < 40; ++i) {
    const DVec3 foot = random.in_ball() * DVec3(0.3, 0, 0.3);
    const DVec3 lean = direction_at(360_deg * random.share(), 0_deg);
    const double height = random.between(0.7, 1);
    std::vector<DVec3> points;
    for (int rung = 0; rung <= 5; ++rung) {
      const double way = rung / 5.0;
      const DVec3 middle = foot + DVec3(0, height * way, 0) + lean * (0.25 * way * way);
      const DVec3 half = glm::cross(lean, DVec3(0, 1, 0)) * (0.012 * (1.1 - way * way));
      points.insert(points.end(), {middle - half, middle + half});
    }
    add_strip(points, {0.065f, 0.1f}, blades);
  }
  Image atlas({256, 256});
  for (int y = 0; y < 256; ++y) {
    for (int x = 0; x < 256; ++x) {
      const Pixel other = x < 42 ? Pixel{200, 90, 0, 255} : Pixel{255, 255, 255, 255};
      atlas.at(x, y) = x / 14 == 1 ? Pixel{30, 150, 10, 255} : other;
    }
  }
  return textured_model(std::move(blades), {.roughness = 1, .side = Side::both}, atlas);
}

}  // namespace spinney::test
