#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include <typeindex>
#include <vector>

#include "spinney/scene/component.hpp"

namespace spinney {

/// The components of one registered type: a sparse set that is kept in runs by stage, so that a
/// sweep is one unbroken run and never passes over a settled component.
class ComponentPool {
 public:
  ComponentPool(const std::type_info& type, std::unique_ptr<detail::ComponentArray> array)
      : type_(type), array_(std::move(array)) {}

  void put(Entity owner, void* component);
  void erase(std::uint32_t node);
  /// The node must have one.
  void set_stage(std::uint32_t node, Stage stage);

  /// Runs the type's steps, during which nothing else may change the pool.
  void run(Stage stage, const StageContext& context);

  [[nodiscard]] std::type_index type() const { return type_; }
  [[nodiscard]] bool has(std::uint32_t node) const {
    return node < places_.size() && places_[node] != absent;
  }
  [[nodiscard]] void* find(std::uint32_t node) const {
    return has(node) ? array_->at(places_[node]) : nullptr;
  }
  [[nodiscard]] Stage stage_of(std::uint32_t node) const;
  [[nodiscard]] void* first() const { return array_->at(0); }
  [[nodiscard]] std::span<const Entity> owners() const { return owners_; }

 private:
  static constexpr std::uint32_t absent = UINT32_MAX;
  static constexpr auto settled = static_cast<std::size_t>(Stage::settled);

  void swap(std::size_t first, std::size_t second);
  void change_stages(Stage old_stage, std::span<const Entity> owners);

  std::type_index type_;
  std::unique_ptr<detail::ComponentArray> array_;
  std::vector<Entity> owners_;
  std::vector<std::uint32_t> places_;  ///< By node.
  std::array<std::size_t, settled + 1>
      starts_{};  ///< Of each stage's run. The last runs to the end.
  std::vector<Stage> next_stages_;
  std::vector<std::pair<std::uint32_t, Stage>> moves_;
};

/// Runs one stage of every type, and then the changes that it queued. Throws inside a stage.
void run_stage(Stage stage, const StageContext& context);

}  // namespace spinney
