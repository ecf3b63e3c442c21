#include "spinney/scene/animation.hpp"

#include <cmath>
#include <utility>

#include "core/choose.hpp"
#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney {
namespace {

/// Runs `work` on the entity's animator, with the function's name in front of any error.
template <class AnyScene, class Work>
auto with_animator(AnyScene& scene, Entity entity, std::string_view function, const Work& work) {
  auto& data = SceneData::of(scene);
  auto* animator = data.animators.find(data.index_of(entity, function));
  if (animator == nullptr) {
    fail("{}: entity {} (\"{}\") is not the root of a model", function, entity.index(),
         scene.name(entity));
  }
  return with_place(function, [&] { return work(*animator); });
}

std::size_t find_sequence(const Animator& animator, const NameOrIndex& sequence) {
  return choose(sequence, animator.sequences.names(), "sequence");
}

}  // namespace

void stop_animation(Scene& scene, Entity entity) {
  with_animator(scene, entity, "stop_animation", [](Animator& animator) { animator.stop(); });
}

void animate(Scene& scene, Entity entity, const NameOrIndex& sequence, const PlayOptions& options) {
  with_animator(scene, entity, "animate", [&](Animator& animator) {
    const auto& [mode, speed, transition] = options;
    if (!std::isfinite(speed)) fail("speed is {}, but must be finite", speed);
    if (!std::isfinite(transition.in_seconds()) || transition < Duration()) {
      fail("transition is {} s, but must be finite and not negative", transition.in_seconds());
    }
    if (animator.sequences.clip_names().empty()) fail("the model has no clips");
    animator.play(scene, mode, speed, find_sequence(animator, sequence), transition);
    if (!std::exchange(animator.is_listed, true)) SceneData::of(scene).playing.push_back(entity);
  });
}

void set_animation_time(Scene& scene, Entity entity, Duration time) {
  const std::size_t sequence =
      with_animator(scene, entity, "set_animation_time",
                    [](const Animator& animator) { return animator.state().sequence; });
  set_animation_time(scene, entity, time, sequence);
}

void set_animation_time(Scene& scene, Entity entity, Duration time, const NameOrIndex& sequence) {
  with_animator(scene, entity, "set_animation_time", [&](Animator& animator) {
    if (std::isnan(time.in_seconds())) fail("the time is not a number");
    animator.seek(scene, find_sequence(animator, sequence), time);
  });
}

AnimationState animation_state(const Scene& scene, Entity entity) {
  return with_animator(scene, entity, "animation_state",
                       [](const Animator& animator) { return animator.state(); });
}

std::size_t sequence_count(const Scene& scene, Entity entity) {
  return with_animator(scene, entity, "sequence_count",
                       [](const Animator& animator) { return animator.sequences.names().size(); });
}

std::size_t sequence_of_clip(const Scene& scene, Entity entity, const NameOrIndex& clip) {
  return with_animator(scene, entity, "sequence_of_clip", [&](const Animator& animator) {
    return animator.sequences.sequence_of_clip(
        choose(clip, animator.sequences.clip_names(), "clip"));
  });
}

std::size_t add_sequences(Scene& scene, Entity entity, const Model& model) {
  return with_animator(scene, entity, "add_sequences",
                       [&](Animator& animator) { return animator.add_clips_of(model); });
}

std::size_t cut_sequence(Scene& scene, Entity entity, Duration first, Duration last,
                         const NameOrIndex& sequence) {
  return with_animator(scene, entity, "cut_sequence", [&](Animator& animator) {
    if (animator.sequences.clip_names().empty()) fail("the model has no clips");
    return animator.sequences.cut(find_sequence(animator, sequence), first, last);
  });
}

}  // namespace spinney
