#pragma once

#include "render/trace/sampler.hpp"
#include "render/trace/world.hpp"

// Rays through a world. Any number of threads may send them.

namespace spinney::trace {

/// In the world's space. The direction is unit.
struct Ray {
  Vec3 origin{0};
  Vec3 direction{0, 0, -1};
  float near = 0;
  float far = std::numeric_limits<float>::infinity();
};

struct Hit {
  Instance instance{};
  std::uint32_t triangle = 0;  ///< In its shape.
  Vec2 weights{0};             ///< Of the second and third corners.
  float distance = std::numeric_limits<float>::infinity();
  const Triangle* placed = nullptr;  ///< If the world has it ready.

  explicit operator bool() const { return instance.item != nullptr; }
  [[nodiscard]] const glm::uvec3& vertices() const {
    return instance.part->shape->corners[triangle];
  }
  [[nodiscard]] Triangle in_world() const {
    return placed != nullptr
               ? *placed
               : Triangle(instance.matrix(), instance.part->geometry->positions, vertices());
  }
};

/// What decides whether a ray meets things that are only partly there.
struct RayOptions {
  const Sampler* sampler = nullptr;  ///< For blended surfaces. Without it, all of them are met.
  std::uint32_t dimension = 0;
  float dissolve = 0.5f;  ///< From 0 to 1. It chooses between the levels of a plant that fades.
  /// It is from the camera, and so passes through the sides that materials do not show.
  bool culls = false;
  bool meets_catchers = false;
  /// It starts on what the rasterizer drew, which may be an impostor's card inside its stand-in.
  bool leaves_impostor = false;
  bool passes_domes = false;  ///< It goes to a lamp.
};

[[nodiscard]] Hit intersect(const World& world, const Ray& ray, const RayOptions& options);

/// The share of light that gets along the ray. Glass that bends or blurs stops it, since a path
/// through that finds the light for itself, unless `ignores_refraction`.
[[nodiscard]] Vec3 transmittance(const World& world, const Ray& ray, const RayOptions& options,
                                 bool ignores_refraction);

// The callbacks of the world's trees.
void filter_hit(const RTCFilterFunctionNArguments* arguments);
void intersect_item(const RTCIntersectFunctionNArguments* arguments);
void occlude_item(const RTCOccludedFunctionNArguments* arguments);
void intersect_member(const RTCIntersectFunctionNArguments* arguments);
void occlude_member(const RTCOccludedFunctionNArguments* arguments);

}  // namespace spinney::trace
