#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <typeinfo>
#include <utility>
#include <vector>

#include "spinney/scene/stage.hpp"

// What the templates of component.hpp need. It is no part of the interface, and may change.

namespace spinney::detail {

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

}  // namespace spinney::detail
