#pragma once

#include <array>
#include <map>
#include <optional>
#include <vector>

#include "assets/model_data.hpp"
#include "scene/animator.hpp"
#include "spinney/scene/animation.hpp"

namespace spinney::playback {

/// A value for all that the clips of a `Rig` animate.
struct Pose {
  std::vector<Transform> transforms;
  std::vector<float> numbers;  ///< Morph weights, and the values of pointers.
};

/// A channel, and the place in a `Pose` that it animates.
struct Binding {
  const Keyframes* keys = nullptr;
  /// Of a transform. Without it, the channel animates numbers.
  std::optional<Property> part{};
  std::size_t place = 0;
  std::size_t width = 1;            ///< How many numbers.
  ModelData::OptionalIndex node{};  ///< For masks.
};

struct BoundClip {
  std::shared_ptr<const Clip> clip;  ///< With our model's indices, even if it came from another.
  std::vector<Binding> bindings{};
};

/// For each of a model's nodes, whether a track moves it. If it is empty, it moves everything.
struct NodeMask {
  std::vector<bool> nodes{};
  bool has_the_rest = true;  ///< Materials, lights and cameras.

  [[nodiscard]] bool holds(ModelData::OptionalIndex node) const {
    return node ? nodes.empty() || nodes[*node] : has_the_rest;
  }
};

/// Binds clips to one copy of a model, and carries poses to and from its scene.
class Rig {
 public:
  Rig(const Model& model, ModelParts parts);

  /// For the things of the same names. Throws if they animate nothing here.
  void add_clips_of(const Model& other);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const ModelData& data() const { return ModelData::of(model_); }
  [[nodiscard]] const ModelParts& parts() const { return parts_; }
  [[nodiscard]] std::span<const BoundClip> clips() const { return clips_; }
  [[nodiscard]] const Pose& rest() const { return rest_; }
  [[nodiscard]] std::vector<Entity> animated_nodes() const;

  /// Throws for a name that no node has.
  [[nodiscard]] NodeMask mask_of(const AnimationMask& mask) const;

  /// The transforms and morph weights that the nodes have now, which anyone may have changed.
  void read_nodes(const Scene& scene, Pose& pose) const;
  void write(Scene& scene, const Pose& pose) const;

  void scale_lengths(double factor) { length_scale_ *= static_cast<float>(factor); }
  [[nodiscard]] double length_scale() const { return length_scale_; }

 private:
  /// Our index for each of another model's objects, by `PointerTarget`.
  using Matches = std::array<std::vector<ModelData::OptionalIndex>, 4>;

  struct Target {
    std::size_t node = 0;
    std::size_t first_weight = 0;  ///< In `Pose::numbers`.
  };

  /// By object, and then by path, the places in `Pose::numbers`.
  using Places = std::map<std::size_t, std::map<std::string, std::size_t>>;

  [[nodiscard]] Clip matched(const Clip& clip, const Matches& matches) const;
  void bind(std::shared_ptr<const Clip> clip);
  [[nodiscard]] Binding binding_of(const PointerChannel& channel);
  std::size_t target_of(std::size_t node);
  template <class Object>
  std::size_t place_of(const Object& object, const PointerChannel& channel);
  template <class Object>
  void write_properties(const Places::mapped_type& places, const Pose& pose, Object& object) const;
  void write_pointers(Scene& scene, const Pose& pose) const;

  Model model_;
  ModelParts parts_;
  std::vector<BoundClip> clips_;
  Pose rest_;
  std::vector<ModelData::OptionalIndex> target_of_node_;
  std::vector<Target> targets_;   ///< In step with `Pose::transforms`.
  std::array<Places, 4> places_;  ///< By `PointerTarget`.
  float length_scale_ = 1;
};

}  // namespace spinney::playback
