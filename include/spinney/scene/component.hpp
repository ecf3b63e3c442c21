#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <typeinfo>
#include <utility>
#include <vector>

#include "spinney/scene/scene.hpp"

// Components of your own, of any type that can be moved. Each type lies packed in one array.
//
// `Engine::process` runs the stages in order. Within a stage it takes the types in the order of
// their registration, and for each runs the shared step and then one sweep over the components that
// are in that stage.
//
// During a stage, these wait for its end, and until then the scene reads as it was:
// `add_component`, `remove_component`, `set_stage`, and the scene's `destroy`, `set_parent`,
// `set_lod` and `remove_mesh`. Their ids are checked at once, and the rest then. One whose entity
// has been destroyed by then is dropped. A new entity or mesh disturbs no sweep, so it can be used
// at once.

namespace spinney {

enum class Stage : std::uint8_t {
  create,
  load,
  logic,
  pre_render,  ///< World matrices are brought up to date before it, and levels of detail after it.
  render,      ///< Runs before each pass, once the pass's camera is fixed.
  settled,     ///< Never runs, so a component here costs no time.
};

struct StageContext {
  Scene& scene;
  Assets& assets;
  Duration elapsed{};  ///< As in `Frame`.
  /// In the Render stage: which expression of the frame, which pass of that, and where its camera
  /// is in world space.
  std::size_t expression = 0;
  std::size_t pass = 0;
  Transform camera{};
};

/// What a type does in one stage. Either step may be left out.
template <class Component>
struct StageSteps {
  /// Runs once, however many components are in the stage.
  std::function<void(const StageContext&)> shared{};
  /// Returns the stage that the component is in from now on. A later one runs in this same frame.
  std::function<Stage(const StageContext&, Entity, Component&)> each{};
};

/// A new component is in the first stage that has an `each` step, or else is settled.
template <class Component>
struct ComponentType {
  StageSteps<Component> create{};
  StageSteps<Component> load{};
  StageSteps<Component> logic{};
  StageSteps<Component> pre_render{};
  StageSteps<Component> render{};
};

namespace detail {

/// The part of a pool that knows the type.
class ComponentArray {
 public:
  virtual ~ComponentArray() = default;

  [[nodiscard]] virtual void* at(std::size_t place) = 0;
  /// Moves from `component`, onto the end if `place` is there.
  virtual void put(std::size_t place, void* component) = 0;
  virtual void swap(std::size_t first, std::size_t second) = 0;
  virtual void drop_last() = 0;

  [[nodiscard]] virtual bool sweeps(Stage stage) const = 0;
  /// `owners` and `stages` are those of the components from `first` on.
  virtual void run(Stage stage, const StageContext& context, std::size_t first,
                   std::span<const Entity> owners, std::span<Stage> stages) = 0;
};

template <class Component>
class ArrayOf final : public ComponentArray {
 public:
  explicit ArrayOf(ComponentType<Component> type)
      : steps_{std::move(type.create), std::move(type.load), std::move(type.logic),
               std::move(type.pre_render), std::move(type.render)} {}

  void* at(std::size_t place) override { return values_.data() + place; }
  void put(std::size_t place, void* component) override {
    Component& value = *static_cast<Component*>(component);
    if (place == values_.size()) {
      values_.push_back(std::move(value));
    } else {
      values_[place] = std::move(value);
    }
  }
  void swap(std::size_t first, std::size_t second) override {
    std::swap(values_[first], values_[second]);
  }
  void drop_last() override { values_.pop_back(); }

  [[nodiscard]] bool sweeps(Stage stage) const override { return bool(steps_of(stage).each); }
  void run(Stage stage, const StageContext& context, std::size_t first,
           std::span<const Entity> owners, std::span<Stage> stages) override {
    const StageSteps<Component>& steps = steps_of(stage);
    if (steps.shared) steps.shared(context);
    for (std::size_t i = 0; i < owners.size(); ++i) {
      stages[i] = steps.each(context, owners[i], values_[first + i]);
    }
  }

 private:
  [[nodiscard]] const StageSteps<Component>& steps_of(Stage stage) const {
    return steps_[static_cast<std::size_t>(stage)];
  }

  std::vector<StageSteps<Component>> steps_;
  std::vector<Component> values_;
};

using Type = const std::type_info&;
void register_component(Scene& scene, Type type, std::unique_ptr<ComponentArray> array);
void add_component(Scene& scene, Type type, Entity entity, const std::shared_ptr<void>& component);
void remove_component(Scene& scene, Type type, Entity entity);
void* find_component(const Scene& scene, Type type, Entity entity);
void* first_component(const Scene& scene, Type type);
std::span<const Entity> component_owners(const Scene& scene, Type type);
Stage stage_of(const Scene& scene, Type type, Entity entity);
void set_stage(Scene& scene, Type type, Entity entity, Stage stage);

}  // namespace detail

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
