#include "world/plant_builder.hpp"

#include "assets/model_data.hpp"
#include "core/affine.hpp"
#include "geometry/weld.hpp"

namespace spinney::world {

void PlantBuilder::add(const Vertex& vertex) {
  data_.positions.emplace_back(vertex.position);
  data_.normals.emplace_back(glm::normalize(vertex.normal));
  data_.colors.emplace_back(glm::clamp(vertex.color, 0.0, 1.0), 1);
}

void PlantBuilder::add_fan(std::span<const Vertex> corners) {
  const auto first = static_cast<std::uint32_t>(data_.positions.size());
  for (const Vertex& corner : corners) add(corner);
  for (std::uint32_t i = 2; i < corners.size(); ++i) {
    data_.indices.insert(data_.indices.end(), {first, first + i - 1, first + i});
  }
}

void PlantBuilder::add_tube(std::span<const Ring> rings, std::uint32_t sides) {
  const DVec3 axis = glm::normalize(rings.back().center - rings.front().center);
  const DVec3 x = across(axis);
  const DVec3 y = glm::cross(axis, x);
  for (const Ring& ring : rings) {
    const auto first = static_cast<std::uint32_t>(data_.positions.size());
    for (std::uint32_t i = 0; i < sides; ++i) {
      const DVec3 outward = x * std::cos(2 * pi * i / sides) + y * std::sin(2 * pi * i / sides);
      add({ring.center + outward * ring.radius, outward, ring.color});
      if (&ring == rings.data()) continue;
      const std::uint32_t here = first + i;
      const std::uint32_t next = first + (i + 1) % sides;
      data_.indices.insert(data_.indices.end(),
                           {here - sides, next - sides, next, here - sides, next, here});
    }
  }
}

Model PlantBuilder::finish(double height) {
  for (Vec3& position : data_.positions) position *= static_cast<float>(height);
  weld(data_);
  return model_of(std::move(data_), {.roughness = 1, .side = Side::both});
}

DVec3 across(const DVec3& axis) {
  return glm::normalize(glm::cross(axis, std::abs(axis.y) < 0.9 ? up : DVec3(1, 0, 0)));
}

Model model_of(GeometryData data, const Material& material) {
  ModelData model;
  model.geometries.emplace_back(std::move(data));
  model.surfaces.push_back({material});
  model.meshes.push_back({{0, 0}});
  model.nodes.push_back({.mesh = 0});
  return ModelData::seal(std::move(model));
}

}  // namespace spinney::world
