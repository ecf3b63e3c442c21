#pragma once

#if SPINNEY_EMBREE_MAJOR == 3 || !__has_include(<embree4/rtcore.h>)
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <memory>
#include <span>

#include "spinney/core/math.hpp"

// All that differs between Embree 3 and 4 is in this file and its source. The library is opened on
// first use.

namespace spinney::trace {

#if RTC_VERSION_MAJOR == 3
using EmbreeContext = RTCIntersectContext;
#else
using EmbreeContext = RTCRayQueryContext;
#endif

/// What callbacks are handed. A query derives from it.
struct RayContext : EmbreeContext {
  /// The filter is asked of every triangle that `intersect` meets, after the geometry's own.
  explicit RayContext(RTCFilterFunctionN filter_of_all = nullptr);

  RTCFilterFunctionN of_all;
};

struct Aabb {
  Vec3 min{std::numeric_limits<float>::infinity()};
  Vec3 max{-std::numeric_limits<float>::infinity()};

  void include(const Vec3& point) {
    min = glm::min(min, point);
    max = glm::max(max, point);
  }
  /// Around this one, transformed.
  [[nodiscard]] Aabb placed(const Affine& matrix) const;
};

class Device {
 public:
  /// Builds take the threads of the `Workers` that it is made on. Throws if Embree is missing.
  explicit Device(std::size_t threads);

 private:
  friend class Bvh;
  std::unique_ptr<RTCDeviceTy, void (*)(RTCDevice)> handle_;
};

/// A bounding volume hierarchy. Its builder gives the same tree on any number of threads.
class Bvh {
 public:
  struct Triangles {
    std::span<const Vec3> positions{};  ///< A float after the last must be readable.
    std::span<const glm::uvec3> corners{};
    RTCFilterFunctionN filter = nullptr;  ///< For both kinds of query.
  };

  /// Things that callbacks intersect.
  struct Boxes {
    std::span<const Aabb> boxes{};
    RTCIntersectFunctionN intersect = nullptr;
    RTCOccludedFunctionN occluded = nullptr;
  };

  /// A hit's geometry number is the place among `triangles`, or one past those for a box. It keeps
  /// none of the arrays. Throws if memory runs out.
  Bvh(const Device& device, std::span<const Triangles> triangles, const Boxes& boxes);

  void intersect(RayContext& context, RTCRayHit& ray) const;
  /// Makes `tfar` negative if anything is in the way.
  void occlude(RayContext& context, RTCRay& ray) const;

 private:
  std::unique_ptr<RTCSceneTy, void (*)(RTCScene)> scene_;
};

}  // namespace spinney::trace
