#pragma once

#include <unordered_map>

#include "engine/camera_model.hpp"
#include "scene/mesh_pose.hpp"
#include "spinney/engine/snapshot.hpp"
#include "spinney/foliage/wind.hpp"

namespace spinney {

using detail::SnapshotData;

/// What a `Snapshot` holds.
struct detail::SnapshotData {
  /// `ranges` is what the camera sees, as `CameraModel::range_of` measures it, or 0.
  [[nodiscard]] static Snapshot take(const SceneData& scene, const Assets& assets, Layers layers,
                                     const CameraModel& camera, Raster<float> ranges);
  [[nodiscard]] static const SnapshotData& of(const Snapshot& snapshot) { return *snapshot.data_; }

  /// Where the triangles that a mesh has now were. Empty if the mesh or the instance was not there.
  [[nodiscard]] std::optional<MeshPose> pose_of(MeshId mesh, std::uint32_t instance,
                                                const MeshPose& now) const;

  /// Whether the camera saw a point, which is relative to its eye and projects to `pixel`.
  [[nodiscard]] bool shows(const DVec3& point, const glm::dvec2& pixel) const;

  struct StoredPose {
    std::optional<Geometry> geometry;  ///< A batch has none.
    DAffine matrix;
    std::vector<float> weights;
    std::vector<glm::mat4> joints;
    std::vector<Affine> instances;
    std::vector<float> instance_weights;
  };

  std::uint64_t scene_serial;
  CameraModel camera;
  Raster<float> ranges;
  std::unordered_map<MeshId, StoredPose> meshes{};
  std::unordered_map<Entity, DAffine> nodes{};  ///< Those with a field or an effect.
  std::unordered_map<Entity, std::pair<Wind, Duration>> winds{};  ///< Of those with a field.
};

}  // namespace spinney
