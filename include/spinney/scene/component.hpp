#pragma once

#include <memory>
#include <span>
#include <typeinfo>
#include <utility>

#include "spinney/scene/detail/component_array.hpp"
#include "spinney/scene/stage.hpp"

// Components of your own, of any type that can be moved. Each type lies packed in one array.
//
// `Engine::process` runs the stages in order. Within a stage it takes the types in the order of
// their registration, and for each runs the shared step and then one sweep over the components that
// are in that stage.
//
// During a stage, these wait for its end, and until then the scene reads as it was:
// `add_component`, `remove_component`, `set_stage`, `release`, and the scene's `destroy`,
// `set_parent`, `set_lod` and `remove_mesh`. Their ids are checked at once, and the rest then. One
// whose entity has been destroyed by then is dropped. A new entity or mesh disturbs no sweep, so it
// can be used at once.

namespace spinney {

/// Once for each scene. The other functions throw for a type that is not registered.
template <class Component>
void register_component(Scene& scene, ComponentType<Component> type = {}) {
  detail::register_component(scene, typeid(Component),
                             std::make_unique<detail::ArrayOf<Component>>(std::move(type)));
}

/// It replaces any that the entity has of this type, and is destroyed with the entity.
template <class Component>
void add_component(Scene& scene, Entity entity, Component component) {
  detail::add_component(scene, typeid(Component), entity,
                        std::make_shared<Component>(std::move(component)));
}

/// Does nothing if the entity has none.
template <class Component>
void remove_component(Scene& scene, Entity entity) {
  detail::remove_component(scene, typeid(Component), entity);
}

/// Null if the entity has none. It lives until a component of its type is added, is removed or
/// changes its stage.
template <class Component>
[[nodiscard]] Component* find_component(Scene& scene, Entity entity) {
  return static_cast<Component*>(detail::find_component(scene, typeid(Component), entity));
}
template <class Component>
[[nodiscard]] const Component* find_component(const Scene& scene, Entity entity) {
  return static_cast<const Component*>(detail::find_component(scene, typeid(Component), entity));
}

/// These two run in step, in no particular order, and live as long as `find_component`'s result.
template <class Component>
[[nodiscard]] std::span<const Entity> component_owners(const Scene& scene) {
  return detail::component_owners(scene, typeid(Component));
}
template <class Component>
[[nodiscard]] std::span<Component> components(Scene& scene) {
  return {static_cast<Component*>(detail::first_component(scene, typeid(Component))),
          component_owners<Component>(scene).size()};
}

/// These throw if the entity has no such component.
template <class Component>
[[nodiscard]] Stage stage_of(const Scene& scene, Entity entity) {
  return detail::stage_of(scene, typeid(Component), entity);
}
template <class Component>
void set_stage(Scene& scene, Entity entity, Stage stage) {
  detail::set_stage(scene, typeid(Component), entity, stage);
}

}  // namespace spinney
