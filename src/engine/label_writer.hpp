#pragma once

#include "engine/snapshot_data.hpp"
#include "render/build/object_frame.hpp"
#include "spinney/engine/outputs.hpp"

namespace spinney {

/// Works out the outputs that no renderer draws, from the source and the triangle at each pixel. It
/// meets the pixel's ray with that triangle in doubles. One thread at a time may use it.
class LabelWriter {
 public:
  struct Job {
    const SceneData& scene;
    const SourceTable& sources;
    const PlantLister& plants;
    const CameraModel& camera;
    const SnapshotData* flow_to;
    const RenderBuffers& buffers;
    bool finds_points;  ///< If not, only ids and labels are written.
  };

  /// What a renderer found along a ray.
  struct Sample {
    std::uint32_t number = 0;    ///< In the source table, or 0.
    std::uint32_t triangle = 0;  ///< As in `Target`.
    double distance = 0;         ///< In lengths of the ray's direction.
  };

  explicit LabelWriter(const Job& job) : job_(job) {}

  /// Whether any of these outputs needs `Job::finds_points`.
  [[nodiscard]] static bool needs_points(const RenderBuffers& buffers) {
    return !buffers.barycentrics.empty() || !buffers.coordinates.empty() || !buffers.flow.empty() ||
           !buffers.occlusion.empty();
  }

  /// The ray and the result, which is where it meets the surface, are relative to the eye.
  DVec3 write(std::size_t pixel, const Ray& ray, const Sample& sample);

 private:
  /// Corners in the columns, relative to an eye.
  using Corners = glm::dmat3;

  struct Hit {
    DVec3 weights{0};
    DVec3 on_ray{0};
    DVec3 on_surface{0};
  };

  void select(std::uint32_t number);
  void select_other_place();
  void load_triangle(std::uint32_t triangle);
  [[nodiscard]] Hit meet(const Ray& ray, double distance) const;
  void write_flow(std::size_t pixel, const Hit& hit) const;

  const Job& job_;
  std::uint32_t number_ = 0;
  std::uint32_t triangle_ = 0;
  const Source* source_ = nullptr;
  std::uint32_t instance_ = 0;
  std::uint32_t id_ = 0;
  DAffine object_from_eye_{1};
  Corners corners_{0};
  // In the snapshot.
  bool was_there_ = false;
  std::optional<MeshPose> other_pose_;
  Corners other_corners_{0};
  DAffine other_from_now_{1};  ///< Without a pose.
};

}  // namespace spinney
