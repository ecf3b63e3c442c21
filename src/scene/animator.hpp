#pragma once

#include <memory>
#include <vector>

#include "spinney/assets/model.hpp"
#include "spinney/scene/scene.hpp"

namespace spinney {

namespace playback {
class Mixer;
}

/// What the parts of a model became in one copy of it.
struct ModelParts {
  std::vector<Entity> nodes;             ///< In step with the model's.
  std::vector<MaterialId> material_ids;  ///< Likewise.
  /// As the store has them. Null for one that the model's own clips do not animate.
  std::vector<std::shared_ptr<Material>> materials;
  /// For each of the model's, the entities that have it.
  std::vector<std::vector<Entity>> lights;
  std::vector<std::vector<Entity>> cameras;
};

/// Marks the root of one copy of a model, and poses it. The clips stay with their models, and so
/// are shared.
class Animator {
 public:
  Animator(const Model& model, ModelParts parts);
  Animator(Animator&& other) noexcept;
  Animator& operator=(Animator&& other) noexcept;
  ~Animator();

  [[nodiscard]] const Model& model() const;
  /// In step with the model's. Some may have been destroyed.
  [[nodiscard]] std::span<const Entity> nodes() const;
  /// Those that a clip moves, or whose materials it animates. Some may have been destroyed.
  [[nodiscard]] std::vector<Entity> animated_nodes() const;

  /// Scales what clips give in metres, such as a light's range.
  void scale_lengths(double factor);

  [[nodiscard]] playback::Mixer& mixer() { return *mixer_; }
  [[nodiscard]] const playback::Mixer& mixer() const { return *mixer_; }

  bool is_listed = false;  ///< In `SceneData::playing`.

 private:
  std::unique_ptr<playback::Mixer> mixer_;
};

/// The Logic stage of all that play.
void advance_animations(Scene& scene, Duration elapsed);

}  // namespace spinney
