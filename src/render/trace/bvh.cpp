#include "render/trace/bvh.hpp"

#include "core/system/shared_library.hpp"

namespace spinney::trace {
namespace {

struct Embree {
  SharedLibrary library{SPINNEY_EMBREE_SONAME, "the qualities good and best"};
  Symbol<decltype(rtcNewDevice)> new_device{library, "rtcNewDevice"};
  Symbol<decltype(rtcReleaseDevice)> release_device{library, "rtcReleaseDevice"};
  Symbol<decltype(rtcGetDeviceError)> error_of{library, "rtcGetDeviceError"};
  Symbol<decltype(rtcNewScene)> new_scene{library, "rtcNewScene"};
  Symbol<decltype(rtcReleaseScene)> release_scene{library, "rtcReleaseScene"};
  Symbol<decltype(rtcSetSceneFlags)> set_flags{library, "rtcSetSceneFlags"};
  Symbol<decltype(rtcCommitScene)> commit_scene{library, "rtcCommitScene"};
  Symbol<decltype(rtcNewGeometry)> new_geometry{library, "rtcNewGeometry"};
  Symbol<decltype(rtcReleaseGeometry)> release_geometry{library, "rtcReleaseGeometry"};
  Symbol<decltype(rtcCommitGeometry)> commit_geometry{library, "rtcCommitGeometry"};
  Symbol<decltype(rtcAttachGeometryByID)> attach{library, "rtcAttachGeometryByID"};
  Symbol<decltype(rtcSetSharedGeometryBuffer)> share_buffer{library, "rtcSetSharedGeometryBuffer"};
  Symbol<decltype(rtcSetGeometryIntersectFilterFunction)> set_intersect_filter{
      library, "rtcSetGeometryIntersectFilterFunction"};
  Symbol<decltype(rtcSetGeometryOccludedFilterFunction)> set_occluded_filter{
      library, "rtcSetGeometryOccludedFilterFunction"};
  Symbol<decltype(rtcSetGeometryUserPrimitiveCount)> set_count{library,
                                                               "rtcSetGeometryUserPrimitiveCount"};
  Symbol<decltype(rtcSetGeometryUserData)> set_user_data{library, "rtcSetGeometryUserData"};
  Symbol<decltype(rtcSetGeometryBoundsFunction)> set_bounds{library,
                                                            "rtcSetGeometryBoundsFunction"};
  Symbol<decltype(rtcSetGeometryIntersectFunction)> set_intersect{
      library, "rtcSetGeometryIntersectFunction"};
  Symbol<decltype(rtcSetGeometryOccludedFunction)> set_occluded{library,
                                                                "rtcSetGeometryOccludedFunction"};
  Symbol<decltype(rtcIntersect1)> intersect{library, "rtcIntersect1"};
  Symbol<decltype(rtcOccluded1)> occluded{library, "rtcOccluded1"};
};

const Embree& embree() {
  static const Embree library;
  return library;
}

void check(RTCDevice device) {
  const RTCError error = embree().error_of.call(device);
  if (error == RTC_ERROR_OUT_OF_MEMORY) {
    fail(ErrorKind::limit, "there is not enough memory to trace the scene");
  }
  if (error != RTC_ERROR_NONE) {
    fail(ErrorKind::system, "Embree failed with error {}", static_cast<int>(error));
  }
}

void copy_box(const RTCBoundsFunctionArguments* arguments) {
  const Aabb& box = static_cast<const Aabb*>(arguments->geometryUserPtr)[arguments->primID];
  *arguments->bounds_o = {box.min.x, box.min.y, box.min.z, 0, box.max.x, box.max.y, box.max.z, 0};
}

RTCGeometry geometry_of(RTCDevice device, const Bvh::Triangles& triangles) {
  const Embree& api = embree();
  RTCGeometry geometry = api.new_geometry.call(device, RTC_GEOMETRY_TYPE_TRIANGLE);
  api.share_buffer.call(geometry, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                        triangles.positions.data(), 0, sizeof(Vec3), triangles.positions.size());
  api.share_buffer.call(geometry, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                        triangles.corners.data(), 0, sizeof(glm::uvec3), triangles.corners.size());
  api.set_intersect_filter.call(geometry, triangles.filter);
  api.set_occluded_filter.call(geometry, triangles.filter);
  return geometry;
}

RTCGeometry geometry_of(RTCDevice device, const Bvh::Boxes& boxes) {
  const Embree& api = embree();
  RTCGeometry geometry = api.new_geometry.call(device, RTC_GEOMETRY_TYPE_USER);
  api.set_count.call(geometry, static_cast<unsigned>(boxes.boxes.size()));
  api.set_user_data.call(geometry, const_cast<Aabb*>(boxes.boxes.data()));
  api.set_bounds.call(geometry, copy_box, nullptr);
  api.set_intersect.call(geometry, boxes.intersect);
  api.set_occluded.call(geometry, boxes.occluded);
  return geometry;
}

}  // namespace

Aabb Aabb::placed(const Affine& matrix) const {
  const Vec3 center = matrix * Vec4((min + max) / 2.0f, 1);
  const Vec3 half = (max - min) / 2.0f;
  Vec3 reach =
      glm::abs(matrix[0]) * half.x + glm::abs(matrix[1]) * half.y + glm::abs(matrix[2]) * half.z;
  reach += (reach + glm::abs(center)) * 1e-6f;  // Room for rounding.
  return {center - reach, center + reach};
}

// A setting of `threads` would limit oneTBB for the whole program. With all places kept for the
// caller's threads, a build starts none, which a fork needs.
Device::Device(std::size_t threads)
    : handle_(embree().new_device.call(threads == 1 ? "user_threads=1024" : ""),
              embree().release_device.call) {
  check(handle_.get());
}

Bvh::Bvh(const Device& device, std::span<const Triangles> triangles, const Boxes& boxes)
    : scene_(embree().new_scene.call(device.handle_.get()), embree().release_scene.call) {
  const Embree& api = embree();
  RTCDevice handle = device.handle_.get();
  const auto attach = [&](RTCGeometry geometry, std::size_t number) {
    api.commit_geometry.call(geometry);
    api.attach.call(scene_.get(), geometry, static_cast<unsigned>(number));
    api.release_geometry.call(geometry);
  };
  for (std::size_t i = 0; i < triangles.size(); ++i) {
    if (!triangles[i].corners.empty()) attach(geometry_of(handle, triangles[i]), i);
  }
  if (!boxes.boxes.empty()) attach(geometry_of(handle, boxes), triangles.size());
#if RTC_VERSION_MAJOR == 3
  api.set_flags.call(scene_.get(), RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION);
#else
  api.set_flags.call(scene_.get(), RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS);
#endif
  api.commit_scene.call(scene_.get());
  check(handle);
}

#if RTC_VERSION_MAJOR == 3

RayContext::RayContext(RTCFilterFunctionN filter_of_all) : of_all(filter_of_all) {
  rtcInitIntersectContext(this);
  filter = filter_of_all;
}

void Bvh::intersect(RayContext& context, RTCRayHit& ray) const {
  embree().intersect.call(scene_.get(), &context, &ray);
}

void Bvh::occlude(RayContext& context, RTCRay& ray) const {
  embree().occluded.call(scene_.get(), &context, &ray);
}

#else

RayContext::RayContext(RTCFilterFunctionN filter_of_all) : of_all(filter_of_all) {
  rtcInitRayQueryContext(this);
}

void Bvh::intersect(RayContext& context, RTCRayHit& ray) const {
  RTCIntersectArguments arguments;
  rtcInitIntersectArguments(&arguments);
  arguments.context = &context;
  arguments.filter = context.of_all;
  if (context.of_all != nullptr) arguments.flags = RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER;
  embree().intersect.call(scene_.get(), &ray, &arguments);
}

void Bvh::occlude(RayContext& context, RTCRay& ray) const {
  RTCOccludedArguments arguments;
  rtcInitOccludedArguments(&arguments);
  arguments.context = &context;
  embree().occluded.call(scene_.get(), &ray, &arguments);
}

#endif

}  // namespace spinney::trace
