#pragma once

#include <optional>
#include <vector>

#include "core/function_ref.hpp"
#include "scene/sequences.hpp"
#include "spinney/scene/animation.hpp"

namespace spinney {

/// Poses one copy of a model from clips. The clips stay with their models, and so are shared.
class Animator {
 public:
  /// `nodes` are in step with the model's.
  Animator(const Model& model, std::vector<Entity> nodes);

  /// Returns the first new sequence.
  std::size_t add_clips_of(const Model& other);

  void play(Scene& scene, PlayMode mode, double speed, std::size_t sequence, Duration transition);
  void stop() { mode_.reset(); }
  void seek(Scene& scene, std::size_t sequence, Duration time);
  void advance(Scene& scene, Duration elapsed);

  [[nodiscard]] AnimationState state() const;
  /// Some may have been destroyed.
  [[nodiscard]] std::vector<Entity> animated_nodes() const;

  /// Its clips, with each channel's node as `number_of` gives it. Those without one are left out.
  [[nodiscard]] std::vector<Clip> clips(
      FunctionRef<std::optional<std::size_t>(Entity)> number_of) const;

  [[nodiscard]] const Model& model() const { return model_; }
  /// In step with the model's. Some may have been destroyed.
  [[nodiscard]] std::span<const Entity> nodes() const { return nodes_; }

  Sequences sequences;
  bool is_listed = false;  ///< In `SceneData::playing`.

 private:
  struct NodePose {
    Transform transform;
    std::vector<float> weights;
  };

  /// A node that some clip touches.
  struct Target {
    std::size_t node = 0;
    NodePose pose{};
    NodePose before_transition{};
  };

  struct BoundClip {
    Model owner;
    const Clip* clip = nullptr;
    std::vector<std::optional<std::uint32_t>> targets{};  ///< By channel.
  };

  /// `node_of` gives our node for each of the owner's.
  void bind(const Model& owner, const Clip& clip,
            std::span<const std::optional<std::size_t>> node_of);
  void sample_pose();
  void apply(Scene& scene);

  Model model_;
  std::vector<Entity> nodes_;
  std::vector<std::optional<std::uint32_t>> target_of_node_;
  std::vector<Target> targets_;
  std::vector<BoundClip> clips_;

  std::size_t sequence_ = 0;
  std::optional<PlayMode> mode_;  ///< Empty while it holds its pose.
  double speed_ = 1;              ///< Ping-pong turns it round.
  Duration time_;
  Duration transition_;
  Duration transition_left_;
};

/// The Logic stage of all that play.
void advance_animations(Scene& scene, Duration elapsed);

}  // namespace spinney
