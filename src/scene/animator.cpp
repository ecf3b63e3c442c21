#include "scene/animator.hpp"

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
  std::erase_if(data.playing, [&](Entity entity) {
    if (!scene.contains(entity)) return true;
    Animator& animator = *data.animators.find(entity.index());
    // One that has just ended stays for a frame, which clears its events and its root motion.
    animator.is_listed = animator.mixer().is_playing();
    animator.mixer().advance(scene, entity, elapsed);
    return !animator.is_listed;
  });
}

}  // namespace spinney
