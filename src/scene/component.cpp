#include "spinney/scene/component.hpp"

#include <cxxabi.h>

#include <cstdlib>

#include "core/fail.hpp"
#include "scene/scene_data.hpp"

namespace spinney::detail {
namespace {

std::string name_of(Type type) {
  const std::unique_ptr<char, void (*)(void*)> readable(
      abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr), std::free);
  return readable ? readable.get() : type.name();
}

ComponentPool* find_pool(const Scene& scene, Type type) {
  for (const std::unique_ptr<ComponentPool>& pool : SceneData::of(scene).component_pools) {
    if (pool->type() == type) return pool.get();
  }
  return nullptr;
}

ComponentPool& pool_of(const Scene& scene, Type type, std::string_view function) {
  ComponentPool* pool = find_pool(scene, type);
  if (pool == nullptr) fail("{}: {} is not registered with this scene", function, name_of(type));
  return *pool;
}

/// Checks the type and the entity, and makes the change now or after the stage.
template <class Change>
void change_pool(Scene& scene, Type type, Entity entity, std::string_view function,
                 const Change& change) {
  SceneData::of(scene).index_of(entity, function);
  const auto unless_destroyed = [=, pool = &pool_of(scene, type, function)](const Scene& changed) {
    if (changed.contains(entity)) change(*pool);
  };
  if (!SceneData::of(scene).queue.holds_back(unless_destroyed)) unless_destroyed(scene);
}

[[noreturn]] void fail_without(Type type, Entity entity, std::string_view function) {
  fail("{}: entity {} has no {}", function, entity.index(), name_of(type));
}

}  // namespace

void register_component(Scene& scene, Type type, std::unique_ptr<ComponentArray> array) {
  if (find_pool(scene, type) != nullptr) {
    fail("register_component: {} is registered already", name_of(type));
  }
  SceneData::of(scene).component_pools.push_back(
      std::make_unique<ComponentPool>(type, std::move(array)));
}

void add_component(Scene& scene, Type type, Entity entity, const std::shared_ptr<void>& component) {
  change_pool(scene, type, entity, "add_component",
              [=](ComponentPool& pool) { pool.put(entity, component.get()); });
}

void remove_component(Scene& scene, Type type, Entity entity) {
  change_pool(scene, type, entity, "remove_component",
              [=](ComponentPool& pool) { pool.erase(entity.index()); });
}

void* find_component(const Scene& scene, Type type, Entity entity) {
  return pool_of(scene, type, "find_component")
      .find(SceneData::of(scene).index_of(entity, "find_component"));
}

void* first_component(const Scene& scene, Type type) {
  return pool_of(scene, type, "components").first();
}

std::span<const Entity> component_owners(const Scene& scene, Type type) {
  return pool_of(scene, type, "component_owners").owners();
}

Stage stage_of(const Scene& scene, Type type, Entity entity) {
  const ComponentPool& pool = pool_of(scene, type, "stage_of");
  const std::uint32_t node = SceneData::of(scene).index_of(entity, "stage_of");
  if (!pool.has(node)) fail_without(type, entity, "stage_of");
  return pool.stage_of(node);
}

void set_stage(Scene& scene, Type type, Entity entity, Stage stage) {
  // During a stage, the component may itself be waiting to be added.
  change_pool(scene, type, entity, "set_stage", [=, own_type = &type](ComponentPool& pool) {
    if (!pool.has(entity.index())) fail_without(*own_type, entity, "set_stage");
    pool.set_stage(entity.index(), stage);
  });
}

}  // namespace spinney::detail
