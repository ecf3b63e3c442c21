#pragma once

#include "formats/fbx/takes.hpp"

namespace spinney::fbx {

/// A model's place under its parent, which FBX builds from nine vectors, as translation, rotation
/// and scale.
///
/// Most models do not inherit their parent's scale as matrices would: Maya's joints leave it out,
/// and 3ds Max's nodes take it along their own axes. Where the parent's scale is uneven, no one
/// transform can say that. Such a model then needs a second node above it, which has its
/// translation and undoes that scale.
class ModelTransform {
 public:
  struct Pose {
    Transform outer{};  ///< Only if `needs_outer_node`.
    Transform own{};
  };

  /// The transform in one take, or at rest.
  class Sampler {
   public:
    Sampler(const ModelTransform& transform, const Take* take);

    [[nodiscard]] Pose at(double time) const;
    /// Appends the times between which it is smooth.
    void add_times(std::vector<double>& times) const;
    [[nodiscard]] bool has_tracks() const;

   private:
    const ModelTransform& transform_;
    const Take* take_;
    std::array<std::span<const Track>, 9> tracks_{};
    /// The tracks of the scales that it depends on: its parent's, and so on up.
    std::vector<std::span<const Track>> scales_above_;
  };

  /// The arguments must outlive it. `parent` may be null.
  ModelTransform(const Object& model, const ModelTransform* parent, const Takes& takes);

  [[nodiscard]] bool needs_outer_node() const { return needs_outer_node_; }
  /// What its own mesh has besides, and its children have not.
  [[nodiscard]] DAffine geometric() const;

 private:
  /// In the order of the file's InheritType.
  enum class Inherit : std::uint8_t { along_own_axes, as_matrices, without_parents_scale };

  [[nodiscard]] bool has_uneven_scale(const Takes& takes) const;

  const Object& model_;
  const ModelTransform* parent_;
  std::array<DVec3, 9> rest_;
  std::size_t order_ = 0;
  bool has_rotation_space_;  ///< Without it, pre-rotation, post-rotation and order do not count.
  Inherit inherit_ = Inherit::as_matrices;
  bool takes_uneven_scale_ = false;   ///< From those above it.
  bool passes_uneven_scale_ = false;  ///< That, times its own.
  bool needs_outer_node_ = false;
};

}  // namespace spinney::fbx
