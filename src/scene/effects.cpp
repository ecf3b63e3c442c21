// The part of `Scene` that keeps effects.

#include "scene/scene_data.hpp"

namespace spinney {

const Effect* Scene::effect(Entity entity) const {
  return held_or_null(data_->effects, data_->index_of(entity, "Scene::effect"));
}

Effect* Scene::effect(Entity entity) {
  return const_cast<Effect*>(std::as_const(*this).effect(entity));
}

Effect& Scene::set_effect(Entity entity, Effect effect) {
  const std::uint32_t node = data_->index_of(entity, "Scene::set_effect");
  data_->effects.set(node, std::make_unique<Effect>(std::move(effect)));
  return **data_->effects.find(node);
}

void SceneData::for_each_drawn_effect(Layers layers, std::span<const Entity> roots,
                                      FunctionRef<void(std::uint32_t, const Effect&)> visit) const {
  for (std::size_t i = 0; i < effects.owners().size(); ++i) {
    const std::uint32_t node = effects.owners()[i];
    if (draws_node(node, layers, roots)) visit(node, *effects.components()[i]);
  }
}

}  // namespace spinney
