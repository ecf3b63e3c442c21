#pragma once

#include <string_view>

#include "spinney/scene/scene.hpp"

// Entities with the usual components, in one call. They throw as `Scene` does, and then leave no
// entity behind.

namespace spinney {

struct NodeOptions {
  std::string_view name{};
  Transform transform{};
  Entity parent{};
};

Entity create_group(Scene& scene, const NodeOptions& node = {});
Entity create_mesh(Scene& scene, GeometryId geometry, MaterialId material,
                   const NodeOptions& node = {}, const MeshRenderer& renderer = {});
Entity create_camera(Scene& scene, const Camera& camera = {}, const NodeOptions& node = {});
Entity create_light(Scene& scene, const Light& light = {}, const NodeOptions& node = {});

}  // namespace spinney
