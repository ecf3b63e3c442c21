#include "scene/animator.hpp"

#include "core/parallel.hpp"
#include "scene/playback/mixer.hpp"
#include "scene/scene_data.hpp"

namespace spinney {

Animator::Animator(const Model& model, ModelParts parts)
    : mixer_(std::make_unique<playback::Mixer>(model, std::move(parts))) {}
Animator::Animator(Animator&& other) noexcept = default;
Animator& Animator::operator=(Animator&& other) noexcept = default;
Animator::~Animator() = default;

const Model& Animator::model() const { return mixer_->rig.model(); }
std::span<const Entity> Animator::nodes() const { return mixer_->rig.parts().nodes; }
std::vector<Entity> Animator::animated_nodes() const { return mixer_->rig.animated_nodes(); }
void Animator::scale_lengths(double factor) { mixer_->rig.scale_lengths(factor); }

void advance_animations(Scene& scene, Duration elapsed) {
  SceneData& data = SceneData::of(scene);
  const auto animator_of = [&](Entity entity) -> Animator& {
    return *data.animators.find(entity.index());
  };
  std::erase_if(data.playing, [&](Entity entity) {
    if (!scene.contains(entity)) return true;
    Animator& animator = animator_of(entity);
    // One that has just ended stays for a frame, which clears its events and its root motion.
    animator.is_listed = animator.mixer().is_playing() || animator.mixer().has_moved();
    return !animator.is_listed;
  });
  constexpr std::size_t chunk = 32;  // About 100 microseconds of small skeletons.
  parallel_for_in_chunks(data.playing.size(), chunk, [&](std::size_t i) {
    animator_of(data.playing[i]).mixer().step(elapsed);
  });
  // In order, since one model may carry another.
  for (const Entity entity : data.playing) animator_of(entity).mixer().finish_step(scene, entity);
}

}  // namespace spinney
