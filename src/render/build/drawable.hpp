#pragma once

#include <optional>

#include "core/function_ref.hpp"
#include "core/volume.hpp"
#include "render/build/frustum.hpp"
#include "render/list/draw_list.hpp"

namespace spinney {

/// A part of a mesh, as one frame sees it. Its place is relative to the camera's eye.
struct Drawable {
  const CookedGeometry* geometry = nullptr;  ///< At rest.
  MeshletRange meshlets{};
  LocalBounds bounds{};  ///< Of the geometry, in any instance's pose.
  Placement placement{};
  /// In the `MaterialTable`: what it shows with, and what it casts shadows with.
  std::uint32_t material = 0;
  std::uint32_t own_material = 0;
  /// In the `Deformer`. Where each instance has its own, that of instance 0.
  std::optional<std::uint32_t> pose{};
  int render_order = 0;
  float stroke_margin = 0;  ///< As in `Frustum::may_hold`.

  bool is_seen = true;  ///< By the camera. If not, it is here for its shadow.
  bool is_culled = true;
  bool culls_instances = true;
  bool casts_shadow = false;
  bool receives_shadow = false;
  bool sorts_at_node = false;  ///< Rather than at its instance.
  bool is_particles = false;   ///< If blended, each of its meshlets is sorted with the scene.

  /// As in `Batch`.
  [[nodiscard]] bool is_overlay(const Material& worn) const {
    return stroke_margin > 0 || (is_particles && worn.alpha_mode == AlphaMode::blend);
  }

  [[nodiscard]] bool has_pose_for_each_instance() const {
    return placement.block != nullptr && !placement.block->weights.empty();
  }

  /// The placement must have a block.
  [[nodiscard]] DAffine matrix_of(std::uint32_t instance) const {
    return compose(placement.matrix, DAffine(placement.block->matrices[instance]));
  }

  [[nodiscard]] Volume volume() const;

  /// Appends volumes around as much of it as the frustum may hold: for a block, a few hundred at
  /// most.
  void list_volumes(const Frustum& frustum, std::vector<Volume>& volumes) const;

  /// Of a whole block: calls `visit` for each instance that the frustum may hold.
  void for_each_instance_in(const Frustum& frustum, FunctionRef<void(std::uint32_t)> visit) const;
  [[nodiscard]] bool has_instance_in(const Frustum& frustum) const;

 private:
  [[nodiscard]] Volume volume_of(const TreeBox& group) const;
  [[nodiscard]] Volume volume_of(std::uint32_t instance) const;
};

}  // namespace spinney
