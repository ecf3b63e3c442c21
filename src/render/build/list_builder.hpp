#pragma once

#include <vector>

#include "render/build/batcher.hpp"
#include "render/build/gatherer.hpp"
#include "render/build/shadow_views.hpp"

namespace spinney {

/// Turns a scene into a draw list. It keeps its memory, so a steady frame allocates nothing.
class ListBuilder {
 public:
  /// Tests hold the pictures with and without culling against each other.
  explicit ListBuilder(bool culls = true) : culls_(culls) {}

  /// The shadow maps and radiance that the request needs, and then its own pass or two. The list is
  /// good until the next call, or until the scene changes. Throws an error that names the mesh for
  /// an id that the stores do not know.
  [[nodiscard]] DrawList build(const Scene& scene, const Assets& assets,
                               const PassRequest& request);

  /// Those of the last list.
  [[nodiscard]] const PlantLister& plants() const { return gatherer_.plants(); }
  /// If the last list was for a traced quality: the whole scene, seen or not, as a pass that is
  /// never drawn. Its phases mean nothing.
  [[nodiscard]] const Pass& world() const { return world_; }

 private:
  /// The next of `passes_`, filled. It counts once `pass_count_` does.
  Pass& fill_pass(const Target& target, const View& view, const DVec3& camera_eye, Faces faces);
  void fill_world(const Pass& color);
  void light_the_scene(const View& camera, Size picture, bool wants_shadows);
  void add_shadow_maps(const ShadowJob& job, DrawLight& light);
  [[nodiscard]] Frustum frustum_of(const View& view, Size size, const DVec3& eye) const;

  bool culls_;
  Gatherer gatherer_;
  Deformer deformer_;
  Batcher batcher_;

  std::vector<PlacedLight> placed_lights_;
  std::vector<DrawLight> lights_;
  std::vector<Volume> casters_;
  std::vector<Volume> receivers_;
  std::vector<ShadowView> shadow_views_;
  std::vector<ShadowMap> shadow_maps_;

  std::vector<Pass> passes_;  ///< Those past the count keep their memory for later lists.
  std::uint32_t pass_count_ = 0;
  Pass world_;
};

}  // namespace spinney
