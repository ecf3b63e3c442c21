#pragma once

#include <cstdint>
#include <limits>
#include <memory>
#include <span>
#include <utility>
#include <vector>

namespace spinney {

/// Components packed side by side, so that a sweep touches only owners that have one, with a table
/// from an owner's index to its component: a sparse set.
template <class Component>
class Pool {
 public:
  void set(std::uint32_t owner, Component component) {
    if (owner >= places_.size()) places_.resize(std::size_t{owner} + 1, absent);
    if (places_[owner] != absent) {
      components_[places_[owner]] = std::move(component);
      return;
    }
    components_.push_back(std::move(component));
    owners_.push_back(owner);
    places_[owner] = static_cast<std::uint32_t>(owners_.size() - 1);
  }

  /// The last component moves into the gap.
  void erase(std::uint32_t owner) {
    if (find(owner) == nullptr) return;
    const std::uint32_t place = places_[owner];
    if (place + 1 != owners_.size()) components_[place] = std::move(components_.back());
    owners_[place] = owners_.back();
    places_[owners_.back()] = place;
    places_[owner] = absent;
    components_.pop_back();
    owners_.pop_back();
  }

  /// Null if the owner has none.
  [[nodiscard]] const Component* find(std::uint32_t owner) const {
    return owner < places_.size() && places_[owner] != absent ? &components_[places_[owner]]
                                                              : nullptr;
  }

  [[nodiscard]] Component* find(std::uint32_t owner) {
    return const_cast<Component*>(std::as_const(*this).find(owner));
  }

  /// These two run in step.
  [[nodiscard]] std::span<const Component> components() const { return components_; }
  [[nodiscard]] std::span<const std::uint32_t> owners() const { return owners_; }

 private:
  static constexpr std::uint32_t absent = std::numeric_limits<std::uint32_t>::max();

  std::vector<Component> components_;
  std::vector<std::uint32_t> owners_;
  std::vector<std::uint32_t> places_;
};

template <class Held>
[[nodiscard]] Held* held_or_null(const Pool<std::unique_ptr<Held>>& pool, std::uint32_t owner) {
  const std::unique_ptr<Held>* held = pool.find(owner);
  return held != nullptr ? held->get() : nullptr;
}

}  // namespace spinney
